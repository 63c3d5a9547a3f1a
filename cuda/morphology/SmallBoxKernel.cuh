#ifndef cudafilters_SmallBoxKernel_cuh
#define cudafilters_SmallBoxKernel_cuh

#include "cuda/morphology/Dilation.cuh"

#include <array>

/** Dilates by a small square. A thread keeps all that it needs in registers, and so never waits for another. */
namespace cudafilters::internal
{
constexpr int LargestSmallBox = 3;
constexpr int SmallBoxWarps = 4;

/** Per thread. With half as many, loading the rows above and below costs up to a seventh more time. */
constexpr int SmallBoxRows = 8;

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

template <typename TLanes, int VRadius>
__global__ void
__launch_bounds__(SmallBoxWarps * WarpSize)
  SmallBoxKernel(Pixels input, Pixels output, Tiling tiling, Dilation<TLanes> dilation)
{
  using Word = typename TLanes::Word;
  using Stack = QuadStack<typename TLanes::Bits, SmallBoxRows + 2 * VRadius, TLanes::Count>;
  constexpr int laneRows = SmallBoxWarps * SmallBoxRows;
  constexpr int quads = 3; // The thread's own, and one on each side.
  const Int3    at =
    tiling.Origin() + Int3{ ThreadIndex() % WarpSize * QuadSize, ThreadIndex() / WarpSize * SmallBoxRows };

  Word columnMaxima[SmallBoxRows][quads * QuadSize];
#pragma unroll
  for (int quad = 0; quad < quads; ++quad)
  {
    typename Stack::Quads pixels;
    Stack(input, at + Int3{ (quad - 1) * QuadSize, -VRadius }, laneRows).Load(input, pixels, dilation.boundary);
#pragma unroll
    for (int i = 0; i < QuadSize; ++i)
    {
      Word column[SmallBoxRows + 2 * VRadius];
#pragma unroll
      for (int row = 0; row < SmallBoxRows + 2 * VRadius; ++row)
      {
        column[row] = dilation.lanes.ToWords(pixels[row]).values[i];
      }
#pragma unroll
      for (int row = 0; row < SmallBoxRows; ++row)
      {
        columnMaxima[row][quad * QuadSize + i] = MaxOf<TLanes, 2 * VRadius + 1>(column + row);
      }
    }
  }

  Patch<Word, SmallBoxRows> result;
  result.Assign([&](int row, int i) {
    const Word largest = MaxOf<TLanes, 2 * VRadius + 1>(columnMaxima[row] + QuadSize + i - VRadius);
    return sizeof(typename TLanes::Bits) < sizeof(float) ? largest : TLanes::Max(largest, dilation.floor);
  });
  StorePatch(dilation.lanes, result, output, at, laneRows);
}

template <typename TLanes>
Launcher
PrepareSmallBox(int radius, const Dilation<TLanes> & dilation)
{
  constexpr std::array kernels{ SmallBoxKernel<TLanes, 1>, SmallBoxKernel<TLanes, 2>, SmallBoxKernel<TLanes, 3> };
  static_assert(kernels.size() == LargestSmallBox);
  const Int3 tile{ WarpSize * QuadSize, SmallBoxWarps * SmallBoxRows * TLanes::Count, 1 };
  const auto enqueue = [=, kernel = kernels[radius - 1]](const Operands & operands) {
    const Tiling tiling(operands.output.region.Size(), tile);
    Launch(kernel,
           { tiling.Blocks(), SmallBoxWarps * WarpSize },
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
