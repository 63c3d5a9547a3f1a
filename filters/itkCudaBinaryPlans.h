#ifndef itkCudaBinaryPlans_h
#define itkCudaBinaryPlans_h

#include "cuda/morphology/Morphology.h"
#include "itkCudaImageViews.h"

/** Internal. What the binary morphology filters share. */
namespace cudafilters::internal
{
template <typename TPixel>
BinaryValues
ToBinaryValues(const TPixel & foreground, const TPixel & background, bool boundaryIsForeground)
{
  if constexpr (std::is_floating_point_v<TPixel>)
  {
    if (std::isnan(foreground))
    {
      throw GpuUnavailable("the foreground value is NaN");
    }
  }
  return { ToPixelValue(foreground), ToPixelValue(background), boundaryIsForeground };
}

template <typename TPixel>
Plan
BinaryDilation(const Plan &    input,
               const Element & element,
               const TPixel &  foreground,
               const TPixel &  background = itk::NumericTraits<TPixel>::NonpositiveMin(),
               bool            boundaryIsForeground = false)
{
  return BinaryMorphology(
    input, input, Morphology::Dilate, element, ToBinaryValues(foreground, background, boundaryIsForeground));
}

/** ITK tells the eroded pixels by their value, so equal labels erode nothing. */
template <typename TPixel>
Plan
BinaryErosion(const Plan &    input,
              const Element & element,
              const TPixel &  foreground,
              const TPixel &  background,
              bool            boundaryIsForeground = true)
{
  if (foreground == background)
  {
    return input;
  }
  return BinaryMorphology(
    input, input, Morphology::Erode, element, ToBinaryValues(foreground, background, boundaryIsForeground));
}
} // namespace cudafilters::internal

#endif
