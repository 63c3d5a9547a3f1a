#ifndef cudafilters_test_Images_h
#define cudafilters_test_Images_h

#include "wrapping/catalog/AnyImage.h"

#include <random>
#include <vector>

namespace cudafilters::test
{
using namespace catalog; // NOLINT(google-build-using-namespace)

/** The same numbers with every standard library, which its distributions do not promise. */
class Random
{
public:
  explicit Random(std::uint64_t seed = 1)
    : m_Engine(seed)
  {}

  std::uint64_t
  Bits()
  {
    return m_Engine();
  }

  /** Both ends included. */
  int
  Between(int low, int high)
  {
    return low + static_cast<int>(Bits() % (high - low + 1));
  }

  double
  Real(double low, double high)
  {
    return low + (high - low) * std::ldexp(static_cast<double>(Bits() >> 11), -53);
  }

  bool
  OneIn(int count)
  {
    return Between(1, count) == 1;
  }

  template <typename T>
  T
  Among(std::initializer_list<T> choices)
  {
    return choices.begin()[Bits() % choices.size()];
  }

private:
  std::mt19937_64 m_Engine;
};

enum class Values : std::uint8_t
{
  Labels,     ///< Patches of 0 to 3, with specks.
  Speckle,    ///< 0 and 1 at random, in any proportion.
  Bytes,      ///< Whole numbers from 0 to 127.
  FullRange,  ///< Any integer; or reals of both signs and very different sizes.
  Infinities, ///< FullRange, with patches of the type's extremes.
  Holes       ///< FullRange, with a few NaNs and infinities if the type has them.
};

/** A depth of zero makes a 2-D image. The pixels are unset. */
AnyImage
NewImage(Format format, const Extent & size);

AnyImage
RandomImage(Format format, const Extent & size, Values values = Values::FullRange, Random random = Random());

/** Sets each pixel to `function(index, channel)`. */
template <typename T, typename TFunction>
AnyImage
ImageOf(const Extent & size, TFunction function, int channels = 1)
{
  AnyImage image = NewImage({ PixelTypeOf<T>(), channels }, size);
  T *      pixel = image.Data<T>();
  ForEachIndex(image.region, [&](const Index & at) {
    for (int channel = 0; channel < channels; ++channel)
    {
      *pixel++ = static_cast<T>(function(at, channel));
    }
  });
  return image;
}

template <typename T>
AnyImage
RowsOf(const std::vector<T> & row, int rows = 1)
{
  return ImageOf<T>({ static_cast<std::int64_t>(row.size()), rows }, [&](const Index & at, int) { return row[at.x]; });
}

template <typename T>
AnyImage
Flat(const Extent & size, T value, int channels = 1)
{
  return ImageOf<T>(size, [value](const Index &, int) { return value; }, channels);
}

template <typename T>
std::vector<T>
PixelsOf(const AnyImage & image)
{
  return { image.Data<T>(), image.Data<T>() + image.GetView().Bytes() / sizeof(T) };
}

/** A copy of a part. */
AnyImage
Cropped(const AnyImage & image, const Region & region);

/** By `static_cast`. */
AnyImage
Converted(const AnyImage & image, PixelType type);

std::vector<PixelType>
BuiltPixelTypes();

/** Whether this build has ITK's classes for a pixel type, and so a reference. */
bool
IsBuilt(PixelType type);
} // namespace cudafilters::test

#endif
