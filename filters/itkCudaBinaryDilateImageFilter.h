#ifndef itkCudaBinaryDilateImageFilter_h
#define itkCudaBinaryDilateImageFilter_h

#include "detail/itkCudaKernelFilter.h"
#include "itkBinaryDilateImageFilter.h"
#include "plans/itkCudaMorphologyPlans.h"

namespace itk
{
/** \class CudaBinaryDilateImageFilter
 * \brief Computes BinaryDilateImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryDilateImageFilter
  : public CudaKernelFilter<BinaryDilateImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  itkCudaFilterMacro(CudaBinaryDilateImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::BinaryValues values{ CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                           CudaDetail::ToPixelValue<typename TInputImage::PixelType>(
                                             this->GetBackgroundValue()),
                                           this->GetBoundaryToForeground() };
    return CudaPlans::BinaryMorphology(
      inputs.front(), CudaDetail::Morphology::Dilate, CudaDetail::ToElement(this->GetKernel()), values);
  }
};
} // namespace itk

#endif
