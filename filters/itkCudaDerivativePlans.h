#ifndef itkCudaDerivativePlans_h
#define itkCudaDerivativePlans_h

#include "cuda/derivative/Derivatives.h"
#include "itkCudaDiffusionPlans.h"
#include "itkCudaLinearPlans.h"

/** Internal. ITK's orders of recursive passes, which rounding to `float` makes binding. Functions throw GpuUnavailable.
 */
namespace cudafilters::internal
{
struct GaussianScale
{
  int    dimension;
  double sigma;
  bool   normalizeAcrossScale;
};

/** One for each axis. */
Plans
DerivativeTerms(const Plan & input, const GaussianScale & scale, int order);

/** One for each entry of the Hessian. */
Plans
SecondDerivativeTerms(const Plan & input, const GaussianScale & scale);

template <typename TImage>
void
DemandTensors()
{
  using Tensors = itk::SymmetricSecondRankTensor<ComponentOf<TImage>, TImage::ImageDimension>;
  if (!std::is_same_v<typename TImage::PixelType, Tensors>)
  {
    throw GpuUnavailable("the GPU takes a Hessian only as a SymmetricSecondRankTensor of the image's dimension");
  }
  DemandReals<TImage>();
}

template <typename TFilter>
ObjectnessRule
ObjectnessRuleOf(const TFilter & filter)
{
  DemandPlaneOrVolume(TFilter::ImageDimension);
  if (filter.GetObjectDimension() >= TFilter::ImageDimension)
  {
    throw GpuUnavailable("the object's dimension must be lower than the image's");
  }
  return { filter.GetAlpha(),        filter.GetBeta(),
           filter.GetGamma(),        static_cast<int>(filter.GetObjectDimension()),
           filter.GetBrightObject(), filter.GetScaleObjectnessMeasure() };
}
} // namespace cudafilters::internal

#endif
