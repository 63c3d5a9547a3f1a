#ifndef itkCudaObjectness_h
#define itkCudaObjectness_h

#include "detail/itkCudaImageViews.h"
#include "plans/itkCudaDerivativePlans.h"

/** Internal. What the filters of Hessians and objectness share. */
namespace cudafilters::internal
{
template <typename TImage>
void
DemandTensors()
{
  using Tensors = itk::SymmetricSecondRankTensor<ComponentOf<TImage>, TImage::ImageDimension>;
  if (!std::is_same_v<typename TImage::PixelType, Tensors>)
  {
    throw GpuUnavailable("the GPU takes a Hessian only as a SymmetricSecondRankTensor of the image's dimension");
  }
}

template <typename TFilter>
ObjectnessRule
ObjectnessRuleOf(const TFilter & filter)
{
  return { filter.GetAlpha(),        filter.GetBeta(),
           filter.GetGamma(),        static_cast<int>(filter.GetObjectDimension()),
           filter.GetBrightObject(), filter.GetScaleObjectnessMeasure() };
}
} // namespace cudafilters::internal

#endif
