#include "cuda/derivative/Derivatives.h"

#include "cuda/derivative/Terms.cuh"
#include "cuda/device/PerPixel.cuh"
#include "cuda/device/Stencil.cuh"

namespace cudafilters::internal
{
namespace
{
template <typename T>
struct CentralMagnitude
{
  Pixels      input;
  Differences differences;

  __device__ double
  operator()(const Int3 & at) const
  {
    const Stencil<T> u(input, at);
    double           squares = 0;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
    {
      const double square = Square(u.ThreeTaps({}, axis, 0.5 * differences.scales[axis]));
      squares += axis < differences.dimension ? square : 0;
    }
    return std::sqrt(squares);
  }
};

template <int VCount>
struct Magnitude
{
  Terms terms;

  __device__ double
  operator()(const Int3 & at) const
  {
    float squares = 0;
#pragma unroll
    for (int axis = 0; axis < VCount; ++axis)
    {
      squares = static_cast<float>(squares + Square(terms(axis, at) / terms.divisors[axis].value));
    }
    return std::sqrt(static_cast<double>(squares));
  }
};

template <int VCount>
struct Laplacian
{
  Terms terms;

  __device__ float
  operator()(const Int3 & at) const
  {
    float sum = 0;
#pragma unroll
    for (int axis = 0; axis < VCount; ++axis)
    {
      sum = static_cast<float>(sum + terms(axis, at) * terms.divisors[axis].inverse);
    }
    return sum;
  }
};

struct HessianEntry
{
  Pixels term;
  double divisor;

  __device__ float
  operator()(const Int3 & at) const
  {
    return static_cast<float>(term.At<float>(at) / divisor);
  }
};

/** A result that, if `clamps` is set, saturates to the output type's range. The comparison is made in TReal, as in
 * ITK. */
template <typename TReal>
struct Clampable
{
  TReal value;
  bool  clamps;

  template <typename T>
  __device__ T
  To() const
  {
    using Limits = std::numeric_limits<T>;
    using Common = std::common_type_t<T, TReal>;
    return clamps && value < static_cast<Common>(Limits::lowest()) ? Limits::lowest()
           : clamps && value > static_cast<Common>(Limits::max())  ? Limits::max()
                                                                   : CastPixel<T>(value);
  }
};

template <typename T, typename TReal>
struct Sharpened
{
  Pixels      input;
  Pixels      blurred;
  UnsharpRule rule;

  __device__ Clampable<TReal>
  operator()(const Int3 & at) const
  {
    const auto amount = static_cast<TReal>(rule.amount);
    const auto threshold = static_cast<TReal>(rule.threshold);
    const T    pixel = input.At<T>(at);
    const auto detail = static_cast<TReal>(pixel - blurred.At<TReal>(at));
    const T    result = detail > threshold    ? pixel + (detail - threshold) * amount
                        : -detail > threshold ? pixel + (detail + threshold) * amount
                                              : pixel;
    return { static_cast<TReal>(result), rule.clamps };
  }
};

template <template <int> typename TFunction, typename TDivisorOf>
Plan
CombineAxes(const Plans & plans, PixelType type, TDivisorOf divisorOf)
{
  Terms terms;
  terms.count = static_cast<int>(plans.size());
  for (int axis = 0; axis < terms.count; ++axis)
  {
    terms.divisors[axis] = Divisor(divisorOf(plans.front()->spacing[axis]));
  }
  const auto enqueue = [terms](const Operands & operands) {
    VisitDimension(terms.count, [&](auto count) {
      LaunchPerPixel<4>(operands.output, operands.stream, TFunction<count>{ terms.At(operands) });
    });
  };
  return ToPlan(StepOver(plans, type), { "arithmetic", 100, { 1, 1, 1 }, enqueue });
}
} // namespace

Plan
GradientMagnitude(const Plan & input, const Differences & differences, PixelType type)
{
  const auto enqueue = [differences](const Operands & operands) {
    VisitPixelType(operands.input.format.type, [&](auto zero) {
      const CentralMagnitude<decltype(zero)> magnitude{ Pixels(operands.input, operands.output), differences };
      LaunchPerPixel<2>(operands.output, operands.stream, magnitude);
    });
  };
  Step step = StepAfter(input, StencilReach(differences.dimension));
  step.format.type = type;
  return ToPlan(step, { "stencil", 100, { 1, 1, 1 }, enqueue });
}

Plan
MagnitudeOfTerms(const Plans & terms, PixelType type)
{
  return CombineAxes<Magnitude>(terms, type, [](double spacing) { return spacing; });
}

Plan
LaplacianOfTerms(const Plans & terms, PixelType type)
{
  return CombineAxes<Laplacian>(terms, type, [](double spacing) { return Square(spacing); });
}

Plan
HessianOfTerms(const Plans & terms, PixelType type)
{
  Step step = StepOver(terms, type);
  if (step.format.channels > 1)
  {
    throw GpuUnavailable("the GPU takes the Hessian of one channel only");
  }
  step.format.channels = static_cast<int>(terms.size());

  Launcher launcher{ "arithmetic", 300 };
  launcher.mixesChannels = true;
  launcher.enqueue = [hessian = HessianTerms(terms)](const Operands & operands) {
    const Terms all = hessian.At(operands);
    for (int term = 0; term < all.count; ++term)
    {
      const HessianEntry entry{ all.images[term], all.divisors[term].value };
      LaunchPerPixel<4>(operands.output.Channel(term), operands.stream, entry);
    }
  };
  return ToPlan(step, launcher);
}

Plan
Unsharp(const Plan & input, const Plan & blurred, const UnsharpRule & rule, PixelType type)
{
  const auto enqueue = [rule](const Operands & operands) {
    const auto launch = [&](auto pixel, auto real) {
      const View &                                     output = operands.output;
      const Sharpened<decltype(pixel), decltype(real)> sharpened{ Pixels(operands.input, output),
                                                                  Pixels(operands.otherInputs.front(), output),
                                                                  rule };
      LaunchPerPixel<4>(output, operands.stream, sharpened);
    };
    operands.input.format.type == PixelType::Float32
      ? launch(float{}, float{})
      : VisitRealType(operands.otherInputs.front().format.type, [&](auto real) { launch(double{}, real); });
  };

  // As in C++, the narrower side of each operation is converted first.
  const Plan pixels = input->format.type == PixelType::Float64 ? input : Cast(input, blurred->format.type);
  return ToPlan(StepOver({ pixels, blurred }, type), { "arithmetic", PerPixelCost, { 1, 1, 1 }, enqueue });
}
} // namespace cudafilters::internal
