#include "test/support/RandomReliefs.h"

namespace cudafilters::test
{
namespace
{
using Field = std::function<double(const Index &)>;

/** From -1 to 1. */
Field
RandomWaves(Random & random)
{
  const double       most = random.Among({ 0.1, 0.4, 1.0 });
  std::vector<Point> waves(4);
  std::generate(waves.begin(), waves.end(), [&] {
    return Point{ random.Real(-most, most), random.Real(-most, most), random.Real(-most, most) };
  });
  return [waves](const Index & at) {
    double sum = 0;
    for (const Point & wave : waves)
    {
      const Point phases = wave * Convert<double>(at);
      sum += std::sin(phases.x + phases.y + phases.z + 100 * wave.x);
    }
    return sum / static_cast<double>(waves.size());
  };
}

/** The distance to the nearest of a few pixels, which ties in many ways. */
Field
RandomCones(const Extent & size, Random & random)
{
  std::vector<Index> tips(random.Between(1, 12));
  std::generate(tips.begin(), tips.end(), [&] {
    const auto within = [&](std::int64_t length) { return random.Between(0, static_cast<int>(length)); };
    return Index{ within(size.x), within(size.y), within(size.z) };
  });
  return [tips](const Index & at) {
    double nearest = 127;
    for (const Index & tip : tips)
    {
      const Point way = Convert<double>(at - tip) * Point{ 0.325, 0.325, 1 };
      nearest = std::min(nearest, std::sqrt(way.x * way.x + way.y * way.y + way.z * way.z));
    }
    return nearest;
  };
}

/** From 0 to 127, unless the type is real. */
Field
RandomField(PixelType type, const Extent & size, Random & random)
{
  const Field  waves = RandomWaves(random);
  const int    levels = random.Among({ 1, 2, 3, 20, 127 });
  const double noise = random.Among({ 0.0, 0.0, 0.1, 1.0 });
  switch (random.Between(0, IsFloatingPoint(type) ? 6 : 3))
  {
    case 0:
      return [=, &random](const Index &) { return random.Between(0, levels); };
    case 1:
      return [=](const Index & at) { return std::round(levels * (waves(at) + 1) / 2); };
    case 2:
      return [=, axis = random.Between(0, 2), width = random.Between(1, 3)](const Index & at) {
        return static_cast<double>(at[axis] / width % (levels + 1));
      };
    case 3:
      return RandomCones(size, random);
    default:
      const double epsilon = type == PixelType::Float32 ? 0x1p-23 : 0x1p-52;
      const double middle = random.Among({ 0, 0, -1, 1000 });
      const double spread = epsilon * random.Among({ 1.0, 10.0, 100.0, 1e7 }) * std::max(std::abs(middle), 1.0);
      return [=, &random](const Index & at) { return middle + spread * (waves(at) + noise * random.Real(-1, 1)); };
  }
}

template <typename T>
AnyImage
RandomExtremes(const Extent & size, Random & random)
{
  using Limits = std::numeric_limits<T>;
  const T        highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T        lowest = Limits::has_infinity ? static_cast<T>(-highest) : Limits::lowest();
  std::vector<T> values(random.Between(1, 9));
  std::generate(values.begin(), values.end(), [&] {
    const auto minusZero = static_cast<T>(-0.0);
    return random.Among<T>({ lowest,
                             Limits::lowest(),
                             static_cast<T>(-1),
                             minusZero,
                             minusZero,
                             0,
                             0,
                             Limits::denorm_min(),
                             1,
                             Limits::max(),
                             highest });
  });
  return ImageOf<T>(size, [&](const Index &, int) { return values[random.Bits() % values.size()]; });
}

/** Like a marker's own slopes, or nothing if those are infinite. */
double
RandomRise(const AnyImage & marker, Random & random)
{
  const std::vector<double> pixels = PixelsOf<double>(Converted(marker, PixelType::Float64));
  const auto [lowest, highest] = std::minmax_element(pixels.begin(), pixels.end());
  return *highest - *lowest < 1e30 ? (*highest - *lowest) * random.Among({ 0.1, 0.4, 2.0 }) : 0;
}
} // namespace

bool
Floods(FilterName filter)
{
  const Call call(filter);
  return (call.Takes(LimitKey) && !call.Takes(key::Binary)) || call.Takes(key::Height) || call.Takes(key::Lines) ||
         filter == "GrayscaleFillhole" || filter.find("Regional") != FilterName::npos;
}

AnyImage
RandomRelief(PixelType type, const Extent & size, bool mayHaveExtremes, Random random)
{
  return VisitPixelType(type, [&](auto zero) {
    using T = decltype(zero);
    if (mayHaveExtremes && random.OneIn(3))
    {
      return RandomExtremes<T>(size, random);
    }
    const Field field = RandomField(type, size, random);
    return ImageOf<T>(size, [&](const Index & at, int) { return field(at); });
  });
}

AnyImage
MarkersFor(FilterName filter, const AnyImage & image, Random random)
{
  const int           rarity = random.Among({ 3, 50, 50, 300, 3000 });
  const std::uint64_t labels = random.Among<std::uint64_t>({ 3, 256, ~std::uint64_t{} });
  const std::int64_t  blot = random.Among({ 1, 1, 3 });
  const std::uint64_t salt = random.Bits();

  AnyImage markers = image.WithType(PixelType::UInt64);
  markers.format.channels = 1;
  markers = markers.Allocated();
  auto * next = markers.Data<std::uint64_t>();
  ForEachIndex(markers.region, [&](const Index & at) {
    const Index   cell = DivideUp(at - markers.region.begin, { blot, blot, blot });
    std::uint64_t hash = salt + cell.x + (cell.y << 20) + (cell.z << 40);
    for (int round = 0; round < 3; ++round)
    {
      hash = (hash ^ hash >> 31) * 0x9E37'79B9'7F4A'7C15;
    }
    *next++ = (hash >> 40) % rarity == 0 ? hash % labels : 0;
  });
  return Converted(markers, FilterNamed(filter).DescribeOutput(filter, { image }).format.type);
}

AnyImage
LimitFor(FilterName filter, const AnyImage & marker, Random random)
{
  const bool      isBinary = !Floods(filter);
  const int       sign = filter == "ReconstructionByErosion" ? -1 : 1;
  const Extent    size = marker.region.Size();
  const PixelType type = marker.format.type;
  const Values    values = isBinary ? Values::Labels : random.Among({ Values::Bytes, Values::FullRange });
  const bool      isRelief = !isBinary && marker.format.channels == 1 && random.OneIn(2);
  const AnyImage  other = isRelief ? RandomRelief(type, size, true, Random(random.Bits()))
                                   : RandomImage(marker.format, size, values, Random(random.Bits()));
  const double    rise = IsFloatingPoint(type) && random.OneIn(2) ? RandomRise(marker, random) : 0;
  AnyImage        limit = marker.Allocated();
  VisitPixelType(type, [&](auto zero) {
    using T = decltype(zero);
    const auto further = [&](T own, T more) {
      return isBinary   ? more
             : rise > 0 ? static_cast<T>(static_cast<double>(own) + sign * rise)
             : sign < 0 ? std::min(more, own)
                        : std::max(more, own);
    };
    const T * pixels = marker.Data<T>();
    std::transform(pixels, pixels + Volume(size) * marker.format.channels, other.Data<T>(), limit.Data<T>(), further);
  });
  return limit;
}
} // namespace cudafilters::test
