#ifndef itkCudaBinaryThresholdImageFilter_h
#define itkCudaBinaryThresholdImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkBinaryThresholdImageFilter.h"
#include "plans/itkCudaPointwisePlans.h"

namespace itk
{
/** \class CudaBinaryThresholdImageFilter
 * \brief Computes BinaryThresholdImageFilter's pixels on a CUDA device.
 *
 * It is meant for CudaChainImageFilter, where it keeps the image on the device.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryThresholdImageFilter
  : public CudaAcceleratedFilter<BinaryThresholdImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaBinaryThresholdImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::BinaryThreshold(
      inputs.front(),
      { CudaDetail::ToPixelValue(this->GetLowerThreshold()), CudaDetail::ToPixelValue(this->GetUpperThreshold()) },
      CudaDetail::ToPixelValue(this->GetInsideValue()),
      CudaDetail::ToPixelValue(this->GetOutsideValue()),
      CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
