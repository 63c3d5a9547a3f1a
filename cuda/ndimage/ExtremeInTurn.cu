#include "cuda/device/PerPixel.cuh"
#include "cuda/ndimage/Ndimage.h"

namespace cudafilters::internal
{
namespace
{
struct ExtremeOfTerms
{
  Pixels              input;
  const ExtremeTerm * terms;
  int                 count;
  bool                addsHeights;
  bool                takesLeast;

  template <typename T>
  __device__ double
  Among(const Int3 & at) const
  {
    auto extreme = static_cast<double>(input.At<T>(at + terms[0].offset));
    extreme = addsHeights ? extreme + terms[0].height : extreme;
#pragma unroll 2
    for (int i = 1; i < count; ++i)
    {
      const T    pixel = input.At<T>(at + terms[i].offset);
      const auto value =
        static_cast<double>(addsHeights ? Calculate(Operation::Add, pixel, CastPixel<T>(terms[i].height)) : pixel);
      extreme = (takesLeast ? value < extreme : value > extreme) ? value : extreme;
    }
    return extreme;
  }

  __device__ double
  operator()(const Int3 & at) const
  {
    return VisitPixelType(input.type, [&](auto zero) { return Among<decltype(zero)>(at); });
  }
};

} // namespace

Plan
ExtremeInTurn(const Plan &                     input,
              Morphology                       operation,
              const std::vector<ExtremeTerm> & terms,
              bool                             addsHeights,
              const Border &                   border,
              PixelType                        type)
{
  Extent reach;
  for (const ExtremeTerm & term : terms)
  {
    reach = Max(reach, Convert<std::int64_t>(Max(term.offset, Int3{} - term.offset)));
  }
  const auto count = static_cast<int>(terms.size());
  const auto enqueue = [=](const Operands & operands) {
    const ExtremeOfTerms extreme{ Pixels(operands.input, operands.output),
                                  InTable<ExtremeTerm>(operands, 0),
                                  count,
                                  addsHeights,
                                  operation == Morphology::Erode };
    LaunchPerPixel<1>(operands.output, operands.stream, extreme);
  };
  Step step = StepAfter(Pad(input, reach, border), reach);
  step.domain = input->domain;
  step.format.type = type;
  step.doubleOperations = 3.0 * count;
  return ToPlan(step, { "extreme in turn", PerPixelCost * (count + 1), { 1, 1, 1 }, enqueue, ToTable(terms) });
}

} // namespace cudafilters::internal
