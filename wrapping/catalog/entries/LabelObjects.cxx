// The entries of Labels.h that work on whole objects. On the CPU, ITK's filters take one label at a time.
#include "cuda/labels/Labels.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/entries/Labels.h"

#include <unordered_map>

namespace cudafilters::catalog::entry
{
namespace
{
/** Calls `visit(label, mask)` with the bits of each label, and bytes of 0 and 1 within its bounding box. */
template <typename TBits, typename TVisit>
void
ForEachLabel(const AnyImage & image, TVisit visit)
{
  std::unordered_map<TBits, Region> boxes;
  const TBits *                     pixel = image.Data<TBits>();
  ForEachIndex(image.region, [&](const Index & at) {
    if (const TBits label = *pixel++; label != 0)
    {
      Region & box = boxes[label];
      box = box.JoinedWith({ at, at + Extent{ 1, 1, 1 } });
    }
  });

  const View view = image.GetView();
  for (const std::pair<const TBits, Region> & box : boxes)
  {
    const AnyImage mask = AnyImage{ { PixelType::UInt8 }, image.dimension, box.second }.Allocated();
    auto *         isSet = mask.Data<std::uint8_t>();
    ForEachIndex(mask.region,
                 [&](const Index & at) { *isSet++ = *reinterpret_cast<TBits *>(view.AddressOf(at)) == box.first; });
    visit(box.first, mask);
  }
}

Call
ComponentsFor(const Call & call)
{
  return Call("ConnectedComponent").Set(key::FullyConnected, call[key::FullyConnected]);
}

/** Sets the pixels of `output` to zero on the objects of `mask` that the call leaves out. */
template <typename TBits>
void
EraseIslands(const Call & call, const AnyImage & mask, const View & output)
{
  Recipe     recipe({ mask });
  const Slot objects = recipe.Append(ComponentsFor(call), { 0 });
  recipe.SetResult(recipe.Append(Call("RelabelComponent").Set(key::MinSize, call[key::MinSize]), { objects }));
  const AnyImage ranks = RunWithItk(recipe, { mask });

  const Number * largest = call.Find(key::KeepLargest);
  const auto     last = largest != nullptr ? static_cast<std::uint64_t>(*largest) : ~std::uint64_t{};
  std::size_t    pixel = 0;
  ForEachIndex(mask.region, [&](const Index & at) {
    if (const std::uint32_t rank = ranks.Data<std::uint32_t>()[pixel];
        mask.Data<std::uint8_t>()[pixel] != 0 && (rank == 0 || rank > last))
    {
      *reinterpret_cast<TBits *>(output.AddressOf(at)) = 0;
    }
    ++pixel;
  });
}

/** Numbered from one, in the order of their first pixels. */
AnyImage
HolesOf(const Call & call, const AnyImage & mask)
{
  Recipe     recipe({ mask });
  const Slot filled = recipe.Append(
    Call("BinaryFillhole").Set(key::Binary, 1).Set(key::FullyConnected, call[key::FullyConnected]), { 0 });
  recipe.SetResult(recipe.Append(ComponentsFor(call), { recipe.Combine(Operation::NotEqual, filled, 0) }));
  return RunWithItk(recipe, { mask });
}

template <typename TBits>
void
FillHolesOfLabels(const Call & call, const AnyImage & input, const AnyImage & output)
{
  const View                                     view = input.GetView();
  std::unordered_map<std::int64_t, std::int64_t> claims; // By pixel, the first pixel of the hole that filled it.
  ForEachLabel<TBits>(input, [&](TBits label, const AnyImage & mask) {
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
} // namespace

void
Islands::Check(const Call & call) const
{
  CheckCount(call, key::KeepLargest, 1);
  CheckCount(call, key::MinSize, 0);
}

void
Islands::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  DemandLabels(call, image);
  if (call.Find(key::KeepLargest) == nullptr && call[key::MinSize] == 0)
  {
    recipe.Warn("islands removes nothing without a size or a number of objects to keep");
  }
}

Plan
Islands::MakePlan(const Call & call, const Plans & inputs) const
{
  const Number * largest = call.Find(key::KeepLargest);
  return internal::Islands(inputs.front(),
                           ToConnectivity(call[key::FullyConnected]),
                           { static_cast<std::uint64_t>(call[key::MinSize]),
                             largest != nullptr ? static_cast<std::uint64_t>(*largest) : 0,
                             call[key::Labels] });
}

void
Islands::Compute(const Call & call, const Images & inputs, const AnyImage & output) const
{
  const AnyImage & input = inputs.front();
  CopyOnHost(input.GetView(), output.GetView());
  VisitPixelBits(input.format.type, [&](auto zero) {
    using Bits = decltype(zero);
    if (call[key::Labels])
    {
      ForEachLabel<Bits>(input, [&](Bits, const AnyImage & mask) { EraseIslands<Bits>(call, mask, output.GetView()); });
      return;
    }
    const AnyImage mask = input.WithType(PixelType::UInt8).Allocated();
    std::transform(input.Data<Bits>(),
                   input.Data<Bits>() + Volume(input.region.Size()),
                   mask.Data<std::uint8_t>(),
                   [](Bits pixel) { return pixel != 0; });
    EraseIslands<Bits>(call, mask, output.GetView());
  });
}

void
LabelFillhole::Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const
{
  DemandLabels(call, image);
  call.Set(Dimension, image.dimension);
}

Plan
LabelFillhole::MakePlan(const Call & call, const Plans & inputs) const
{
  return FillLabelHoles(inputs.front(), call[Dimension], ToConnectivity(call[key::FullyConnected]));
}

void
LabelFillhole::Compute(const Call & call, const Images & inputs, const AnyImage & output) const
{
  CopyOnHost(inputs.front().GetView(), output.GetView());
  VisitPixelBits(output.format.type,
                 [&](auto zero) { FillHolesOfLabels<decltype(zero)>(call, inputs.front(), output); });
}

void
Split::Check(const Call & call) const
{
  CheckNotNegative(call, Height);
}

Slot
Split::AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const Slot mask = WhereNotZero(recipe, operands.front());
  const Slot depth =
    recipe.Append(Call("SignedMaurerDistanceMap").Set(Key<bool>("inside-is-positive"), true), { mask });
  const Slot levelled = recipe.Add(Call("HMaxima").Set(key::Height, call[Height]), { depth });
  const Slot peaks = recipe.Append(Call("RegionalMaxima").Set(key::FullyConnected, true), { levelled });
  const Slot seeds = recipe.Append(Call("ConnectedComponent").Set(key::FullyConnected, true), { peaks, mask });
  const Slot relief = recipe.Combine(Operation::Subtract, recipe.Constant(PixelType::Float32, 0), depth);
  const Slot basins =
    recipe.Append(Call("MorphologicalWatershedFromMarkers").Set(key::Lines, false), { relief, seeds });
  return CastLabels(recipe, call, recipe.Append(Call("Mask"), { basins, mask }));
}

Plan
LabelCast::MakePlan(const Call & call, const Plans & inputs) const
{
  return internal::CastLabels(inputs.front(), call[key::Type]);
}

void
LabelCast::Compute(const Call & call, const Images & inputs, const AnyImage & output) const
{
  const AnyImage & input = inputs.front();
  VisitPixelBits(input.format.type, [&](auto zero) {
    const auto * labels = input.Data<decltype(zero)>();
    CheckObjectCount(*std::max_element(labels, labels + Volume(input.region.Size())), output.format.type);
  });
  Cast::Compute(call, inputs, output);
}
} // namespace cudafilters::catalog::entry
