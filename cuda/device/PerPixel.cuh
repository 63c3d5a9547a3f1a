#ifndef cudafilters_PerPixel_cuh
#define cudafilters_PerPixel_cuh

#include "cuda/device/Pixels.cuh"

namespace cudafilters::internal
{
constexpr int PerPixelWidth = 64;
constexpr int PerPixelRows = 4;
constexpr int PerPixelThreads = PerPixelWidth * PerPixelRows;

/** A value that is no plain number converts itself. */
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

template <int VBatch, typename TFunction>
__global__ void
__launch_bounds__(PerPixelThreads) PerPixelKernel(Pixels output, Tiling tiling, TFunction function)
{
  const Int3 first = tiling.Origin() + Int3{ ThreadIndex() % PerPixelWidth, ThreadIndex() / PerPixelWidth * VBatch };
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
  const Tiling tiling(output.region.Size(), { PerPixelWidth, PerPixelRows * VBatch, 1 });
  Launch(
    PerPixelKernel<VBatch, TFunction>, { tiling.Blocks(), PerPixelThreads }, stream, Pixels(output), tiling, function);
}

/** The cost of a step that only moves each pixel. */
constexpr double PerPixelCost = 20;

/** The same view, for a kernel whose results are pixels' bits. */
inline View
AsBits(View view)
{
  view.format.type = VisitPixelBits(view.format.type, [](auto zero) { return PixelTypeOf<decltype(zero)>(); });
  return view;
}
} // namespace cudafilters::internal

#endif
