#ifndef itkCudaGradientMagnitudeRecursiveGaussianImageFilter_h
#define itkCudaGradientMagnitudeRecursiveGaussianImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "plans/itkCudaDerivativePlans.h"

namespace itk
{
/** \class CudaGradientMagnitudeRecursiveGaussianImageFilter
 * \brief Computes GradientMagnitudeRecursiveGaussianImageFilter's pixels on a CUDA device.
 *
 * On the GPU it never runs in place.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaGradientMagnitudeRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<GradientMagnitudeRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaGradientMagnitudeRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const double sigma = const_cast<Self *>(this)->GetSigma(); // ITK's getter is not const.
    return CudaPlans::GradientMagnitudeRecursiveGaussian(
      inputs.front(),
      { TInputImage::ImageDimension, sigma, this->GetNormalizeAcrossScale() },
      CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
