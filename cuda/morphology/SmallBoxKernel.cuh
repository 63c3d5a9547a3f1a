#ifndef cudafilters_SmallBoxKernel_cuh
#define cudafilters_SmallBoxKernel_cuh

#include "cuda/morphology/Dilation.cuh"

#include <array>

/** Dilates by a small square. A thread keeps its columns in registers and gets the neighbours' from its warp, so no
 * warp waits for another. */
namespace cudafilters::internal
{
constexpr int LargestSmallBox = 3;

/** A block has so many warps along x and along y, and each warp so many strips side by side. */
constexpr int SmallBoxWarps = 2;
constexpr int SmallBoxStrips = 4;
constexpr int SmallBoxThreads = SmallBoxWarps * SmallBoxWarps * WarpSize;

/** The output of one strip and lane. */
constexpr Int3
SmallBoxStrip(int radius)
{
  return { WarpSize - 2 * radius, 8, 1 };
}

template <typename TLanes, int VCount>
__device__ typename TLanes::Word
MaxOf(const typename TLanes::Word * words)
{
  auto largest = words[0];
#pragma unroll
  for (int k = 1; k < VCount; k += 2)
  {
    largest = TLanes::Max(largest, words[k], words[k + 1]);
  }
  return largest;
}

/** Over the threads within `VRadius`. Each step may triple the reach. */
template <typename TLanes, int VRadius, int VReached = 0>
__device__ typename TLanes::Word
MaxOverNeighbors(typename TLanes::Word word)
{
  if constexpr (constexpr int step = std::min(2 * VReached + 1, VRadius - VReached); step > 0)
  {
    word = MaxOverNeighbors<TLanes, VRadius, VReached + step>(
      TLanes::Max(word, __shfl_up_sync(~0U, word, step), __shfl_down_sync(~0U, word, step)));
  }
  return word;
}

template <typename TLanes, int VRadius>
__global__ void
__launch_bounds__(SmallBoxThreads) SmallBoxKernel(Pixels input, Pixels output, Tiling tiling, Dilation<TLanes> dilation)
{
  using Word = typename TLanes::Word;
  constexpr Int3 strip = SmallBoxStrip(VRadius);
  constexpr int  rows = strip.y + 2 * VRadius;
  using Share = SpreadPixels<typename TLanes::Bits, SmallBoxStrips, strip.x>;
  using Inputs = Stack<Share, strip.y * TLanes::Count + 2 * VRadius>;
  using Outputs = Stack<Share, strip.y * TLanes::Count>;

  const Int3 warp = Unravel(ThreadIndex() / WarpSize, { SmallBoxWarps, SmallBoxWarps, 1 });
  const Int3 corner = tiling.Origin() + warp * strip * Int3{ SmallBoxStrips, TLanes::Count, 0 };
  const int  x = ThreadIndex() % WarpSize - VRadius;
  const Int3 at = corner + Int3{ x };
  if (!output.Has(corner))
  {
    return;
  }

  typename Inputs::Items  pixels;
  typename Outputs::Items results;
  Inputs(input, at - Int3{ 0, VRadius }).Load(input, pixels, dilation.boundary);
#pragma unroll
  for (int i = 0; i < SmallBoxStrips; ++i)
  {
    Word column[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row)
    {
      typename Share::Item ofLanes[TLanes::Count];
#pragma unroll
      for (int lane = 0; lane < TLanes::Count; ++lane)
      {
        ofLanes[lane] = pixels[lane * strip.y + row][i][0];
      }
      column[row] = dilation.lanes.ToWord(ofLanes);
    }
#pragma unroll
    for (int row = 0; row < strip.y; ++row)
    {
      const Word largest = MaxOverNeighbors<TLanes, VRadius>(MaxOf<TLanes, 2 * VRadius + 1>(column + row));
#pragma unroll
      for (int lane = 0; lane < TLanes::Count; ++lane)
      {
        results[lane * strip.y + row][i][0] =
          dilation.lanes.ToPixel(TLanes::Count > 1 ? largest : TLanes::Max(largest, dilation.floor), lane);
      }
    }
  }
  if (0 <= x && x < strip.x)
  {
    Outputs(output, at).Store(output, results);
  }
}

template <typename TLanes>
Launcher
PrepareSmallBox(int radius, const Dilation<TLanes> & dilation)
{
  constexpr std::array kernels{ SmallBoxKernel<TLanes, 1>, SmallBoxKernel<TLanes, 2>, SmallBoxKernel<TLanes, 3> };
  static_assert(kernels.size() == LargestSmallBox);
  const Int3 tile = SmallBoxStrip(radius) * Int3{ SmallBoxWarps * SmallBoxStrips, SmallBoxWarps * TLanes::Count, 1 };
  const auto enqueue = [=, kernel = kernels[radius - 1]](const Operands & operands) {
    const Tiling tiling(operands.output.region.Size(), tile);
    Launch(kernel,
           { tiling.Blocks(), SmallBoxThreads },
           operands.stream,
           Pixels(operands.input, operands.output),
           Pixels(operands.output),
           tiling,
           dilation);
  };
  return { "box in registers", 20.0 * radius, { 1, tile.y, 1 }, enqueue };
}
} // namespace cudafilters::internal

#endif
