// Pointwise steps on real pixels.
#include "cuda/device/Keys.cuh"
#include "cuda/device/PerPixel.cuh"
#include "cuda/ndimage/Ndimage.h"

namespace cudafilters::internal
{
namespace
{
/** A real's key, with its highest bit flipped, is a signed integer. That map is its own inverse. */
template <typename TReal>
struct SwapWithKey
{
  using Bits = BitsOf<TReal>;

  Pixels input;

  __device__ Bits
  operator()(const Int3 & at) const
  {
    constexpr KeyMap<Bits> keys(PixelTypeOf<TReal>());
    return keys.Encode(input.At<Bits>(at)) ^ keys.Flip();
  }
};

struct RootAt
{
  Pixels input;

  __device__ double
  operator()(const Int3 & at) const
  {
    return input.type == PixelType::Float32 ? std::sqrt(input.At<float>(at)) : std::sqrt(input.At<double>(at));
  }
};
} // namespace

Plan
SquareRoot(const Plan & input)
{
  const auto enqueue = [](const Operands & operands) {
    LaunchPerPixel<2>(operands.output, operands.stream, RootAt{ Pixels(operands.input, operands.output) });
  };
  return ToPlan(StepAfter(input), { "square root", 2 * PerPixelCost, { 1, 1, 1 }, enqueue });
}

Plan
SwapRealsAndKeys(const Plan & input)
{
  const bool isWide = SizeOf(input->format.type) == sizeof(double);
  const auto enqueue = [isWide](const Operands & operands) {
    const Pixels pixels(operands.input, operands.output);
    isWide ? LaunchPerPixel<2>(AsBits(operands.output), operands.stream, SwapWithKey<double>{ pixels })
           : LaunchPerPixel<2>(AsBits(operands.output), operands.stream, SwapWithKey<float>{ pixels });
  };
  Step step = StepAfter(input);
  step.format.type = IsFloatingPoint(input->format.type) ? (isWide ? PixelType::Int64 : PixelType::Int32)
                                                         : (isWide ? PixelType::Float64 : PixelType::Float32);
  return ToPlan(step, { "sort keys", PerPixelCost, { 1, 1, 1 }, enqueue });
}
} // namespace cudafilters::internal
