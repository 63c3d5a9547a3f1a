#include "cuda/labels/LabelWindows.h"
#include "cuda/plan/Graph.h"
#include "itkMultiThreaderBase.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"
#include "wrapping/catalog/host/Majority.h"

#include <cmath>

namespace cudafilters::catalog::key
{
constexpr auto Distance = Key<Lengths>("distance", "D", "Such as 5mm or 3px; a negative one shrinks").Required();
} // namespace cudafilters::catalog::key

/** What ITK lacks: margins, and windows that treat all labels at once. */
namespace cudafilters::catalog::entry
{
namespace
{
void
ComputeStep(const Step & step, const Operands & whole)
{
  const Region & region = whole.output.region;
  const Extent   size = region.Size();
  const auto     computeRow = [&](std::int64_t row) {
    const Index begin = region.begin + Index{ 0, row % size.y, row / size.y };
    Operands    operands = whole;
    operands.output = whole.output.CroppedTo({ begin, begin + Extent{ size.x, 1, 1 } });
    step.computeOnHost(operands);
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, size.y * size.z, computeRow, nullptr);
}

Extent
ResolvedRadius(const Call & call)
{
  return Convert<std::int64_t>(NumbersOf(call[key::Radius], 3));
}

/** ITK's ball is the ellipsoid that touches the outer faces of its box. All shapes measure nearness as it does. */
Vicinity
VicinityOfElement(const Call & call)
{
  const Extent       radius = ResolvedRadius(call);
  const Extent       window = WindowSize(radius);
  const std::int64_t pixels = Volume(window);
  return { Convert<int>(radius),
           Convert<int>(Extent{ 2 * pixels / window.x, 2 * pixels / window.y, 2 * pixels / window.z }),
           call[key::Shape] == Shape::Ball ? pixels * pixels : std::numeric_limits<std::int64_t>::max(),
           call[key::Shape] == Shape::Cross };
}

/** Lengths become whole nanometres; or other powers of ten, if those are too coarse for the pixels or too fine for the
 * distance. The distance gains what rounding, here or in a header's floats, may have added to the spacing. */
Vicinity
VicinityWithin(double distance, const Spacing & spacing, const AnyImage & image, double millimetresPerUnit)
{
  const Triple<double> sides = Convert<double>(image.region.Size()) * spacing;
  const double         finest = std::min({ spacing.x, spacing.y, image.dimension == 3 ? spacing.z : spacing.x });
  double               scale = 1e6 * millimetresPerUnit;
  while (finest * scale < 1e5)
  {
    scale *= 10;
  }
  if (distance * scale > Vicinity::LongestLength)
  {
    distance = std::min(distance, std::hypot(sides.x, sides.y, sides.z));
  }
  while (distance * scale > Vicinity::LongestLength)
  {
    scale /= 10;
  }

  Vicinity vicinity{};
  double   stretch = 1;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    const double step = std::clamp<double>(spacing[axis] * scale, 1, Vicinity::LongestLength + 1);
    vicinity.step[axis] = static_cast<int>(std::lround(step));
    stretch = std::max(stretch, vicinity.step[axis] / step);
  }
  constexpr double   floatRounding = 2e-7;
  const std::int64_t length = std::min(
    static_cast<std::int64_t>(std::ceil(distance * scale * (stretch + floatRounding))), Vicinity::LongestLength);
  vicinity.limit = length * length;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    vicinity.reach[axis] = static_cast<int>(std::min(length / vicinity.step[axis], image.region.Size()[axis] - 1));
  }
  return vicinity;
}

void
CheckReach(const Call & call, const Parameter & parameter, const Vicinity & vicinity)
{
  if (std::max({ vicinity.reach.x, vicinity.reach.y, vicinity.reach.z }) > Vicinity::LongestReach)
  {
    call.Refuse(parameter, "that is more than " + std::to_string(Vicinity::LongestReach) + " pixels");
  }
}

/** The CPU path runs the plan's own steps, each of which has a version for the host. */
struct LabelWindow : OnAllLabels
{
  using OnAllLabels::OnAllLabels;

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    const AnyImage & input = inputs.front();
    const Plan       source = Source(input.format, input.region, input.spacing);
    const Graph      graph({ source }, { MakePlan(call, { { source }, input.dimension, output.format.type }) });
    Images           images{ input };
    for (std::size_t number = 1; number < graph.Size(); ++number)
    {
      const Step & step = *graph[number].step;
      images.push_back(graph.IsResult(number) ? AnyImage(output)
                                              : AnyImage{ step.format, input.dimension, step.domain }.Allocated());
      const std::vector<std::size_t> & read = graph[number].inputs;
      ComputeStep(step, { images[read.front()].GetView(), { images[read.back()].GetView() }, images.back().GetView() });
      for (const std::size_t earlier : read)
      {
        images[earlier].pixels = graph[earlier].lastReader == number ? nullptr : images[earlier].pixels;
      }
    }
  }
};

struct LabelMedian : OnAllLabels
{
  LabelMedian()
    : OnAllLabels(
        { "LabelMedian", "median", "", Gives::Selection, { key::Radius, key::Labels }, key::Labels.name, "true" })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return Majority(in.Image(), ResolvedRadius(call));
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    FindMajorities(inputs.front(), ResolvedRadius(call), output);
  }
};

struct LabelMorphology : LabelWindow
{
  LabelMorphology(std::string_view name, std::string_view command)
    : LabelWindow({ name,
                    command,
                    "",
                    Gives::Selection,
                    { key::Radius, key::Shape, key::SafeBorder.Help(""), key::Labels },
                    key::Labels.name,
                    "true" })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Plan &   input = in.Image();
    const Vicinity element = VicinityOfElement(call);
    if (command == "close")
    {
      const Plan grown = GrowLabels(input, element, call[key::SafeBorder] ? ResolvedRadius(call) : Extent{});
      return OverlayLabels(input, ShrinkLabels(grown, element));
    }
    const Plan shrunk = command == "dilate" ? input : ShrinkLabels(input, element);
    return command == "erode" ? shrunk : GrowLabels(shrunk, element);
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    LabelWindow::Resolve(call, image, recipe);
    CheckReach(call, key::Radius, VicinityOfElement(call));
  }
};

struct Margin : LabelWindow
{
  static constexpr auto Within = Key<Vicinity>("within");

  Margin()
    : LabelWindow({ "Margin",
                    "margin",
                    "Grow or shrink a mask by a true distance",
                    Gives::Selection,
                    { key::Distance, key::Labels, Within } },
                  Span::AllAxes)
  {}

  void
  Check(const Call & call) const override
  {
    if (call[key::Distance].size() != 1 || !std::isfinite(call[key::Distance].front().number))
    {
      call.Refuse(key::Distance, "expected one length, such as 5mm, or -5mm to shrink");
    }
  }

  void
  ChooseDefaults(Call & call, const InputImage & input) const override
  {
    if (call[key::Distance].front().unit != Unit::Pixels)
    {
      DemandRightAngles(input.Image(), command);
    }
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    if (call[key::Labels])
    {
      DemandLabels(call, image);
    }
    const Length   distance = call[key::Distance].front();
    const double   millimetres = recipe.MillimetresPerUnit();
    const Vicinity vicinity = distance.unit == Unit::Pixels
                                ? VicinityWithin(std::abs(distance.number), { 1, 1, 1 }, image, 1)
                                : VicinityWithin(std::abs(distance.In(millimetres)), image.spacing, image, millimetres);
    CheckReach(call, key::Distance, vicinity);
    if (distance.number != 0 && vicinity.reach == Int3{})
    {
      recipe.Warn("--distance " + call.ArgumentOf(key::Distance).spelling +
                  ": that is less than a pixel, so no pixel joins or leaves");
    }
    else if (distance.number != 0)
    {
      const Int3 & reach = vicinity.reach;
      WarnOfShortReach(call, key::Distance, { reach.x == 0, reach.y == 0, reach.z == 0 }, image, recipe);
    }
    call.Set(Within, vicinity);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return recipe.Append(call, { call[key::Labels] ? operands.front() : OnesWhereNotZero(recipe, operands.front()) });
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return call[key::Distance].front().number < 0 ? ShrinkLabels(in.Image(), call[Within])
                                                  : GrowLabels(in.Image(), call[Within]);
  }

  bool
  KeepsUnits(const Call & call) const override
  {
    return call[key::Labels];
  }
};
} // namespace

Entries
LabelWindowEntries()
{
  return { new Margin,
           new LabelMedian,
           new LabelMorphology("LabelDilate", "dilate"),
           new LabelMorphology("LabelErode", "erode"),
           new LabelMorphology("LabelOpening", "open"),
           new LabelMorphology("LabelClosing", "close") };
}
} // namespace cudafilters::catalog::entry
