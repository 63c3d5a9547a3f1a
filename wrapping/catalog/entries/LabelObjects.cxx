#include "cuda/labels/Labels.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"
#include "wrapping/catalog/host/Holes.h"
#include "wrapping/catalog/host/HostObjects.h"

#include <numeric>
#include <unordered_map>

namespace cudafilters::catalog::key
{
constexpr auto KeepLargest = Key<Number>("keep-largest", "N", "Keep only so many objects").Within(Range::PositiveCount);
} // namespace cudafilters::catalog::key

/** What ITK lacks: filters on the whole objects of a mask or a label map. */
namespace cudafilters::catalog::entry
{
namespace
{
/** Numbers, in the order of their first pixels, the plateaus of `cores` and the objects of `whole`. Only the former
 * hang together by their corners: thin objects may touch there, and still are two. */
Slot
NumberSeeds(Recipe & recipe, Slot cores, Slot whole)
{
  constexpr Number none = std::numeric_limits<std::uint32_t>::max();
  const Slot       pieces = recipe.Append(Call("ConnectedComponent"), { recipe.Combine(Operation::Or, cores, whole) });
  const Slot       marker = recipe.Append(Call("Mask").Set(key::Outside, none), { pieces, cores });
  const Slot       firstPieces = recipe.Append(Call("ReconstructionByErosion").Set(key::FullyConnected, true),
                                               { marker, Overwrite(recipe, marker, cores, 0) });
  const Slot       ofCores = recipe.Append(Call("Mask"), { firstPieces, cores });
  const Slot       seeds = recipe.Combine(Operation::Or, ofCores, recipe.Append(Call("Mask"), { pieces, whole }));
  return recipe.Append(Call("RelabelComponent").Set(Key<bool>("sort-by-object-size"), false), { seeds });
}

struct Islands : OnAllLabels
{
  Islands()
    : OnAllLabels({ "Islands",
                    "islands",
                    "Remove small objects, or keep the largest",
                    Gives::Selection,
                    { key::KeepLargest, key::MinSize, key::FullyConnected, key::Labels } },
                  Span::WholeImage)
  {
    shownMeasures = { { "objects", "Kept" }, { "removed objects", "Removed" }, { "removed pixels", "RemovedPixels" } };
  }

  static Measures
  ToMeasures(const IslandCounts & counts)
  {
    return { { "Kept", { static_cast<Number>(counts.kept) } },
             { "Removed", { static_cast<Number>(counts.removed) } },
             { "RemovedPixels", { static_cast<Number>(counts.removedPixels) } } };
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    DemandLabels(call, image);
    if (!call.Has(key::KeepLargest) && call[key::MinSize] == 0)
    {
      recipe.Warn("islands removes nothing without a size or a number of objects to keep");
    }
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Number * largest = call.Find(key::KeepLargest);
    return internal::Islands(in.Image(),
                             ConnectivityOf(call),
                             { static_cast<std::uint64_t>(call[key::MinSize]),
                               largest != nullptr ? static_cast<std::uint64_t>(*largest) : 0,
                               call[key::Labels] },
                             [report = in.report](const IslandCounts & counts) { report(ToMeasures(counts)); });
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    const HostObjects found(
      inputs.front(), call[key::FullyConnected], call[key::Labels] ? Grouping::Labels : Grouping::Nonzero);
    std::vector<std::size_t> bySize(found.objects.size());
    std::iota(bySize.begin(), bySize.end(), 0);
    std::stable_sort(bySize.begin(), bySize.end(), [&](std::size_t a, std::size_t b) {
      return found.objects[a].size > found.objects[b].size;
    });

    const Number                              most = call.Has(key::KeepLargest) ? call[key::KeepLargest] : INFINITY;
    const Number                              least = call[key::MinSize];
    std::unordered_map<std::uint64_t, Number> countOfLabel;
    std::vector<bool>                         stays(bySize.size());
    IslandCounts                              counts{};
    for (const std::size_t number : bySize)
    {
      const HostObjects::Object & object = found.objects[number];
      stays[number] = object.size >= least && (std::isinf(most) || ++countOfLabel[object.label] <= most);
      ++(stays[number] ? counts.kept : counts.removed);
      counts.removedPixels += stays[number] ? 0 : object.size;
    }
    output.measures = ToMeasures(counts);

    CopyOnHost(inputs.front().GetView(), output.GetView());
    found.Paint(output,
                [&](const HostObjects::Run & run) { return stays[run.object] ? std::nullopt : std::optional(0); });
  }
};

struct LabelFillhole : OnAllLabels
{
  LabelFillhole()
    : OnAllLabels({ "LabelFillhole",
                    "fill-holes",
                    "",
                    Gives::Selection,
                    { key::FullyConnected, key::Labels },
                    key::Labels.name,
                    "true" },
                  Span::WholeImage)
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return FillLabelHoles(in.Image(), in.dimension, ConnectivityOf(call));
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    FillHolesOfLabels(inputs.front(), call[key::FullyConnected], output);
  }
};

/** Numbers the regions of a chunk, for the filters that Python runs across chunks. */
struct Regions : OnAllLabels
{
  static constexpr auto WithBackground = Key<bool>("with-background").Default("false");

  Regions()
    : OnAllLabels({ "Regions", "", "", Gives::Labels, { key::FullyConnected, key::Labels, WithBackground } },
                  Span::WholeImage)
  {
    outputType = PixelType::UInt32;
  }

  static Grouping
  GroupingOf(const Call & call)
  {
    return call[WithBackground] ? Grouping::AllValues : call[key::Labels] ? Grouping::Labels : Grouping::Nonzero;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return Components(in.Image(), ConnectivityOf(call), in.output, {}, [](std::uint64_t) {}, GroupingOf(call));
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    const HostObjects found(inputs.front(), call[key::FullyConnected], GroupingOf(call));
    CheckObjectCount(found.objects.size(), output.format.type);
    std::fill_n(output.pixels.get(), output.GetView().Bytes(), std::byte{});
    found.Paint(output, [](const HostObjects::Run & run) { return run.object + 1; });
  }
};

struct Split : Composite
{
  static constexpr auto Height =
    Key<Number>("height", "VALUE", "In the spacing's unit; a neck must be this much narrower than both sides")
      .Default("0.5")
      .Within(Range::NotNegative);

  Split()
    : Composite(
        { "Split", "split", "Number the objects of a mask, and split those that touch", Gives::Labels, { Height } },
        Span::WholeImage)
  {
    takesLabels = true;
    shownMeasures = { { "objects", "NumberOfObjects" } };
  }

  void
  ChooseDefaults(Call & /*call*/, const InputImage & input) const override
  {
    DemandRightAngles(input.Image(), command);
  }

  /** The outline lies at a depth of zero. So a levelled peak above that lies inside one object, and any other covers
   * whole objects. An object without a peak inside is its own seed. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot mask = OnesWhereNotZero(recipe, operands.front());
    const Slot depth =
      recipe.Append(Call("SignedMaurerDistanceMap").Set(Key<bool>("inside-is-positive"), true), { mask });
    const Slot levelled = recipe.Add(Call("HMaxima").Set(key::Height, call[Height]), { depth });
    const Slot peaks = recipe.Append(Call("RegionalMaxima").Set(key::FullyConnected, true), { levelled });
    const Slot zero = recipe.Constant(PixelType::Float32, 0);
    const Slot cores = recipe.Combine(
      Operation::And, recipe.Combine(Operation::And, peaks, mask), recipe.Combine(Operation::Less, zero, levelled));
    const Slot seeded = recipe.Append(Call("BinaryReconstructionByDilation").Set(key::Binary, 1), { cores, mask });
    const Slot seeds = NumberSeeds(recipe, cores, recipe.Combine(Operation::Xor, mask, seeded));
    const Slot relief = recipe.Combine(Operation::Subtract, zero, depth);
    const Slot basins =
      recipe.Append(Call("MorphologicalWatershedFromMarkers").Set(key::Lines, false), { relief, seeds });
    return CastLabels(recipe, call, recipe.Append(Call("Mask"), { basins, mask }));
  }
};
} // namespace

Entries
LabelObjectEntries()
{
  return { new Islands, new Split, new LabelFillhole, new Regions };
}
} // namespace cudafilters::catalog::entry
