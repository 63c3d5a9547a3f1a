#ifndef cudafilters_AnyImage_h
#define cudafilters_AnyImage_h

#include "cuda/core/View.h"
#include "cuda/runtime/BlockPool.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

/** Internal. The filters on images whose type is known only at run time. */
namespace cudafilters::catalog
{
using namespace internal; // NOLINT(google-build-using-namespace)

/** A 2-D or 3-D image with interleaved channels. Copies share the pixels. */
struct AnyImage
{
  Format    format;
  int       dimension = 2;
  Region    region;
  Spacing   spacing{ 1, 1, 1 };
  Block     pixels{};
  Placement placement{};

  Grid
  GetGrid() const
  {
    return { region, spacing, placement };
  }

  View
  GetView() const
  {
    return View::Interleaved(pixels.get(), format, region);
  }

  /** Whether this image lies on the other's grid, and within its region. */
  bool
  IsPartOf(const AnyImage & other) const
  {
    return region.CroppedTo(other.region) == region && spacing == other.spacing && placement == other.placement;
  }

  AnyImage
  WithoutPixels() const
  {
    return WithType(format.type);
  }

  /** Without pixels. */
  AnyImage
  WithType(PixelType type) const
  {
    return { { type, format.channels }, dimension, region, spacing, nullptr, placement };
  }

  /** The same description with new, unset pixels in ordinary memory. */
  AnyImage
  Allocated() const;

  /** A copy of one channel. */
  AnyImage
  Channel(int channel) const;

  template <typename T>
  T *
  Data() const
  {
    return reinterpret_cast<T *>(pixels.get());
  }
};

using Images = std::vector<AnyImage>;

/** From the narrowest to the widest. */
constexpr std::array AllPixelTypes{ PixelType::UInt8,   PixelType::Int8,   PixelType::UInt16, PixelType::Int16,
                                    PixelType::UInt32,  PixelType::Int32,  PixelType::UInt64, PixelType::Int64,
                                    PixelType::Float32, PixelType::Float64 };

std::optional<PixelType>
PixelTypeNamed(const std::string & name);

/** Such as "uint8" or "float32". */
std::string
NameOf(PixelType type);

/** The pixels that differ in any channel; all of them if the images differ in format or region.
 * Zeros of either sign are equal, and so are all NaNs. */
std::int64_t
CountDifferences(const AnyImage & a, const AnyImage & b);
} // namespace cudafilters::catalog

#endif
