#include "cuda/morphology/Morphology.h"

#include "cuda/device/PerPixel.cuh"

namespace cudafilters::internal
{
namespace
{
/** `a + b` or `a - b` in the type that C++ gives it, wrapping where C++ leaves overflow undefined. */
template <typename T>
__device__ auto
AddOrSubtract(T a, T b, bool add)
{
  using Result = decltype(a - b);
  using Wrapping = std::conditional_t<std::is_integral_v<T>, BitsOf<Result>, Result>;
  const auto left = static_cast<Wrapping>(static_cast<Result>(a));
  const auto right = static_cast<Wrapping>(static_cast<Result>(b));
  return static_cast<Result>(add ? left + right : left - right);
}

template <typename T>
struct Difference
{
  Pixels a;
  Pixels b;

  __device__ auto
  operator()(const Int3 & at) const
  {
    return AddOrSubtract(a.Row<T>(at.y, at.z)[at.x], b.Row<T>(at.y, at.z)[at.x], false);
  }
};

constexpr int SummandsPerPhase = 1 << 15;

template <typename T>
struct Summand
{
  Int3 offset;
  T    height;
};

/** The input is padded, so every offset lies inside it. Each phase continues from the output of the one before. */
template <typename T>
struct ExtremeOfSums
{
  Pixels             input;
  Pixels             output;
  bool               continues;
  const Summand<T> * summands;
  int                count;
  bool               dilate;
  T                  neutral;

  __device__ T
  operator()(const Int3 & at) const
  {
    T extreme = continues ? output.At<T>(at) : neutral;
    for (int i = 0; i < count; ++i)
    {
      const Int3 from = at + summands[i].offset;
      const auto sum = static_cast<T>(AddOrSubtract(input.Row<T>(from.y, from.z)[from.x], summands[i].height, dilate));
      if (dilate ? sum > extreme : sum < extreme)
      {
        extreme = sum;
      }
    }
    return extreme;
  }
};

template <typename T>
Launcher
PrepareFunction(Morphology operation, const std::vector<Height> & heights)
{
  std::vector<Summand<T>> summands(heights.size());
  std::transform(heights.begin(), heights.end(), summands.begin(), [](const Height & height) {
    return Summand<T>{ height.offset, height.value.As<T>() };
  });
  const auto count = static_cast<int>(heights.size());

  Launcher launcher{ "non-flat window", PerPixelCost * (std::min(count, SummandsPerPhase) + 1) };
  launcher.phases = std::max(1, DivideUp(count, SummandsPerPhase));
  launcher.SetTable(summands);
  launcher.enqueue = [operation, count](const Operands & operands) {
    const int              first = operands.phase * SummandsPerPhase;
    const ExtremeOfSums<T> extreme{ Pixels(operands.input, operands.output),
                                    Pixels(operands.output),
                                    first > 0,
                                    static_cast<const Summand<T> *>(operands.table) + first,
                                    std::min(count - first, SummandsPerPhase),
                                    operation == Morphology::Dilate,
                                    NeutralValue(operation, PixelTypeOf<T>()).template As<T>() };
    LaunchPerPixel<1>(operands.output, operands.stream, extreme);
  };
  return launcher;
}

void
EnqueueSubtract(const Operands & operands)
{
  VisitPixelType(operands.input.format.type, [&](auto zero) {
    const View & output = operands.output;
    LaunchPerPixel(
      output,
      operands.stream,
      Difference<decltype(zero)>{ Pixels(operands.input, output), Pixels(operands.otherInputs.front(), output) });
  });
}
} // namespace

Plan
Subtract(const Plan & a, const Plan & b, PixelType type)
{
  Step step = StepAfter(a);
  step.inputs.push_back(b);
  step.format.type = type;
  step.prepare = [](const DeviceLimits &) {
    return Launcher{ "subtract", PerPixelCost, { 1, 1, 1 }, EnqueueSubtract };
  };
  return ToPlan(step);
}

Plan
FunctionMorphology(const Plan &                input,
                   Morphology                  operation,
                   const Extent &              radius,
                   const std::vector<Height> & heights,
                   const Border &              border)
{
  Step step = StepAfter(Pad(input, radius, border), radius);
  step.domain = input->domain;
  step.prepare = [operation, heights, type = input->format.type](const DeviceLimits &) {
    return VisitPixelType(type, [&](auto zero) { return PrepareFunction<decltype(zero)>(operation, heights); });
  };
  return ToPlan(step);
}
} // namespace cudafilters::internal
