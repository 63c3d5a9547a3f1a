#include "wrapping/catalog/MaskSteps.h"

namespace cudafilters::catalog
{
Slot
OnesWhereNotZero(Recipe & recipe, Slot image)
{
  const PixelType type = recipe[image].format.type;
  const Slot      zero = recipe.Constant(type, 0);
  if (!IsFloatingPoint(type))
  {
    return recipe.Combine(Operation::NotEqual, image, zero);
  }
  const Slot negative = recipe.Combine(Operation::Less, image, zero);
  return recipe.Combine(Operation::Or, negative, recipe.Combine(Operation::Less, zero, image));
}

Slot
WhereNotZero(Recipe & recipe, Slot image)
{
  return recipe[image].format.type == PixelType::UInt8 ? image : OnesWhereNotZero(recipe, image);
}

Slot
WhereEqual(Recipe & recipe, Slot image, Number value)
{
  return recipe.Combine(Operation::Equal, image, recipe.Constant(recipe[image].format.type, value));
}

Slot
Overwrite(Recipe & recipe, Slot image, Slot place, Number value)
{
  return recipe.Append(Call("Mask").Set(key::Outside, value), { image, WhereEqual(recipe, place, 0) });
}

Slot
AppendOnBytes(Recipe & recipe, Call call, const Slots & operands)
{
  const Number foreground = call[key::Binary];
  const Number changedTo = call.Takes(key::Background) ? call[key::Background] : foreground;
  Slots        bytes;
  for (const Slot operand : operands)
  {
    bytes.push_back(WhereEqual(recipe, operand, foreground));
  }
  const Slot result = recipe.Append(call.Set(key::Binary, 1).Offer(key::Background, 0), bytes);
  return Overwrite(recipe, operands.back(), recipe.Combine(Operation::NotEqual, result, bytes.back()), changedTo);
}

Slot
CastLabels(Recipe & recipe, const Call & call, Slot labels)
{
  const PixelType * type = call.Find(key::Type);
  return type != nullptr && LargestLabel(*type) < LargestLabel(recipe[labels].format.type)
           ? recipe.Append(Call("LabelCast").Set(key::Type, *type), { labels })
           : labels;
}

void
DemandLabels(const Call & call, const AnyImage & image)
{
  if (IsFloatingPoint(image.format.type))
  {
    throw std::invalid_argument(std::string(call.GetFilter().command) +
                                " takes labels, which are integers, and the image has " + NameOf(image.format.type) +
                                " pixels; threshold it or cast it to an integer type first");
  }
}

} // namespace cudafilters::catalog
