#ifndef cudafilters_ColumnKernel_cuh
#define cudafilters_ColumnKernel_cuh

#include "cuda/morphology/Dilation.cuh"

/** Dilates by a line along y, in images of aligned quads. The windows of a thread's rows share their middle, and each
 * adds some of the rows above and below that. */
namespace cudafilters::internal
{
constexpr int ColumnRows = 8;
constexpr int ColumnQuads = 64;
constexpr int LeastColumnRadius = (ColumnRows - 1) / 2;

template <typename TLanes>
__global__ void
__launch_bounds__(ColumnQuads)
  ColumnMaximaKernel(Pixels input, Pixels output, Tiling tiling, int radius, Dilation<TLanes> dilation)
{
  using Words = Quad<typename TLanes::Word>;
  using Share = OneQuad<typename TLanes::Bits>;
  using Outputs = Stack<Share, ColumnRows, TLanes::Count>;
  constexpr int fringe = ColumnRows - 1;

  const Int3 at = tiling.Origin() + Int3{ ThreadIndex() * QuadSize };
  if (!output.HasColumn(at.x))
  {
    return;
  }
  const auto larger = [](Words a, const Words & b) {
#pragma unroll
    for (int i = 0; i < QuadSize; ++i)
      a.values[i] = TLanes::Max(a.values[i], b.values[i]);
    return a;
  };
  using Rows = Stack<Share, fringe, TLanes::Count>;
  const auto load = [&](int dy, typename Rows::Items & rows) {
    Rows(input, at + Int3{ 0, dy }, ColumnRows).Load(input, rows, dilation.boundary);
  };

  Words middle{ { dilation.floor, dilation.floor, dilation.floor, dilation.floor } };
#pragma unroll 1
  for (int dy = fringe - radius; dy <= radius; dy += fringe)
  {
    typename Rows::Items rows;
    load(dy, rows);
#pragma unroll
    for (int row = 0; row < fringe && dy + row <= radius; ++row)
    {
      middle = larger(middle, dilation.lanes.ToWords(rows[row][0]));
    }
  }

  typename Rows::Items above;
  typename Rows::Items below;
  load(-radius, above);
  load(radius + 1, below);
  Words fromAbove[ColumnRows];
  fromAbove[fringe] = middle;
#pragma unroll
  for (int row = fringe - 1; row >= 0; --row)
  {
    fromAbove[row] = larger(fromAbove[row + 1], dilation.lanes.ToWords(above[row][0]));
  }
  typename Outputs::Items results;
#pragma unroll
  for (int row = 0; row < ColumnRows; ++row)
  {
    middle = row > 0 ? larger(middle, dilation.lanes.ToWords(below[row - 1][0])) : middle;
    dilation.lanes.ToPixels(larger(fromAbove[row], middle), results[row][0]);
  }
  Outputs(output, at, ColumnRows).Store(output, results);
}

template <typename TLanes>
void
EnqueueColumnMaxima(const Operands & operands, int radius, const Dilation<TLanes> & dilation)
{
  const Int3 tile{ ColumnQuads * QuadSize, ColumnRows * TLanes::Count, 1 };
  LaunchOnTiles(ColumnMaximaKernel<TLanes>, operands, tile, ColumnQuads, 0, radius, dilation);
}
} // namespace cudafilters::internal

#endif
