#ifndef itkCudaGradientMagnitudeImageFilter_h
#define itkCudaGradientMagnitudeImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkGradientMagnitudeImageFilter.h"
#include "plans/itkCudaDerivativePlans.h"

namespace itk
{
/** \class CudaGradientMagnitudeImageFilter
 * \brief Computes GradientMagnitudeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaGradientMagnitudeImageFilter
  : public CudaAcceleratedFilter<GradientMagnitudeImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaGradientMagnitudeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::GradientMagnitude(inputs.front(),
                                        TInputImage::ImageDimension,
                                        this->GetUseImageSpacing(),
                                        CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
