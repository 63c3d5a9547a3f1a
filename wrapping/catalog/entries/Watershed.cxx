#include "plans/itkCudaFloodPlans.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::key
{
constexpr auto Valued = Key<bool>("valued", "", "Keep their values, and give the rest the type's other extreme")
                          .Default("false")
                          .NotSampled();
constexpr auto Markers =
  Key<AnyImage>("markers", "IMAGE", "On the input's grid; flood from these labels instead of the minima");
constexpr auto Level = Key<Number>("level", "VALUE", "Minima no deeper than this get no basin of their own")
                         .Default("0")
                         .Within(Range::NotNegative)
                         .AsPixel();
constexpr auto FlatIsMaxima = Key<bool>("flat-is-maxima").Default("true");
constexpr auto FlatIsMinima = Key<bool>("flat-is-minima").Default("true");
} // namespace cudafilters::catalog::key

/** The watershed, and the extrema that it floods from. */
namespace cudafilters::catalog::entry
{
namespace
{
struct MarkedExtrema : Flooding
{
  MarkedExtrema(Extremum extremum, const Description & description, std::string_view options)
    : Flooding(description)
    , extremum(extremum)
  {
    makesMask = true;
    outputType = PixelType::UInt8;
    accelerator.options = options;
    accelerator.output = PixelType::UInt32;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const bool isFlatAnExtremum = call[extremum == Extremum::Maximum ? key::FlatIsMaxima : key::FlatIsMinima];
    return plans::MarkExtrema(
      in.Image(), extremum, ConnectivityOf(call), { in.output, ToPixel(1, in.output), {}, isFlatAnExtremum });
  }

  Extremum extremum;
};

struct ValuedExtrema : Flooding
{
  ValuedExtrema(std::string_view name, std::string_view command)
    : Flooding({ name, command, "", Gives::Selection, { key::Valued }, key::Valued.name, "true" })
  {
    accelerator.options = "FullyConnected";
    accelerator.getters = "Flat";
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const bool       findsMaxima = command == "regional-maxima";
    const PixelValue elsewhere = NeutralValue(findsMaxima ? Morphology::Dilate : Morphology::Erode, in.Type());
    const auto onFlat = [report = in.report](bool isFlat) { report({ { "Flat", { static_cast<Number>(isFlat) } } }); };
    return plans::KeepExtrema(
      in.Image(), findsMaxima ? Extremum::Maximum : Extremum::Minimum, ConnectivityOf(call), elsewhere, onFlat);
  }
};

struct MorphologicalWatershed : Flooding
{
  MorphologicalWatershed()
    : Flooding({ "MorphologicalWatershed",
                 "watershed",
                 "Number the basins that fill from the minima, or from markers",
                 Gives::Labels,
                 { key::Level, key::Lines } })
  {
    accelerator.options = "Level MarkWatershedLine:lines FullyConnected";
    outputType = PixelType::UInt32;
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return CastLabels(recipe, call, recipe.Append(call, operands));
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::WatershedFromMinima(
      in.Image(), in.AsDouble(call[key::Level]), in.dimension, ConnectivityOf(call), call[key::Lines], in.output);
  }
};

struct WithMarkers : Flooding
{
  WithMarkers(Description description, PixelType labels)
    : Flooding(std::move(description))
  {
    outputType = labels;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Watershed(in.Image(), in.images.back(), ConnectivityOf(call), call[key::Lines]);
  }
};

/** The result has the markers' type. Only their equality matters, so two classes serve all types. */
struct WatershedFromMarkers : WithMarkers
{
  WatershedFromMarkers()
    : WithMarkers({ "MorphologicalWatershedFromMarkers",
                    "watershed",
                    "",
                    Gives::Labels,
                    { key::Markers, key::Lines },
                    key::Markers.name },
                  PixelType::UInt32)
  {
    accelerator.options = "MarkWatershedLine:lines FullyConnected";
    accelerator.images = "image markerImage";
    accelerator.second = Accelerator::Labels;
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType type = recipe[operands.at(1)].format.type;
    if (IsFloatingPoint(type))
    {
      call.Refuse(key::Markers,
                  "markers are labels, which are integers, and these are " + NameOf(type) + "; cast them first");
    }
    recipe.DemandSameGrid(call, key::Markers, operands);
    const bool isWide = SizeOf(type) == sizeof(std::uint64_t);
    const Slot markers = recipe.Cast(operands.back(), isWide ? PixelType::UInt64 : PixelType::UInt32);
    const Call flood = isWide ? Call("WatershedFromWideMarkers")
                                  .Set(key::FullyConnected, call[key::FullyConnected])
                                  .Set(key::Lines, call[key::Lines])
                              : call;
    return CastLabels(recipe, call, recipe.Cast(recipe.Append(flood, { operands.front(), markers }), type));
  }
};

} // namespace

Entries
WatershedEntries()
{
  return { new MarkedExtrema(Extremum::Maximum,
                             { "RegionalMaxima",
                               "regional-maxima",
                               "1 on the plateaus that have no higher neighbour",
                               Gives::Labels,
                               { key::FlatIsMaxima } },
                             "BackgroundValue ForegroundValue FullyConnected FlatIsMaxima"),
           new ValuedExtrema("ValuedRegionalMaxima", "regional-maxima"),
           new MarkedExtrema(Extremum::Minimum,
                             { "RegionalMinima",
                               "regional-minima",
                               "1 on the plateaus that have no lower neighbour",
                               Gives::Labels,
                               { key::FlatIsMinima } },
                             "BackgroundValue ForegroundValue FullyConnected FlatIsMinima"),
           new ValuedExtrema("ValuedRegionalMinima", "regional-minima"),
           new MorphologicalWatershed,
           new WatershedFromMarkers,
           new WithMarkers({ "WatershedFromWideMarkers", "", "", Gives::Labels, { key::Markers, key::Lines } },
                           PixelType::UInt64) };
}
} // namespace cudafilters::catalog::entry
