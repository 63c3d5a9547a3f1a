#ifndef cudafilters_SmallElementKernel_cuh
#define cudafilters_SmallElementKernel_cuh

#include "cuda/core/Element.h"
#include "cuda/morphology/Dilation.cuh"

#include <array>
#include <optional>

/** Dilates by a small box, disc or cross. A thread keeps its columns in registers and gets the neighbours' from its
 * warp, so no warp waits for another. */
namespace cudafilters::internal
{
constexpr int LargestSmallRadius = 5;

/** A plane element whose rows are centred, and get no wider away from the middle.
 *
 * As in Horner's rule, the result takes in the rows from the middle outwards. After each pair it spreads sideways, by
 * as much as that pair is wider than the next. */
struct SmallElement
{
  Int3                                    radius;
  std::array<int, LargestSmallRadius + 1> spreads;

  static std::optional<SmallElement>
  Of(const Element & element)
  {
    if (const Extent & radius = element.Radius(); radius.z > 0 || std::max(radius.x, radius.y) > LargestSmallRadius)
    {
      return std::nullopt;
    }
    SmallElement           small{ Convert<int>(element.Radius()), {} };
    const std::vector<Run> rows = element.RunsAlong(0);
    bool                   fits = static_cast<int>(rows.size()) == 2 * small.radius.y + 1;
    for (int dy = small.radius.y, outerReach = 0; fits && dy >= 0; --dy)
    {
      const int  reach = rows[small.radius.y + dy].length / 2;
      const auto isCentred = [&](int y) {
        const Run & row = rows[small.radius.y + y];
        return row.first == Int3{ -reach, y } && row.length == 2 * reach + 1;
      };
      fits = isCentred(dy) && isCentred(-dy) && reach >= outerReach;
      small.spreads[dy] = reach - outerReach;
      outerReach = reach;
    }
    return fits ? std::optional(small) : std::nullopt;
  }
};

/** A block has so many warps along x and along y. */
constexpr int SmallElementWarps = 2;
constexpr int SmallElementThreads = SmallElementWarps * SmallElementWarps * WarpSize;

/** The output of one strip and lane. */
constexpr Int3
StripOf(int radius)
{
  return { WarpSize - 2 * radius, 8, 1 };
}

/** The strips that a warp has side by side. */
constexpr int
StripsOf(int radius)
{
  return radius <= 3 ? 4 : 2;
}

template <typename TLanes, int VRadius>
__global__ void
__launch_bounds__(SmallElementThreads)
  SmallElementKernel(Pixels input, Pixels output, Tiling tiling, SmallElement element, Dilation<TLanes> dilation)
{
  using Word = typename TLanes::Word;
  constexpr Int3 strip = StripOf(VRadius);
  constexpr int  strips = StripsOf(VRadius);
  using Share = SpreadPixels<typename TLanes::Bits, strips, strip.x>;
  using Inputs = Stack<Share, strip.y * TLanes::Count + 2 * VRadius>;
  using Outputs = Stack<Share, strip.y * TLanes::Count>;

  const Int3 warp = Unravel(ThreadIndex() / WarpSize, { SmallElementWarps, SmallElementWarps, 1 });
  const Int3 corner = tiling.Origin() + warp * strip * Int3{ strips, TLanes::Count, 0 };
  const int  x = ThreadIndex() % WarpSize - VRadius;
  const Int3 at = corner + Int3{ x };
  if (!output.Has(corner))
  {
    return;
  }
  const auto forEach = [](int rows, auto visit) {
#pragma unroll
    for (int row = 0; row < rows; ++row)
#pragma unroll
      for (int i = 0; i < strips; ++i)
        visit(row, i);
  };

  typename Inputs::Items pixels;
  Word                   columns[strip.y + 2 * VRadius][strips];
  Inputs(input, at - Int3{ 0, VRadius }).Load(input, pixels, dilation.boundary);
  forEach(strip.y + 2 * VRadius, [&](int row, int i) {
    typename Share::Item ofLanes[TLanes::Count]{};
#pragma unroll
    for (int lane = 0; lane < TLanes::Count; ++lane)
      ofLanes[lane] = pixels[lane * strip.y + row][i][0];
    columns[row][i] = dilation.lanes.ToWord(ofLanes);
  });

  Word largest[strip.y][strips];
  forEach(strip.y, [&](int row, int i) { largest[row][i] = columns[VRadius + row][i]; });
#pragma unroll
  for (int dy = 0; dy <= VRadius && dy <= element.radius.y; ++dy)
  {
    forEach(dy > 0 ? strip.y : 0, [&](int row, int i) {
      largest[row][i] = TLanes::Max(largest[row][i], columns[VRadius + row - dy][i], columns[VRadius + row + dy][i]);
    });

    // Each step may triple the reach.
#pragma unroll 1
    for (int reached = 0; reached < element.spreads[dy];)
    {
      const int step = std::min(2 * reached + 1, element.spreads[dy] - reached);
      forEach(strip.y, [&](int row, int i) {
        Word & word = largest[row][i];
        word = TLanes::Max(word, __shfl_up_sync(~0U, word, step), __shfl_down_sync(~0U, word, step));
      });
      reached += step;
    }
  }

  typename Outputs::Items results;
  forEach(strip.y, [&](int row, int i) {
    const Word word = TLanes::Count > 1 ? largest[row][i] : TLanes::Max(largest[row][i], dilation.floor);
#pragma unroll
    for (int lane = 0; lane < TLanes::Count; ++lane)
      results[lane * strip.y + row][i][0] = dilation.lanes.ToPixel(word, lane);
  });
  if (0 <= x && x < strip.x)
  {
    Outputs(output, at).Store(output, results);
  }
}

template <typename TLanes>
Launcher
PrepareSmallElement(const SmallElement & element, const Dilation<TLanes> & dilation)
{
  const int  needed = std::max(element.radius.x, element.radius.y);
  const int  radius = needed <= 3 ? std::max(needed, 1) : LargestSmallRadius;
  const auto kernel = radius == 1   ? SmallElementKernel<TLanes, 1>
                      : radius == 2 ? SmallElementKernel<TLanes, 2>
                      : radius == 3 ? SmallElementKernel<TLanes, 3>
                                    : SmallElementKernel<TLanes, LargestSmallRadius>;
  const Int3 tile =
    StripOf(radius) * Int3{ SmallElementWarps * StripsOf(radius), SmallElementWarps * TLanes::Count, 1 };
  const auto enqueue = [=](const Operands & operands) {
    LaunchOnTiles(kernel, operands, tile, SmallElementThreads, 0, element, dilation);
  };
  return { "element in registers", 20.0 * radius, { 1, tile.y, 1 }, enqueue };
}
} // namespace cudafilters::internal

#endif
