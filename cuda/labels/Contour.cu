#include "cuda/device/PerPixel.cuh"
#include "cuda/labels/Labels.h"
#include "cuda/pixel/Copy.h"

namespace cudafilters::internal
{
namespace
{
template <typename TBits>
struct IsInterior
{
  Pixels       input;
  Connectivity connectivity;
  bool         takesAny;
  TBits        only;

  __device__ std::uint8_t
  operator()(const Int3 & at) const
  {
    const TBits * center = &input.At<TBits>(at);
    if (!takesAny && *center != only)
    {
      return 0;
    }
    // The offsets of the neighbours, or zero beyond the image.
    const Extent low = Convert<std::int64_t>(input.Clamp(at - Int3{ 1, 1, 1 }) - at) * input.stride;
    const Extent high = Convert<std::int64_t>(input.Clamp(at + Int3{ 1, 1, 1 }) - at) * input.stride;
    bool         isEqual = true;
#pragma unroll
    for (int number = 0; number < DirectionCount; ++number)
    {
      const Int3 direction = DirectionAt(number);
      const auto along = [&](int axis) {
        return direction[axis] < 0 ? low[axis] : direction[axis] > 0 ? high[axis] : 0;
      };
      if (IsNeighbor(direction, connectivity))
      {
        isEqual &= center[along(0) + along(1) + along(2)] == *center;
      }
    }
    return isEqual ? 1 : 0;
  }
};
} // namespace

Plan
Contour(const Plan &              input,
        Connectivity              connectivity,
        std::optional<PixelValue> only,
        PixelType                 type,
        PixelValue                background)
{
  const auto enqueue = [=](const Operands & operands) {
    VisitPixelBits(operands.input.format.type, [&](auto zero) {
      using T = decltype(zero);
      const IsInterior<T> isInterior{
        Pixels(operands.input, operands.output), connectivity, !only, only.value_or(PixelValue{}).As<T>()
      };
      LaunchPerPixel<1>(operands.output, operands.stream, isInterior);
    });
  };
  Step interior = StepAfter(input, { 1, 1, 1 });
  interior.format.type = PixelType::UInt8;
  interior.prepare = [enqueue](const DeviceLimits &) {
    return Launcher{ "comparison of neighbours", 5 * PerPixelCost, { 1, 1, 1 }, enqueue };
  };
  return Mask(Cast(input, type), ToPlan(interior), { 1 }, background);
}
} // namespace cudafilters::internal
