#include "wrapping/catalog/AnyImage.h"

#include <cmath>

namespace cudafilters::catalog
{
AnyImage
AnyImage::Allocated() const
{
  AnyImage image = *this;
  image.pixels = Block(new std::byte[GetView().Bytes()], std::default_delete<std::byte[]>());
  return image;
}

AnyImage
AnyImage::Channel(int channel) const
{
  AnyImage plane = AnyImage{ { format.type }, dimension, region, spacing, nullptr, placement }.Allocated();
  CopyOnHost(GetView().Channel(channel), plane.GetView());
  return plane;
}

std::string
NameOf(PixelType type)
{
  return (IsFloatingPoint(type) ? "float" : IsSigned(type) ? "int" : "uint") + std::to_string(8 * SizeOf(type));
}

std::optional<PixelType>
PixelTypeNamed(const std::string & name)
{
  const auto * type =
    std::find_if(AllPixelTypes.begin(), AllPixelTypes.end(), [&](PixelType each) { return NameOf(each) == name; });
  return type != AllPixelTypes.end() ? std::optional(*type) : std::nullopt;
}

std::int64_t
CountDifferences(const AnyImage & a, const AnyImage & b)
{
  const std::int64_t pixels = Volume(a.region.Size());
  if (a.format.type != b.format.type || a.format.channels != b.format.channels || !(a.region == b.region))
  {
    return std::max(pixels, Volume(b.region.Size()));
  }

  return VisitPixelType(a.format.type, [&](auto zero) {
    using T = decltype(zero);
    const auto same = [](T first, T second) { return first == second || (std::isnan(first) && std::isnan(second)); };
    const std::int64_t channels = a.format.channels;
    std::int64_t       count = 0;
    for (std::int64_t i = 0; i < pixels * channels; i += channels)
    {
      count += std::equal(a.Data<T>() + i, a.Data<T>() + i + channels, b.Data<T>() + i, same) ? 0 : 1;
    }
    return count;
  });
}
} // namespace cudafilters::catalog
