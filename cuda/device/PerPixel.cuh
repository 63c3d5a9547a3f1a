#ifndef cudafilters_PerPixel_cuh
#define cudafilters_PerPixel_cuh

#include "cuda/device/Pixels.cuh"

namespace cudafilters::internal
{
constexpr int PerPixelWidth = 64;
constexpr int PerPixelRows = 4;
constexpr int PerPixelThreads = PerPixelWidth * PerPixelRows;

/** Casts a number to a pixel. Any other value must have a member `To<T>()` that does so. */
template <typename T, typename TValue>
__device__ T
ToPixel(const TValue & value)
{
  if constexpr (std::is_arithmetic_v<TValue>)
  {
    return CastPixel<T>(value);
  }
  else
  {
    return value.template To<T>();
  }
}

/** The shape of a thread block. It is PerPixelWidth wide, unless the image is narrower; then it becomes taller. */
struct PerPixelBlock
{
  int log2Width = 0;
  int log2Rows = 0;

  PerPixelBlock(const Extent & size, int batch)
  {
    while (1 << log2Width < std::min<std::int64_t>(size.x, PerPixelWidth))
    {
      ++log2Width;
    }
    while (1 << (log2Width + log2Rows) < PerPixelThreads && (size.z == 1 || batch << log2Rows < size.y))
    {
      ++log2Rows;
    }
  }

  Int3
  Threads() const
  {
    return { 1 << log2Width, 1 << log2Rows, PerPixelThreads >> (log2Width + log2Rows) };
  }

  __device__ Int3
  PlaceOfThread() const
  {
    const int row = ThreadIndex() >> log2Width;
    return { ThreadIndex() - (row << log2Width), row & ((1 << log2Rows) - 1), row >> log2Rows };
  }
};

template <int VBatch, typename TFunction>
__global__ void
__launch_bounds__(PerPixelThreads) PerPixelKernel(Pixels output, Tiling tiling, PerPixelBlock block, TFunction function)
{
  const Int3 first = tiling.Origin() + block.PlaceOfThread() * Int3{ 1, VBatch, 1 };
  if (!output.Has(first))
  {
    return;
  }
  const int rows = output.end.y - first.y;

  decltype(function(first)) values[VBatch];
#pragma unroll
  for (int i = 0; i < VBatch; ++i)
  {
    values[i] = function(first + Int3{ 0, std::min(i, rows - 1) });
  }
  VisitPixelType(output.type, [&](auto zero) {
#pragma unroll
    for (int i = 0; i < VBatch; ++i)
      if (i < rows)
        output.At<decltype(zero)>(first + Int3{ 0, i }) = ToPixel<decltype(zero)>(values[i]);
  });
}

/** Sets every output pixel to `function(position)`, cast to the output's type. A thread evaluates
 * VBatch pixels before it stores any, which keeps their loads in flight together. */
template <int VBatch = 8, typename TFunction>
void
LaunchPerPixel(const View & output, Stream stream, const TFunction & function)
{
  const PerPixelBlock block(output.region.Size(), VBatch);
  const Tiling        tiling(output.region.Size(), block.Threads() * Int3{ 1, VBatch, 1 });
  Launch(PerPixelKernel<VBatch, TFunction>,
         { tiling.Blocks(), PerPixelThreads },
         stream,
         Pixels(output),
         tiling,
         block,
         function);
}

/** The cost of a step that only moves each pixel. */
constexpr double PerPixelCost = 20;

/** The same view as unsigned integers of the same width, for a kernel that returns the bits of pixels. */
inline View
AsBits(View view)
{
  view.format.type = VisitPixelBits(view.format.type, [](auto zero) { return PixelTypeOf<decltype(zero)>(); });
  return view;
}
} // namespace cudafilters::internal

#endif
