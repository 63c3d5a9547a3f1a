#ifndef itkCudaPointwisePlans_h
#define itkCudaPointwisePlans_h

#include "cuda/core/Errors.h"
#include "cuda/pixel/Copy.h"
#include "cuda/pixel/Rescale.h"

namespace cudafilters::internal::plans
{
using internal::Clamp;

/** `inside` and `outside` are of the output's type. */
inline Plan
BinaryThreshold(const Plan & input, const Interval & range, PixelValue inside, PixelValue outside, PixelType output)
{
  if (range.IsEmpty(input->format.type))
  {
    throw GpuUnavailable("the lower threshold is greater than the upper one");
  }
  return Threshold(input, range, output, inside, outside);
}

/** The range is of the output's type. */
inline Plan
RescaleIntensity(const Plan &                           input,
                 const Interval &                       range,
                 PixelType                              output,
                 std::function<void(const Rescaling &)> onRescaling)
{
  if (range.IsEmpty(output))
  {
    throw GpuUnavailable("the output's minimum is greater than its maximum");
  }
  return Rescale(input, range, output, std::move(onRescaling));
}

/** `masking` is of the mask's type, and `outside` of the output's. */
inline Plan
Mask(const Plan & input, const Plan & mask, PixelValue masking, PixelValue outside, PixelType output)
{
  if (!(input->domain.CroppedTo(mask->domain) == input->domain))
  {
    throw GpuUnavailable("the mask does not cover the image");
  }
  return internal::Mask(Cast(input, output), mask, masking, outside);
}
} // namespace cudafilters::internal::plans

#endif
