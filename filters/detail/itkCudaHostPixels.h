#ifndef itkCudaHostPixels_h
#define itkCudaHostPixels_h

#include "cuda/core/View.h"

#include <string_view>
#include <utility>

/** Internal. Questions about pixels in host memory, whose rows must be contiguous. Each reads them once, on all cores.
 * A view without data stands for pixels that are not known yet, and gets the answer for the worst of them. */
namespace cudafilters::internal
{
struct SpecialValues
{
  bool hasNan = false;
  bool hasInfinity = false;
  bool hasZerosOfBothSigns = false;
  bool hasNegativeZero = false;
};

/** Does not read integers. */
SpecialValues
FindSpecialValues(const View & image);

/** The lowest and the highest finite value. If there is none, the first is greater than the second. */
std::pair<long double, long double>
FindRange(const View & image);

/** The largest power of two of which every finite value is a multiple. */
double
FindQuantum(const View & image);

/** Whether `double` holds every sum and difference of sums of these pixels, so that the order of adding cannot matter.
 */
bool
AreSumsExact(const View & image);

// These say why ITK's pixels might differ from ours for a whole image, and are empty if they cannot.

/** For a filter that picks among pixels. */
std::string_view
FindUnorderedValues(const View & image);

/** For one whose sums depend on ITK's number of threads. */
inline std::string_view
FindRoundingSums(const View & image)
{
  return AreSumsExact(image) ? "" : "its sums round";
}

/** For a histogram or a range, which a NaN upsets. */
inline std::string_view
FindNan(const View & image)
{
  return FindSpecialValues(image).hasNan ? "the image has a NaN" : "";
}

/** For one that casts real pixels to unsigned labels. */
inline std::string_view
FindUndefinedLabels(const View & image)
{
  if (!IsFloatingPoint(image.format.type))
  {
    return "";
  }
  const SpecialValues special = FindSpecialValues(image);
  const auto [lowest, highest] = FindRange(image);
  return special.hasNan || special.hasInfinity || lowest <= -1 || highest >= 0x1p63L ? "a pixel is no label" : "";
}

/** For a filter that may overshoot, and whose result the compiler casts to `output`. */
inline std::string_view
FindOvershoot(const View & image, PixelType output)
{
  return output == PixelType::UInt32 && FindRange(image).second >= 0x1p31L ? "a result may exceed uint32" : "";
}
} // namespace cudafilters::internal

#endif
