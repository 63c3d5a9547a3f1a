#ifndef itkCudaBinaryMorphologicalOpeningImageFilter_h
#define itkCudaBinaryMorphologicalOpeningImageFilter_h

#include "detail/itkCudaKernelFilter.h"
#include "itkBinaryMorphologicalOpeningImageFilter.h"
#include "plans/itkCudaMorphologyPlans.h"

namespace itk
{
/** \class CudaBinaryMorphologicalOpeningImageFilter
 * \brief Computes BinaryMorphologicalOpeningImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryMorphologicalOpeningImageFilter
  : public CudaKernelFilter<BinaryMorphologicalOpeningImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  itkCudaFilterMacro(CudaBinaryMorphologicalOpeningImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::BinaryOpening(inputs.front(),
                                    CudaDetail::ToElement(this->GetKernel()),
                                    CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                    CudaDetail::ToPixelValue(this->GetBackgroundValue()));
  }
};
} // namespace itk

#endif
