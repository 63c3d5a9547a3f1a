#ifndef itkCudaBinaryMedianImageFilter_h
#define itkCudaBinaryMedianImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkBinaryMedianImageFilter.h"
#include "plans/itkCudaRankPlans.h"

namespace itk
{
/** \class CudaBinaryMedianImageFilter
 * \brief Computes BinaryMedianImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryMedianImageFilter
  : public CudaAcceleratedFilter<BinaryMedianImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaBinaryMedianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::BinaryMedian(inputs.front(),
                                   CudaDetail::ToRadius(this->GetRadius()),
                                   CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                   CudaDetail::ToPixelValue(this->GetBackgroundValue()));
  }
};
} // namespace itk

#endif
