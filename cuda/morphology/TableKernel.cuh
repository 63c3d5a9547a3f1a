#ifndef cudafilters_TableKernel_cuh
#define cudafilters_TableKernel_cuh

#include "cuda/morphology/Table.cuh"

/** The kernel that runs a TableProgram. */
namespace cudafilters::internal
{
/** The most rows whose threads get all the registers that they need. With the spare rows that shifted reads
 * run into, such a table also fits the 64 KiB of the smallest card. */
template <typename TWord>
constexpr int MostTableRows = sizeof(TWord) <= 4 ? 96 : 60;

/** Reads a program's operands in order, and prefetches each while the one before it is in use. */
class OperandReader
{
public:
  __device__ explicit OperandReader(const TableOperand * first)
    : m_Place(first)
    , m_Next(*first)
  {}

  __device__ const Int3 &
  NextOffset() const
  {
    return m_Next.offset;
  }

  __device__ TableOperand
  Take(int count = 1)
  {
    const TableOperand taken = m_Next;
    m_Place += count;
    m_Next = *m_Place;
    return taken;
  }

private:
  const TableOperand * m_Place;
  TableOperand         m_Next;
};

/** `tile` is the output of one lane. The program's operands follow its rounds. `VQuads` needs HasAlignedQuads. */
template <typename TLanes, bool VQuads>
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
  const TableCursor<TLanes> table(firstRow, lane);

  OperandReader               operands(reinterpret_cast<const TableOperand *>(rounds + roundCount));
  TableColumn<TLanes, VQuads> column;
  Patch<Word>                 result;
  result.ForEach([&](int row, int i) { result(row, i) = dilation.floor; });

  for (int index = 0; index < roundCount;)
  {
    TableRound round = rounds[index];
    if (round.restarts != 0)
    {
      column = { input, tiling.Origin() + Int3{ operands.NextOffset().x, operands.NextOffset().y + firstRow }, tile.y };
    }
#pragma unroll 1
    for (int plane = 0; plane < round.planes; ++plane)
    {
      column.TakeIn(input, dilation, operands.Take().offset.z);
    }
    column.CopyTo(table);

    for (Patch<Word> grown{};; table.Replace(grown))
    {
      const int shifts = round.resultShifts;
      round = ++index < roundCount ? rounds[index] : TableRound{};
      if (firstRow < tile.y)
      {
#pragma unroll 1
        for (int k = 0; k < shifts; ++k)
        {
          table.Fold(result, operands.Take());
        }
      }
      else
      {
        operands.Take(shifts);
      }
      if (round.growShifts == 0)
      {
        break;
      }
#pragma unroll 1
      for (int k = 0; k < round.growShifts; ++k)
      {
        table.Fold(grown, operands.Take().offset);
      }
    }
  }

  if (firstRow < tile.y)
  {
    using Outputs = Stack<SpreadPixels<typename TLanes::Bits>, RowsPerWarp, TLanes::Count>;
    typename Outputs::Items pixels;
    result.ForEach([&](int row, int i) {
#pragma unroll
      for (int k = 0; k < TLanes::Count; ++k)
      {
        pixels[row][i][k] = dilation.lanes.ToPixel(result(row, i), k);
      }
    });
    const int rows = std::min(tile.y - firstRow, +RowsPerWarp);
    Outputs(output, tiling.Origin() + Int3{ lane, firstRow }, tile.y, rows, tile.x - lane).Store(output, pixels);
  }
}

/** Whether all rows of the input consist of aligned quads, counting from the output's first pixel. */
inline bool
HasAlignedQuads(const View & input, const View & output)
{
  const std::int64_t first = input.region.begin.x - output.region.begin.x;
  const auto         address = reinterpret_cast<std::intptr_t>(input.data) / SizeOf(input.format.type);
  return (address | first | input.region.Size().x | input.stride.y | input.stride.z) % QuadSize == 0;
}

/** A compiled element, whose TableProgram::Bytes wait in Operands::table. */
class TableDilator
{
public:
  explicit TableDilator(const TableProgram & program)
    : m_RoundCount(static_cast<int>(program.rounds.size()))
    , m_HaloX(program.haloX)
    , m_HaloY(program.haloY)
    , m_Cost(program.cost)
  {}

  /** In TableProgram::cost's units, for each column of an output. */
  template <typename TLanes>
  double
  Cost(const Extent & size) const
  {
    const std::int64_t rows = TileFor<TLanes>(size).y;
    return m_Cost * static_cast<double>(DivideUp(size.y, rows * TLanes::Count) * (rows + m_HaloY) * size.z);
  }

  template <typename TLanes>
  void
  Enqueue(const Operands & operands, const Dilation<TLanes> & dilation) const
  {
    using Word = typename TLanes::Word;

    const Int3 tile = TileFor<TLanes>(operands.output.region.Size());
    const int  warps = DivideUp(tile.y + m_HaloY, RowsPerWarp);
    LaunchOnTiles(HasAlignedQuads(operands.input, operands.output) ? TableKernel<TLanes, true>
                                                                   : TableKernel<TLanes, false>,
                  operands,
                  tile * Int3{ 1, TLanes::Count, 1 },
                  warps * WarpSize,
                  sizeof(Word) * (warps + 1) * RowsPerWarp * TableWidth,
                  tile,
                  dilation,
                  static_cast<const TableRound *>(operands.table),
                  m_RoundCount);
  }

private:
  /** Small tables let more blocks run at once, and large ones waste less on the halo. A table fills a multiprocessor
   * only if its size divides that of the largest. */
  template <typename TLanes>
  Int3
  TileFor(const Extent & size) const
  {
    constexpr int largest = MostTableRows<typename TLanes::Word>;
    const int     blocksAtOnce = std::clamp(largest / (3 * m_HaloY + 1), 1, 3);
    const int     mostRows = largest / blocksAtOnce / RowsPerWarp * RowsPerWarp;
    const int     laneRows = DivideUp(static_cast<int>(size.y), TLanes::Count);
    return { TableWidth - m_HaloX, DivideUp(laneRows, DivideUp(laneRows, mostRows - m_HaloY)), 1 };
  }

  int    m_RoundCount;
  int    m_HaloX;
  int    m_HaloY;
  double m_Cost;
};
} // namespace cudafilters::internal

#endif
