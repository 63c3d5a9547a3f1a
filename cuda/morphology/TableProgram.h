#ifndef cudafilters_TableProgram_h
#define cudafilters_TableProgram_h

#include "cuda/runtime/Element.h"

namespace cudafilters::internal
{
/** The words in a row of the table: four for each thread of a warp. */
constexpr int TableWidth = 128;

/** An instruction for the kernel that dilates by any flat element.
 *
 * A block owns one tile of one output plane. Its threads hold two images in registers, the *column*
 * and the *result*, and share a third, the *table*. Column and table cover the tile and its halo. */
struct TableInstruction
{
  enum class Code : std::int16_t
  {
    Restart, ///< column = input shifted by `origin`.
    Gather,  ///< column = max(column, input shifted by `origin`).
    Publish, ///< table = column.
    Grow,    ///< table = max(table, table shifted by `a`, table shifted by `b`).
    Take     ///< result = max(result, table shifted by `a`, table shifted by `b`).
  };

  struct Shift
  {
    std::uint8_t x;
    std::uint8_t y;
  };

  Int3  origin{};
  Code  code{};
  Shift a{};
  Shift b{};
};

struct TableProgram
{
  std::vector<TableInstruction> instructions;

  /** The columns and rows by which the table exceeds the tile. */
  int haloX = 0;
  int haloY = 0;

  /** Words read or written per word of the table. */
  double cost = 0;
};

/** Compiles an element for a table of at most `tableRows` rows.
 *
 * Along z, the element falls into *layers* of equally long runs, and a longer run extends the column
 * of a shorter one. Within a layer, tables of ever longer x-runs let a few shifts cover each run
 * (Urbach and Wilkinson). An element too wide for the table is cut into pieces. */
TableProgram
CompileElement(const Element & element, int tableRows);
} // namespace cudafilters::internal

#endif
