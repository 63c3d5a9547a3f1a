#include "cuda/labels/Labels.h"
#include "wrapping/catalog/HostObjects.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"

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
/** Calls `visit(label, mask)` for each object that has room for a hole: with the bits of its label, and bytes of 0 and
 * 1 for that label within the object's bounding box. What surrounds a hole is connected, at least by corners. */
template <typename TBits, typename TVisit>
void
ForEachShell(const AnyImage & image, TVisit visit)
{
  const View view = image.GetView();
  for (const HostObjects::Object & object : HostObjects(image, true, true).objects)
  {
    const Extent size = object.box.Size();
    if (std::min({ size.x, size.y, image.dimension == 3 ? size.z : size.x }) >= 3)
    {
      const AnyImage mask = AnyImage{ { PixelType::UInt8 }, image.dimension, object.box }.Allocated();
      auto *         isSet = mask.Data<std::uint8_t>();
      ForEachIndex(mask.region, [&](const Index & at) {
        *isSet++ = *reinterpret_cast<TBits *>(view.AddressOf(at)) == object.label;
      });
      visit(static_cast<TBits>(object.label), mask);
    }
  }
}

/** Numbered from one, in the order of their first pixels. */
AnyImage
HolesOf(const Call & call, const AnyImage & mask)
{
  Recipe     recipe({ mask });
  const Slot filled = recipe.Append(
    Call("BinaryFillhole").Set(key::Binary, 1).Set(key::FullyConnected, call[key::FullyConnected]), { 0 });
  recipe.SetResult(recipe.Append(Call("ConnectedComponent").Set(key::FullyConnected, call[key::FullyConnected]),
                                 { recipe.Combine(Operation::NotEqual, filled, 0) }));
  return RunWithItk(recipe, { mask });
}

template <typename TBits>
void
FillHolesOfLabels(const Call & call, const AnyImage & input, const AnyImage & output)
{
  const View                                     view = input.GetView();
  std::unordered_map<std::int64_t, std::int64_t> claims; // By pixel, the first pixel of the hole that filled it.
  ForEachShell<TBits>(input, [&](TBits label, const AnyImage & mask) {
    const AnyImage            holes = HolesOf(call, mask);
    const auto *              next = holes.Data<std::uint32_t>();
    std::vector<std::int64_t> firstPixels;
    ForEachIndex(mask.region, [&](const Index & at) {
      const std::uint32_t hole = *next++;
      const std::int64_t  pixel = reinterpret_cast<TBits *>(view.AddressOf(at)) - input.Data<TBits>();
      if (hole > firstPixels.size())
      {
        firstPixels.push_back(pixel);
      }
      if (hole != 0 && input.Data<TBits>()[pixel] == 0 && claims[pixel] < firstPixels[hole - 1])
      {
        claims[pixel] = firstPixels[hole - 1];
        output.Data<TBits>()[pixel] = label;
      }
    });
  });
}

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
  {}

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
                               call[key::Labels] });
  }

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override
  {
    const HostObjects        found(inputs.front(), call[key::FullyConnected], call[key::Labels]);
    std::vector<std::size_t> bySize(found.objects.size());
    std::iota(bySize.begin(), bySize.end(), 0);
    std::stable_sort(bySize.begin(), bySize.end(), [&](std::size_t a, std::size_t b) {
      return found.objects[a].size > found.objects[b].size;
    });

    const Number                              most = call.Has(key::KeepLargest) ? call[key::KeepLargest] : INFINITY;
    const Number                              least = call[key::MinSize];
    std::unordered_map<std::uint64_t, Number> countOfLabel;
    std::vector<bool>                         stays(bySize.size());
    for (const std::size_t number : bySize)
    {
      stays[number] = ++countOfLabel[found.objects[number].label] <= most && found.objects[number].size >= least;
    }

    CopyOnHost(inputs.front().GetView(), output.GetView());
    const std::size_t pixelBytes = output.format.Bytes();
    for (const HostObjects::Run & run : found.runs)
    {
      if (!stays[run.object])
      {
        std::fill(
          output.pixels.get() + run.begin * pixelBytes, output.pixels.get() + run.end * pixelBytes, std::byte{});
      }
    }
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
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override
  {
    CopyOnHost(inputs.front().GetView(), output.GetView());
    VisitPixelBits(output.format.type,
                   [&](auto zero) { FillHolesOfLabels<decltype(zero)>(call, inputs.front(), output); });
  }
};

/** It consists of other filters' steps, and so has no plan of its own. */
struct Split : Filter
{
  static constexpr auto Height =
    Key<Number>("height", "VALUE", "In the spacing's unit; a neck must be this much narrower than both sides")
      .Default("0.5")
      .Within(Range::NotNegative);

  Split()
    : Filter(
        { "Split", "split", "Number the objects of a mask, and split those that touch", Gives::Labels, { Height } },
        Span::WholeImage)
  {
    takesLabels = true;
  }

  void
  ChooseDefaults(Call & call, const InputImage & input) const override
  {
    input.DemandRightAngles(call);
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
  return { new Islands, new Split, new LabelFillhole };
}
} // namespace cudafilters::catalog::entry
