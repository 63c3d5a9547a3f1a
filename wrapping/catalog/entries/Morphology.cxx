#include "wrapping/catalog/entries/Morphology.h"

namespace cudafilters::catalog::entry
{
namespace
{
/** Signed, and wider than the type unless that has 64 bits. */
PixelType
RoomFor(PixelType type)
{
  return SizeOf(type) < 4 ? PixelType::Int32 : CommonType(type, PixelType::Int64);
}
} // namespace

Slot
AppendDifference(Recipe & recipe, const Call & call, Slot input)
{
  const PixelType type = recipe[input].format.type;
  const bool      hasOwnElement = !call.ArgumentOf(key::Kernel).spelling.empty();
  if (hasOwnElement) // It may be lopsided, and the difference negative.
  {
    return AppendSaturating(recipe, call, input, RoomFor(type));
  }
  const Slot difference = recipe.Append(call, { input });
  if (IsFloatingPoint(type) || !IsSigned(type))
  {
    return difference;
  }
  const PixelType bits = VisitPixelBits(type, [](auto zero) { return PixelTypeOf<decltype(zero)>(); });
  return recipe.Saturate(recipe.Cast(difference, bits), type);
}

Slot
AppendWithHeights(Recipe & recipe, Call call, Slot input, bool dilates)
{
  const PixelType type = recipe[input].format.type;
  if (call.Find(key::Boundary) == nullptr && !IsFloatingPoint(type))
  {
    const auto [lowest, highest] = PixelsInRange(Call("Clamp"), type);
    call.Set(key::Boundary, { Border::Kind::Constant, dilates ? lowest : highest });
  }
  return AppendSaturating(recipe, call, input, RoomFor(type));
}
} // namespace cudafilters::catalog::entry
