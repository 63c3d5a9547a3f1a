#ifndef cudafilters_TableKernel_cuh
#define cudafilters_TableKernel_cuh

#include "cuda/morphology/TableProgram.h"
#include "cuda/runtime/Keys.cuh"
#include "cuda/runtime/Knob.h"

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

/** A thread's place in the table. Shifts that leave a row read other words, but only on behalf of the halo. */
template <typename TLanes>
class TableCursor
{
public:
  using Word = typename TLanes::Word;

  __device__
  TableCursor(int firstRow, int lane)
    : m_Words(SharedMemory<Word>() + firstRow * TableWidth + lane)
  {}

  /** Takes the table at each of `count` shifts into `patch`. */
  __device__ void
  Fold(Patch<Word> & patch, const TableOperand * shifts, int count) const
  {
#pragma unroll 1
    for (int k = 0; k < count; ++k)
    {
      const TableOperand slots = shifts[k];
      patch.Assign([&](int row, int i) {
        return TLanes::Max(patch.words[row][i], (m_Words + slots.values[i])[row * TableWidth]);
      });
    }
  }

  /** Every thread of the block must call this. */
  __device__ void
  Replace(const Patch<Word> & patch) const
  {
    __syncthreads();
    Patch<Word>().Assign([&](int row, int i) { return m_Words[TableSlot(i, row)] = patch.words[row][i]; });
    __syncthreads();
  }

private:
  Word * m_Words;
};

/** Takes the input at `at` into `column`. */
template <typename TLanes>
__device__ void
FoldPlane(Patch<typename TLanes::Word> & column,
          const Pixels &                 input,
          const Int3 &                   at,
          int                            laneRows,
          const Dilation<TLanes> &       dilation)
{
  using Bits = typename TLanes::Bits;
  const Bits   outside = dilation.boundary;
  const Bits * first = input.Row<Bits>(at.y, at.z);

  RawQuad<Bits> quads[RowsPerWarp][TLanes::Count];
  const auto    loadEach = [&](auto load) {
#pragma unroll
    for (int lane = 0; lane < TLanes::Count; ++lane)
#pragma unroll
      for (int row = 0; row < RowsPerWarp; ++row)
        quads[row][lane] = load(row + lane * laneRows);
  };

  // Most threads can decide once, for all their rows, that quads move whole or lie wholly outside.
  const bool whole = input.stride.y % QuadSize == 0 && Quad<Bits>::CanMove(input, first, at.x);
  if (whole || at.x + QuadSize <= input.begin.x || at.x >= input.end.x)
  {
    const bool          present = whole && input.begin.z <= at.z && at.z < input.end.z;
    const unsigned int  rows = present ? input.end.y - input.begin.y : 0;
    const RawQuad<Bits> beyond = ToRaw(Quad<Bits>{ { outside, outside, outside, outside } });
    loadEach([&](int dy) {
      RawQuad<Bits> quad = beyond;
      if (static_cast<unsigned int>(at.y + dy - input.begin.y) < rows)
      {
        quad = *reinterpret_cast<const RawQuad<Bits> *>(first + at.x + dy * input.stride.y);
      }
      return quad;
    });
  }
  else
  {
    loadEach([&](int dy) { return ToRaw(Quad<Bits>::Load(input, at + Int3{ 0, dy }, outside)); });
  }

  column.Assign(
    [&](int row, int i) { return TLanes::Max(column.words[row][i], dilation.lanes.ToWords(quads[row]).values[i]); });
}

/** `tile` is the output of one lane. The program's operands follow its rounds. */
template <typename TLanes>
__global__ void
__launch_bounds__(MostTableRows<typename TLanes::Word> / RowsPerWarp * WarpSize) TableKernel(Pixels           input,
                                                                                             Pixels           output,
                                                                                             Tiling           tiling,
                                                                                             Int3             tile,
                                                                                             Dilation<TLanes> dilation,
                                                                                             const TableRound * rounds,
                                                                                             int roundCount)
{
  using Word = typename TLanes::Word;

  const int                 lane = ThreadIndex() % WarpSize;
  const int                 firstRow = ThreadIndex() / WarpSize * RowsPerWarp;
  const int                 tableRows = ThreadCount() / WarpSize * RowsPerWarp;
  const Int3                at = tiling.Origin() + Int3{ lane * QuadSize, firstRow };
  const TableCursor<TLanes> table(firstRow, lane);

  Patch<Word> column{};
  Patch<Word> result;
  result.Assign([&](int, int) { return dilation.floor; });

  const auto * operands = reinterpret_cast<const TableOperand *>(rounds + roundCount);
  for (int index = 0; index < roundCount;)
  {
    TableRound round = rounds[index];
    if (round.restarts != 0)
    {
      column = {};
    }
#pragma unroll 1
    for (int plane = 0; plane < round.planes; ++plane)
    {
      const TableOperand offset = *operands++;
      FoldPlane(column, input, at + Int3{ offset.values[0], offset.values[1], offset.values[2] }, tile.y, dilation);
    }

    for (Patch<Word> own = column;;) // The thread's part of the table.
    {
      table.Replace(own);
      table.Fold(result, operands, firstRow < tile.y ? round.resultShifts : 0);
      operands += round.resultShifts;
      round = ++index < roundCount ? rounds[index] : TableRound{};
      if (round.growShifts == 0)
      {
        break;
      }
      operands += round.growShifts;
      const bool staysInTable = firstRow + operands[-1].values[0] / TableWidth < tableRows;
      table.Fold(own, operands - round.growShifts, staysInTable ? round.growShifts : 0);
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

/** A compiled element, whose TableProgram::Bytes wait in Operands::table. */
class TableDilator
{
public:
  explicit TableDilator(const TableProgram & program)
    : m_RoundCount(static_cast<int>(program.rounds.size()))
    , m_HaloX(program.haloX)
    , m_HaloY(program.haloY)
  {}

  template <typename TLanes>
  void
  Enqueue(const Operands & operands, const Dilation<TLanes> & dilation) const
  {
    using Word = typename TLanes::Word;

    // Small tables leave room for more blocks at once; large ones waste less on the halo.
    const int leastRows = Knob("LEAST", 32);
    const int rowsPerHaloRow = Knob("PERHALO", 8);
    const int mostRows = std::clamp(RoundUp(rowsPerHaloRow * m_HaloY, RowsPerWarp), leastRows, MostTableRows<Word>);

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
           static_cast<const TableRound *>(operands.table),
           m_RoundCount);
  }

private:
  int m_RoundCount;
  int m_HaloX;
  int m_HaloY;
};
} // namespace cudafilters::internal

#endif
