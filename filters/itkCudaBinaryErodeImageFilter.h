#ifndef itkCudaBinaryErodeImageFilter_h
#define itkCudaBinaryErodeImageFilter_h

#include "detail/itkCudaKernelFilter.h"
#include "itkBinaryErodeImageFilter.h"
#include "plans/itkCudaMorphologyPlans.h"

namespace itk
{
/** \class CudaBinaryErodeImageFilter
 * \brief Computes BinaryErodeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryErodeImageFilter
  : public CudaKernelFilter<BinaryErodeImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  itkCudaFilterMacro(CudaBinaryErodeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::BinaryValues values{ CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                           CudaDetail::ToPixelValue<typename TInputImage::PixelType>(
                                             this->GetBackgroundValue()),
                                           this->GetBoundaryToForeground() };
    return CudaPlans::BinaryMorphology(
      inputs.front(), CudaDetail::Morphology::Erode, CudaDetail::ToElement(this->GetKernel()), values);
  }
};
} // namespace itk

#endif
