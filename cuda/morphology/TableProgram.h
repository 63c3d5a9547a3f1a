#ifndef cudafilters_TableProgram_h
#define cudafilters_TableProgram_h

#include "cuda/core/Element.h"

#include <cstddef>

namespace cudafilters::internal
{
/** The words in a row of the table: four for each thread of a warp. */
constexpr int TableWidth = 128;

/** The rows of the table that a thread reads together. Two shifts that are one row apart share all but one of them. */
constexpr int RowsPerWarp = 4;

/** A program for the kernel that dilates by any flat element is a list of rounds.
 *
 * A block owns one tile of one output plane. Its threads hold two images in registers, the *column*
 * and the *result*, and share a third, the *table*. Column and table cover the tile and its halo.
 * Each round makes a new table and takes some shifts of it into the result. */
struct alignas(16) TableRound
{
  /** Whether the column starts afresh. */
  int restarts = 0;

  /** If not zero, the column takes in this many shifted planes of the input, and becomes the new table. */
  int planes = 0;

  /** Otherwise the new table is the maximum of this many shifts of the old one. A thread keeps its own part of a grown
   * table in registers, so only the first growth after a column lists the shift of zero. */
  int growShifts = 0;

  int resultShifts = 0;
};

/** The offset of a plane, or a shift of the table. */
struct alignas(16) TableOperand
{
  Int3 offset;

  /** The operand stands for this many shifts, each one row below the last. */
  int height = 1;
};

struct TableProgram
{
  std::vector<TableRound> rounds;

  /** The operands of all rounds, in the order of their use. One spare follows, since the kernel reads ahead. */
  std::vector<TableOperand> operands;

  /** The columns and rows by which the table exceeds the tile. */
  int haloX = 0;
  int haloY = 0;

  /** Words read or written per word of the table. */
  double cost = 0;

  /** The rounds, then the operands. */
  std::vector<std::byte>
  Bytes() const;
};

/** Compiles an element for a table of at most `tableRows` rows.
 *
 * Along z, the element falls into *layers* of equally long runs, and a longer run extends the column of a shorter one.
 * Within a layer, tables of ever longer x-runs let a few shifts cover each run; see Urbach and Wilkinson, "Efficient
 * 2-D grayscale morphological transformations with arbitrary flat structuring elements", 2008. An element too wide for
 * the table is cut into pieces. */
TableProgram
CompileElement(const Element & element, int tableRows);
} // namespace cudafilters::internal

#endif
