#ifndef itkCudaLaplacianRecursiveGaussianImageFilter_h
#define itkCudaLaplacianRecursiveGaussianImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkLaplacianRecursiveGaussianImageFilter.h"
#include "plans/itkCudaDerivativePlans.h"

namespace itk
{
/** \class CudaLaplacianRecursiveGaussianImageFilter
 * \brief Computes LaplacianRecursiveGaussianImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaLaplacianRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<LaplacianRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaLaplacianRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::LaplacianRecursiveGaussian(
      inputs.front(),
      { TInputImage::ImageDimension, this->GetSigma(), this->GetNormalizeAcrossScale() },
      CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
