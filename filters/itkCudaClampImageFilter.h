#ifndef itkCudaClampImageFilter_h
#define itkCudaClampImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkClampImageFilter.h"
#include "plans/itkCudaPointwisePlans.h"

namespace itk
{
/** \class CudaClampImageFilter
 * \brief Computes ClampImageFilter's pixels on a CUDA device.
 *
 * It is meant for CudaChainImageFilter, where it keeps the image on the device.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaClampImageFilter
  : public CudaAcceleratedFilter<ClampImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaClampImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Clamp(
      inputs.front(),
      CudaDetail::PixelTypeOfImage<TOutputImage>(),
      { CudaDetail::ToPixelValue(this->GetLowerBound()), CudaDetail::ToPixelValue(this->GetUpperBound()) });
  }
};
} // namespace itk

#endif
