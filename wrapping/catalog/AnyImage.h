#ifndef cudafilters_AnyImage_h
#define cudafilters_AnyImage_h

#include "cuda/runtime/BlockPool.h"
#include "cuda/runtime/View.h"

#include <string>

/** Internal. The filters on images whose type is known only at run time. */
namespace cudafilters::catalog
{
using namespace internal; // NOLINT(google-build-using-namespace)

/** A 2-D or 3-D image with interleaved channels. Copies share the pixels. */
struct AnyImage
{
  Format  format;
  int     dimension = 2;
  Region  region;
  Spacing spacing{ 1, 1, 1 };
  Block   pixels{};

  View
  GetView() const
  {
    return View::Interleaved(pixels.get(), format, region);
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

/** Such as "uint8" or "float32". */
std::string
NameOf(PixelType type);

/** The pixels that differ in any channel; all of them if the images differ in format or region.
 * Zeros of either sign are equal, and so are all NaNs. */
std::int64_t
CountDifferences(const AnyImage & a, const AnyImage & b);
} // namespace cudafilters::catalog

#endif
