#ifndef cudafilters_TableKernel_cuh
#define cudafilters_TableKernel_cuh

#include "cuda/morphology/Dilation.cuh"
#include "cuda/morphology/TableProgram.h"

/** The kernel that runs a TableProgram. A thread owns four rows of four words. */
namespace cudafilters::internal
{
constexpr int RowsPerWarp = 4;

/** The most rows whose threads get all the registers that they need. With the spare rows that shifted reads
 * run into, such a table also fits the 64 KiB of the smallest card. */
template <typename TWord>
constexpr int MostTableRows = sizeof(TWord) <= 4 ? 96 : 60;

template <typename TWord>
using TablePatch = Patch<TWord, RowsPerWarp>;

/** A thread's place in the table. Shifts that leave a row read other words, but only on behalf of the halo. */
template <typename TLanes>
class TableCursor
{
public:
  using Word = typename TLanes::Word;

  __device__ TableCursor(int firstRow, int lane)
    : m_Words(SharedMemory<Word>() + firstRow * TableWidth + lane)
  {}

  /** Takes the table at each of `count` shifts into `patch`. */
  __device__ void
  Fold(TablePatch<Word> & patch, const TableOperand * shifts, int count) const
  {
#pragma unroll 1
    for (int k = 0; k < count; ++k)
    {
      const TableOperand slots = shifts[k];
      patch.Assign(
        [&](int row, int i) { return TLanes::Max(patch(row, i), (m_Words + slots.values[i])[row * TableWidth]); });
    }
  }

  /** Every thread of the block must call this. */
  __device__ void
  Replace(const TablePatch<Word> & patch) const
  {
    __syncthreads();
    TablePatch<Word>().Assign([&](int row, int i) { return m_Words[TableSlot(i, row)] = patch(row, i); });
    __syncthreads();
  }

private:
  Word * m_Words;
};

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
  using Stack = QuadStack<typename TLanes::Bits, RowsPerWarp, TLanes::Count>;

  const int                 lane = ThreadIndex() % WarpSize;
  const int                 firstRow = ThreadIndex() / WarpSize * RowsPerWarp;
  const int                 tableRows = ThreadCount() / WarpSize * RowsPerWarp;
  const Int3                at = tiling.Origin() + Int3{ lane * QuadSize, firstRow };
  const TableCursor<TLanes> table(firstRow, lane);

  Stack            planes;
  TablePatch<Word> column{};
  TablePatch<Word> result;
  result.Assign([&](int, int) { return dilation.floor; });

  const auto * operands = reinterpret_cast<const TableOperand *>(rounds + roundCount);
  for (int index = 0; index < roundCount;)
  {
    TableRound round = rounds[index];
    if (round.restarts != 0)
    {
      column = {};
      planes = Stack(input, at + Int3{ operands->values[0], operands->values[1] }, tile.y);
    }
#pragma unroll 1
    for (int plane = 0; plane < round.planes; ++plane)
    {
      typename Stack::Quads pixels;
      planes.Load(input, pixels, dilation.boundary, operands++->values[2]);
      column.Assign(
        [&](int row, int i) { return TLanes::Max(column(row, i), dilation.lanes.ToWords(pixels[row]).values[i]); });
    }

    for (TablePatch<Word> own = column;;) // The thread's part of the table.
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

  if (firstRow < tile.y && lane * QuadSize < tile.x)
  {
    StorePatch(dilation.lanes, result, output, at, tile.y, std::min(tile.y - firstRow, +RowsPerWarp));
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

    // Small tables let more blocks run at once, and large ones waste less on the halo. Only whole shares of
    // the largest fill a multiprocessor.
    const int blocksAtOnce = std::clamp(MostTableRows<Word> / (3 * m_HaloY + 1), 1, 3);
    const int mostRows = MostTableRows<Word> / blocksAtOnce / RowsPerWarp * RowsPerWarp;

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
