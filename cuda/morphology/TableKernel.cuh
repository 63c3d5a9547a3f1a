#ifndef cudafilters_TableKernel_cuh
#define cudafilters_TableKernel_cuh

#include "cuda/morphology/TableProgram.h"
#include "cuda/runtime/Keys.cuh"

/** The kernel that runs a TableProgram. A thread owns four rows of four words. */
namespace cudafilters::internal
{
constexpr int RowsPerWarp = 4;

/** With the spare rows that shifted reads run into, a table fits the 64 KiB of the smallest card. */
template <typename TWord>
constexpr int MostTableRows = (64 << 10) / (TableWidth * static_cast<int>(sizeof(TWord))) - RowsPerWarp;

template <typename TLanes>
struct Dilation
{
  TLanes                lanes;
  typename TLanes::Bits boundary;

  /** The key that results start from. */
  typename TLanes::Word floor;
};

template <typename TWord>
struct Patch
{
  TWord words[RowsPerWarp][QuadSize];

  /** Sets every word to `function(row, i)`. */
  template <typename TFunction>
  __device__ void
  Assign(TFunction function)
  {
#pragma unroll
    for (int row = 0; row < RowsPerWarp; ++row)
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        words[row][i] = function(row, i);
      }
  }
};

/** A thread's place in the table. A row holds the first words of all threads, then the second words
 * and so on, which keeps reads at any shift free of bank conflicts. Shifts that leave the row read
 * other words, but only on behalf of the halo. */
template <typename TWord>
class TableCursor
{
public:
  __device__
  TableCursor(int firstRow, int lane)
    : m_Words(SharedMemory<TWord>() + firstRow * TableWidth + lane)
  {}

  __device__ TWord &
  operator()(int row, int i, TableInstruction::Shift shift = {}) const
  {
    const unsigned int x = i + shift.x;
    return (m_Words + (shift.y * TableWidth + x % QuadSize * WarpSize + x / QuadSize))[row * TableWidth];
  }

  /** Every thread of the block must call this. */
  __device__ void
  Replace(const Patch<TWord> & patch) const
  {
    __syncthreads();
    Patch<TWord>().Assign([&](int row, int i) { return (*this)(row, i) = patch.words[row][i]; });
    __syncthreads();
  }

private:
  TWord * m_Words;
};

template <typename TLanes>
__device__ Patch<typename TLanes::Word>
           LoadPatch(const Pixels & input, const Int3 & at, int laneRows, const Dilation<TLanes> & dilation)
{
  using Bits = typename TLanes::Bits;
  const Bits   outside = dilation.boundary;
  const Bits * first = input.Row<Bits>(at.y, at.z);

  Quad<Bits> quads[RowsPerWarp][TLanes::Count];
  const auto loadEach = [&](auto load) {
#pragma unroll
    for (int row = 0; row < RowsPerWarp; ++row)
#pragma unroll
      for (int lane = 0; lane < TLanes::Count; ++lane)
        quads[row][lane] = load(row + lane * laneRows);
  };

  // Most threads can decide once, for all their rows, that quads move whole or lie wholly outside.
  const bool whole = input.stride.y % QuadSize == 0 && Quad<Bits>::CanMove(input, first, at.x);
  if (whole || at.x + QuadSize <= input.begin.x || at.x >= input.end.x)
  {
    const bool         present = whole && input.begin.z <= at.z && at.z < input.end.z;
    const unsigned int rows = present ? input.end.y - input.begin.y : 0;
    loadEach([&](int dy) {
      const bool inside = static_cast<unsigned int>(at.y + dy - input.begin.y) < rows;
      return inside ? *reinterpret_cast<const Quad<Bits> *>(first + at.x + dy * input.stride.y)
                    : Quad<Bits>{ { outside, outside, outside, outside } };
    });
  }
  else
  {
    loadEach([&](int dy) { return Quad<Bits>::Load(input, at + Int3{ 0, dy }, outside); });
  }

  Patch<typename TLanes::Word> patch;
  patch.Assign([&](int row, int i) { return dilation.lanes.ToWords(quads[row]).values[i]; });
  return patch;
}

/** `tile` is the output of one lane. */
template <typename TLanes>
__global__ void
__launch_bounds__(MostTableRows<typename TLanes::Word> / RowsPerWarp * WarpSize)
  TableKernel(Pixels                   input,
              Pixels                   output,
              Tiling                   tiling,
              Int3                     tile,
              Dilation<TLanes>         dilation,
              const TableInstruction * program,
              int                      length)
{
  using Word = typename TLanes::Word;
  using Code = TableInstruction::Code;

  const int               lane = ThreadIndex() % WarpSize;
  const int               firstRow = ThreadIndex() / WarpSize * RowsPerWarp;
  const int               tableRows = ThreadCount() / WarpSize * RowsPerWarp;
  const Int3              at = tiling.Origin() + Int3{ lane * QuadSize, firstRow };
  const TableCursor<Word> table(firstRow, lane);

  Patch<Word> column{};
  Patch<Word> result;
  result.Assign([&](int, int) { return dilation.floor; });

  for (const TableInstruction * next = program; next < program + length; ++next)
  {
    const TableInstruction now = *next;
    if (now.code == Code::Take)
    {
      if (firstRow < tile.y)
      {
        result.Assign([&](int row, int i) {
          return TLanes::Max(result.words[row][i], table(row, i, now.a), table(row, i, now.b));
        });
      }
    }
    else if (now.code == Code::Grow)
    {
      Patch<Word> grown{};
      if (firstRow + now.b.y < tableRows)
      {
        grown.Assign(
          [&](int row, int i) { return TLanes::Max(table(row, i), table(row, i, now.a), table(row, i, now.b)); });
      }
      table.Replace(grown);
    }
    else if (now.code == Code::Publish)
    {
      table.Replace(column);
    }
    else
    {
      const Patch<Word> plane = LoadPatch(input, at + now.origin, tile.y, dilation);
      if (now.code == Code::Restart)
      {
        column = plane;
      }
      else
      {
        column.Assign([&](int row, int i) { return TLanes::Max(column.words[row][i], plane.words[row][i]); });
      }
    }
  }

#pragma unroll
  for (int row = 0; row < RowsPerWarp; ++row)
  {
    if (firstRow + row < tile.y && lane * QuadSize < tile.x)
    {
      StoreWords(dilation.lanes, result.words[row], output, at + Int3{ 0, row }, tile.y);
    }
  }
}

/** A compiled element, without its instructions, which wait in Operands::table. */
class TableDilator
{
public:
  explicit TableDilator(const TableProgram & program)
    : m_Length(static_cast<int>(program.instructions.size()))
    , m_HaloX(program.haloX)
    , m_HaloY(program.haloY)
  {}

  template <typename TLanes>
  void
  Enqueue(const Operands & operands, const Dilation<TLanes> & dilation) const
  {
    using Word = typename TLanes::Word;

    // Small tables leave room for more blocks at once; large ones waste less on the halo.
    constexpr int leastRows = 32;
    constexpr int rowsPerHaloRow = 8;
    const int     mostRows = std::clamp(RoundUp(rowsPerHaloRow * m_HaloY, RowsPerWarp), leastRows, MostTableRows<Word>);

    const Extent size = operands.output.region.Size();
    const int    laneRows = DivideUp(static_cast<int>(size.y), TLanes::Count);
    const Int3   tile{ TableWidth - m_HaloX, DivideUp(laneRows, DivideUp(laneRows, mostRows - m_HaloY)), 1 };
    const int    warps = DivideUp(tile.y + m_HaloY, RowsPerWarp);
    const Tiling tiling(size, tile * Int3{ 1, TLanes::Count, 1 });
    Launch(TableKernel<TLanes>,
           { tiling.Blocks(), warps * WarpSize, sizeof(Word) * (warps + 1) * RowsPerWarp * TableWidth },
           operands.stream,
           Pixels(operands.input, operands.output),
           Pixels(operands.output),
           tiling,
           tile,
           dilation,
           static_cast<const TableInstruction *>(operands.table),
           m_Length);
  }

private:
  int m_Length;
  int m_HaloX;
  int m_HaloY;
};
} // namespace cudafilters::internal

#endif
