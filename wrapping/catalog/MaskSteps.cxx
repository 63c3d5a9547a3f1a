#include "wrapping/catalog/MaskSteps.h"

#include <cmath>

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

void
CheckCount(const Call & call, const Key<Number> & key, int least)
{
  const Number * count = call.Find(key);
  if (count != nullptr && (*count < least || *count >= 0x1p63 || *count != std::round(*count)))
  {
    call.Refuse(key, "expected a whole number, " + std::to_string(least) + " or more");
  }
}

void
CheckNotNegative(const Call & call, const Key<Number> & key)
{
  if (!(call[key] >= 0))
  {
    call.Refuse(key, "expected zero or more");
  }
}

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
} // namespace cudafilters::catalog
