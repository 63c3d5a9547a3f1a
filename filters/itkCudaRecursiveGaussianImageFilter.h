#ifndef itkCudaRecursiveGaussianImageFilter_h
#define itkCudaRecursiveGaussianImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkRecursiveGaussianImageFilter.h"
#include "plans/itkCudaLinearPlans.h"

namespace itk
{
/** \class CudaRecursiveGaussianImageFilter
 * \brief Computes RecursiveGaussianImageFilter's pixels on a CUDA device.
 *
 * On the GPU it never runs in place.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<RecursiveGaussianImageFilter<TInputImage, TOutputImage>, CudaDetail::Accepts::Channels>
{
public:
  itkCudaFilterMacro(CudaRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::RecursiveGaussianPass pass{ static_cast<int>(this->GetDirection()),
                                                  this->GetSigma(),
                                                  static_cast<int>(this->GetOrder()),
                                                  this->GetNormalizeAcrossScale() };
    return CudaPlans::RecursiveGaussian(inputs.front(), pass, CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
