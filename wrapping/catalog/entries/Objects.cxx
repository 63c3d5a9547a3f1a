#include "detail/itkCudaHostPixels.h"
#include "plans/itkCudaObjectPlans.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::key
{
constexpr auto Bins = Key<int>("bins", "N", "Of the histogram").Default("256").Samples("2 3 128 256 2..10000");
constexpr auto Squared = Key<bool>("squared", "", "Give the square of the distance, with its sign").Default("false");
} // namespace cudafilters::catalog::key

/** Filters that find, number, measure and outline objects. */
namespace cudafilters::catalog::entry
{
namespace
{
/** ITK's classes take integers, as SimpleITK's do. */
struct OnLabels : Filter
{
  OnLabels(Description description, Span reads)
    : Filter(std::move(description), reads)
  {
    takesLabels = true;
    accelerator.pixels = Accelerator::Integers;
  }
};

struct OtsuThreshold : Filter
{
  static constexpr auto Region =
    key::Mask.Help("On the input's grid; only the pixels where it is not zero count").Optional();
  static constexpr auto MaskValue = Key<int>("mask-value").Default("255");
  static constexpr auto MaskOutput = Key<bool>("mask-output").Default("true");
  static constexpr auto ReturnBinMidpoint = Key<bool>("return-bin-midpoint").Default("false");
  static constexpr auto AutoMinimumMaximum = Key<bool>("auto-minimum-maximum").NotSampled();

  OtsuThreshold()
    : Filter({ "OtsuThreshold",
               "otsu",
               "1 above the threshold that best splits the histogram, and 0 elsewhere",
               Gives::Labels,
               { key::Bins, Region, MaskValue, MaskOutput, ReturnBinMidpoint, AutoMinimumMaximum } },
             Span::WholeImage)
  {
    shownMeasures = { { "threshold", "Threshold" } };
    makesMask = true;
    gaps = Gaps::SkewHistogram;
    accelerator.options = "InsideValue OutsideValue NumberOfHistogramBins:bins MaskOutput MaskValue ReturnBinMidpoint";
    accelerator.itkOptions = "AutoMinimumMaximum";
    accelerator.images = "image maskImage";
    accelerator.second = Accelerator::Mask;
    accelerator.getters = "Threshold";
    outputType = PixelType::UInt8;
  }

  void
  Check(const Call & call) const override
  {
    if (call[key::Bins] < 2 || call[key::Bins] > OtsuRule::MostBins)
    {
      call.Refuse(key::Bins, "expected 2 to " + std::to_string(OtsuRule::MostBins));
    }
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    if (operands.size() == 1)
    {
      return recipe.Append(call, { operands.front() });
    }
    recipe.DemandSameGrid(call, key::Mask, operands);
    const Slot inside = OnesWhereNotZero(recipe, operands.back());
    return recipe.Append(Call(call).Set(MaskValue, 1), { operands.front(), inside });
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const HistogramMask mask{ in.images.size() > 1 ? in.images.back() : nullptr,
                              ToPixel(call[MaskValue], PixelType::UInt8),
                              call[MaskOutput] };
    const OtsuRule      rule{ call[key::Bins],
                              call.Or(AutoMinimumMaximum, SizeOf(in.Type()) > 1),
                              call[ReturnBinMidpoint],
                              {},
                              ToPixel(1, in.output) };
    return plans::OtsuThreshold(
      in.Image(), mask, rule, in.output, [report = in.report, type = in.Type()](PixelValue threshold) {
        report({ { "Threshold", { ToNumber(threshold, type) } } });
      });
  }

  std::string_view
  FindDifferenceFromItk(const Call & /*call*/, const AnyImage & image) const override
  {
    return FindNan(image.GetView());
  }
};

/** Refuses seeds outside the image, and gives the others as its indices. */
void
ResolveSeeds(Call & call, const AnyImage & image)
{
  const Extent size = image.region.Size();
  Seeds        seeds = call[key::Seed];
  for (std::vector<std::int64_t> & seed : seeds)
  {
    std::string text;
    for (const std::int64_t coordinate : seed)
    {
      text += (text.empty() ? "" : ",") + std::to_string(coordinate);
    }
    if (static_cast<int>(seed.size()) < image.dimension || seed.size() > 3)
    {
      key::Seed.Refuse(text, "give an index for each of the image's " + std::to_string(image.dimension) + " axes");
    }
    seed.resize(3);
    const Index index = image.region.begin + Min(Index{ seed[0], seed[1], seed[2] }, size);
    if (!image.region.Has(index))
    {
      const std::string depth = image.dimension == 3 ? "," + std::to_string(size.z - 1) : "";
      key::Seed.Refuse(text,
                       "that lies outside the image, whose indices along x,y" + std::string(depth.empty() ? "" : ",z") +
                         " go from 0 to " + std::to_string(size.x - 1) + "," + std::to_string(size.y - 1) + depth);
    }
    seed = { index.x, index.y, index.z };
  }
  call.Set(key::Seed, std::move(seeds));
}

struct ConnectedThreshold : Filter
{
  ConnectedThreshold()
    : Filter({ "ConnectedThreshold",
               "region-grow",
               "1 on the pixels in a range that are connected to a seed",
               Gives::Labels,
               { key::Seed, key::Lower, key::Upper, key::FullyConnected } },
             Span::WholeImage)
  {
    makesMask = true;
    accelerator.options = "SeedList Lower Upper ReplaceValue Connectivity";
    outputType = PixelType::UInt8;
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    ResolveSeeds(call, image);
    const auto [lower, upper] = PixelsInRange(call, image.format.type);
    call.Set(key::Lower, lower > upper ? 1 : lower).Set(key::Upper, lower > upper ? 0 : upper);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    std::vector<Index> seeds;
    for (const std::vector<std::int64_t> & seed : call[key::Seed])
    {
      seeds.push_back({ seed[0], seed[1], in.dimension == 3 ? seed[2] : 0 });
    }
    return plans::GrowRegions(
      in.Image(), ConnectivityOf(call), RangeOf(call, in), seeds, in.output, ToPixel(1, in.output));
  }
};

struct SignedMaurerDistanceMap : OnLabels
{
  static constexpr auto InsideIsPositive = Key<bool>("inside-is-positive").Default("false");

  SignedMaurerDistanceMap()
    : OnLabels({ "SignedMaurerDistanceMap",
                 "distance",
                 "The distance to the outline of the nonzero pixels, negative inside",
                 Gives::Labels,
                 { key::Squared, key::Background.Help(""), key::UseImageSpacing, InsideIsPositive } },
               Span::WholeImage)
  {
    accelerator.options = "InsideIsPositive SquaredDistance:squared UseImageSpacing BackgroundValue:background";
    outputType = PixelType::Float32;
  }

  void
  ChooseDefaults(Call & /*call*/, const InputImage & input) const override
  {
    DemandRightAngles(input.Image(), command);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot input = operands.front();
    return recipe.Append(call, { IsFloatingPoint(recipe[input].format.type) ? WhereNotZero(recipe, input) : input });
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Spacing spacing = call[key::UseImageSpacing] ? in.Image()->spacing : Spacing{ 1, 1, 1 };
    return plans::SignedDistance(
      in.Image(), in.output, { in.Pixel(call[key::Background]), spacing, call[key::Squared], call[InsideIsPositive] });
  }
};

struct ConnectedComponent : OnLabels
{
  ConnectedComponent()
    : OnLabels({ "ConnectedComponent",
                 "components",
                 "Number the objects of nonzero pixels",
                 Gives::Labels,
                 { key::FullyConnected, key::Background.Help(""), key::Mask.Help("").Optional() } },
               Span::WholeImage)
  {
    accelerator.options = "FullyConnected";
    accelerator.images = "image maskImage";
    accelerator.second = Accelerator::Mask;
    accelerator.itkOptions = "BackgroundValue:background";
    accelerator.getters = "ObjectCount";
    shownMeasures = { { "objects", "ObjectCount" } };
    outputType = PixelType::UInt32;
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    DemandLabels(call, recipe[operands.front()]);
    return CastLabels(recipe, call, recipe.Append(call, operands));
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const auto onCount = [report = in.report](std::uint64_t count) {
      report({ { "ObjectCount", { static_cast<Number>(count) } } });
    };
    return plans::ConnectedComponent(
      in.images, ConnectivityOf(call), ToPixel(call[key::Background], in.output), in.output, onCount);
  }
};

struct RelabelComponent : OnLabels
{
  static constexpr auto SortByObjectSize = Key<bool>("sort-by-object-size").Default("true");

  RelabelComponent()
    : OnLabels({ "RelabelComponent",
                 "relabel",
                 "Number the labels from the largest down",
                 Gives::Labels,
                 { key::MinSize, SortByObjectSize } },
               Span::WholeImage)
  {
    shownMeasures = { { "objects", "NumberOfObjects" } };
    accelerator.options = "MinimumObjectSize:min-size SortByObjectSize";
    accelerator.getters = "NumberOfObjects OriginalNumberOfObjects SizeOfObjectsInPixels SizeOfObjectsInPhysicalUnits";
  }

  /** A signed image can hold more labels than its type has positive values. A wider key::Type may still hold them. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType   own = recipe[operands.front()].format.type;
    const PixelType * type = call.Find(key::Type);
    DemandLabels(call, recipe[operands.front()]);
    const bool widens = type != nullptr && IsSigned(own) && LargestLabel(*type) > LargestLabel(own);
    const Slot input = recipe.Cast(operands.front(),
                                   !widens           ? own
                                   : SizeOf(own) < 4 ? PixelType::Int32
                                                     : PixelType::Int64);
    return CastLabels(recipe, call, recipe.Append(call, { input }));
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const auto onCensus = [report = in.report, spacing = in.Image()->spacing](const Census & census) {
      const std::vector<float> physical = PhysicalSizes(census, spacing);
      report({ { "NumberOfObjects", { static_cast<Number>(census.sizes.size()) } },
               { "OriginalNumberOfObjects", { static_cast<Number>(census.labels) } },
               { "SizeOfObjectsInPixels", { census.sizes.begin(), census.sizes.end() } },
               { "SizeOfObjectsInPhysicalUnits", { physical.begin(), physical.end() } } });
    };
    return plans::RelabelComponent(
      in.Image(), static_cast<std::uint64_t>(call[key::MinSize]), call[SortByObjectSize], in.output, onCensus);
  }
};

struct LabelContour : OnLabels
{
  LabelContour()
    : OnLabels({ "LabelContour",
                 "contour",
                 "Keep the pixels that touch another label",
                 Gives::Selection,
                 { key::FullyConnected, key::Background.Help("") } },
               Span::AllAxes)
  {
    accelerator.options = "FullyConnected BackgroundValue:background";
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    DemandLabels(call, image);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Contour(in.Image(), ConnectivityOf(call), std::nullopt, in.Pixel(call[key::Background]), in.output);
  }
};

struct BinaryContour : OnLabels
{
  BinaryContour()
    : OnLabels({ "BinaryContour",
                 "contour",
                 "",
                 Gives::Selection,
                 { key::FullyConnected, key::Binary, key::Background },
                 key::Binary.name },
               Span::AllAxes)
  {
    accelerator.options = "FullyConnected BackgroundValue:background ForegroundValue:binary";
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return IsFloatingPoint(recipe[operands.front()].format.type) ? AppendOnBytes(recipe, call, operands)
                                                                 : recipe.Append(call, operands);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Contour(
      in.Image(), ConnectivityOf(call), in.Pixel(call[key::Binary]), in.Pixel(call[key::Background]), in.output);
  }
};
} // namespace

Entries
ObjectEntries()
{
  return { new OtsuThreshold,      new ConnectedThreshold, new SignedMaurerDistanceMap,
           new ConnectedComponent, new RelabelComponent,   new LabelContour,
           new BinaryContour };
}
} // namespace cudafilters::catalog::entry
