#include "cuda/morphology/Morphology.h"

#include "cuda/morphology/ColumnKernel.cuh"
#include "cuda/morphology/SmallElementKernel.cuh"
#include "cuda/morphology/TableKernel.cuh"
#include "cuda/pixel/Fold.h"

namespace cudafilters::internal
{
namespace
{
/** One pass of a grey dilation or erosion. */
struct Pass
{
  Morphology operation;
  FlatWindow window;
  PixelValue boundary;

  /** The axis of the image that the element's y stands for; its z stands for the other. */
  int rowAxis = 1;
};

/** An erosion is a dilation in the opposite order. The neutral key of an integer is zero. */
template <typename TBits>
auto
LanesFor(Morphology operation, PixelType type)
{
  const KeyLanes<TBits> lanes(type, operation == Morphology::Dilate ? Order::Ascending : Order::Descending);
  if constexpr (sizeof(TBits) < sizeof(float))
  {
    return lanes;
  }
  else
  {
    return LanesWithoutNan<TBits>{ lanes, lanes.Encode(NeutralValue(operation, type, Infinity::Kept).As<TBits>()) };
  }
}

template <typename TBits>
Launcher
Prepare(const Pass & pass, PixelType type)
{
  auto lanes = LanesFor<TBits>(pass.operation, type);
  using Lanes = decltype(lanes);
  using Word = typename Lanes::Word;

  const Word            finite = lanes.Encode(NeutralValue(pass.operation, type).As<TBits>());
  const Dilation<Lanes> dilation{ lanes,
                                  pass.boundary.As<TBits>(),
                                  pass.window.infinity == Infinity::MadeFinite ? finite : 0 };

  if (const std::optional<SmallElement> small = SmallElement::Of(pass.window.element); small && pass.rowAxis == 1)
  {
    return PrepareSmallElement(*small, dilation);
  }

  const Int3 radius = Convert<int>(pass.window.element.Radius());
  const bool isColumn = pass.window.element.IsBox() && radius == Int3{ 0, radius.y } && radius.y >= LeastColumnRadius;
  const TableProgram program = CompileElement(pass.window.element, MostTableRows<Word>);
  Launcher           launcher{ isColumn ? "column maxima" : "run tables", 8 * program.cost / Lanes::Count };
  launcher.granule[pass.rowAxis] = std::max(1, 2 * program.haloY);
  launcher.block = SwapAxes(Extent{ TableWidth, MostTableRows<Word>, 1 }, 1, pass.rowAxis);
  launcher.table = program.Bytes();
  launcher.enqueue = [=, dilator = TableDilator(program), rowAxis = pass.rowAxis](const Operands & given) {
    const Operands operands = given.Transposed(1, rowAxis);
    isColumn && HasAlignedQuads(operands.input, operands.output) && HasAlignedQuads(operands.output, operands.output)
      ? EnqueueColumnMaxima(operands, radius.y, dilation)
      : dilator.Enqueue(operands, dilation);
  };
  return launcher;
}

/** Margins of whole quads preserve the alignment of rows in the images between passes. No result depends on the extra
 * pixels. */
Extent
InQuads(const Extent & margin)
{
  return { RoundUp<std::int64_t>(margin.x, QuadSize), margin.y, margin.z };
}

Plan
AddPass(const Plan & input, const Pass & pass, const Extent & growth)
{
  const Extent radius = SwapAxes(pass.window.element.Radius(), 1, pass.rowAxis);
  Step         step = StepAfter(input, InQuads(radius));
  step.domain = input->domain.Padded(InQuads(growth));
  step.prepare = [pass, radius, size = step.domain.Size(), type = input->format.type](const DeviceLimits &) {
    const Launcher launcher = VisitPixelBits(type, [&](auto zero) { return Prepare<decltype(zero)>(pass, type); });
    return Folded(launcher, size, radius, { Border::Kind::Constant, pass.boundary }, type, type);
  };
  return ToPlan(step);
}
} // namespace

PixelValue
NeutralValue(Morphology operation, PixelType type, Infinity infinity)
{
  return VisitPixelType(type, [=](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    if constexpr (Limits::has_infinity)
    {
      if (infinity == Infinity::Kept)
      {
        return PixelValue::Of(operation == Morphology::Dilate ? -Limits::infinity() : Limits::infinity());
      }
    }
    return PixelValue::Of(operation == Morphology::Dilate ? Limits::lowest() : Limits::max());
  });
}

Plan
GrayscaleMorphology(const Plan &       input,
                    Morphology         operation,
                    const FlatWindow & window,
                    PixelValue         boundary,
                    const Extent &     growth)
{
  const Extent & radius = window.element.Radius();
  if (!window.element.IsBox())
  {
    return AddPass(input, { operation, window, boundary }, growth);
  }

  // From these radii on, an axis is cheaper in a pass of its own: along z each plane costs a read,
  // and along y the halos of two axes together waste too much of the table.
  const Extent alone{ 0, std::min(radius.x, radius.y) >= 12 ? 1 : 0, radius.z >= 3 ? 1 : 0 };
  Plan         plan = AddPass(
    input, { operation, { Element(radius - radius * alone), window.infinity }, boundary }, growth - growth * alone);
  for (const int axis : { 1, 2 })
  {
    if (alone[axis] != 0)
    {
      const Pass along{ operation, { Element({ 0, radius[axis], 0 }), window.infinity }, boundary, axis };
      plan = AddPass(plan, along, SwapAxes(Extent{ 0, growth[axis], 0 }, 1, axis));
    }
  }
  return plan;
}

Plan
OpenOrClose(const Plan & input, Morphology first, const FlatWindow & window, bool safeBorder)
{
  // ITK pads with the first pass's neutral value, which is that pass's boundary anyway.
  const PixelType type = input->format.type;
  const Plan      half = GrayscaleMorphology(
    input, first, window, NeutralValue(first, type), safeBorder ? window.element.Radius() : Extent{});
  return Crop(GrayscaleMorphology(half, Opposite(first), window, NeutralValue(Opposite(first), type)), input->domain);
}
} // namespace cudafilters::internal
