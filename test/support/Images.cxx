#include "test/support/Images.h"

#include "wrapping/catalog/cpu/ItkClasses.h"

namespace cudafilters::test
{
namespace
{
template <typename T>
T
RandomValue(Values values, std::int64_t patch, Random & random)
{
  using Limits = std::numeric_limits<T>;
  const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T lowest = Limits::has_infinity ? static_cast<T>(-highest) : Limits::lowest();

  if (values == Values::Labels)
  {
    return static_cast<T>(random.OneIn(40) ? random.Between(0, 3) : std::max<std::int64_t>(1, patch) % 4);
  }
  if (values == Values::Bytes)
  {
    return static_cast<T>(random.Between(0, 127));
  }
  if (values == Values::Infinities && patch < 2)
  {
    return patch == 0 ? lowest : highest;
  }
  if (values == Values::Holes && Limits::has_infinity && random.OneIn(500))
  {
    return random.Among({ Limits::quiet_NaN(), highest, lowest });
  }
  if constexpr (std::is_integral_v<T>)
  {
    return static_cast<T>(random.Bits());
  }
  else
  {
    return static_cast<T>(std::ldexp(random.Real(-1, 1), patch == 0 ? random.Between(-30, 30) : 8));
  }
}
} // namespace

AnyImage
NewImage(Format format, const Extent & size)
{
  return AnyImage{ format, size.z == 0 ? 2 : 3, { {}, Max(size, { 1, 1, 1 }) } }.Allocated();
}

AnyImage
RandomImage(Format format, const Extent & size, Values values, Random random)
{
  const std::int64_t shift = random.Between(0, 100);
  return VisitPixelType(format.type, [&](auto zero) {
    const auto value = [&](const Index & at, int) {
      if (values == Values::Speckle)
      {
        return static_cast<decltype(zero)>(random.Between(3, 96) < shift);
      }
      return RandomValue<decltype(zero)>(values, (shift + at.x / 17 + at.y / 11 * 2 + at.z / 7 * 3) % 5, random);
    };
    return ImageOf<decltype(zero)>(size, value, format.channels);
  });
}

AnyImage
Cropped(const AnyImage & image, const Region & region)
{
  AnyImage part =
    AnyImage{ image.format, image.dimension, region.CroppedTo(image.region), image.spacing, nullptr, image.placement }
      .Allocated();
  CopyOnHost(image.GetView(), part.GetView());
  return part;
}

AnyImage
Converted(const AnyImage & image, PixelType type)
{
  AnyImage converted =
    AnyImage{ { type, image.format.channels }, image.dimension, image.region, image.spacing, nullptr, image.placement }
      .Allocated();
  const std::int64_t count = Volume(image.region.Size()) * image.format.channels;
  VisitPixelType(image.format.type, [&](auto from) {
    VisitPixelType(type,
                   [&](auto to) { std::copy_n(image.Data<decltype(from)>(), count, converted.Data<decltype(to)>()); });
  });
  return converted;
}

bool
IsBuilt(PixelType type)
{
  return !ItkClassesFor(type, 2).empty();
}

std::vector<PixelType>
BuiltPixelTypes()
{
  std::vector<PixelType> types;
  std::copy_if(AllPixelTypes.begin(), AllPixelTypes.end(), std::back_inserter(types), IsBuilt);
  return types;
}
} // namespace cudafilters::test
