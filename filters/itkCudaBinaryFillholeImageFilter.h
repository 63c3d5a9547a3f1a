#ifndef itkCudaBinaryFillholeImageFilter_h
#define itkCudaBinaryFillholeImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkBinaryFillholeImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

namespace itk
{
/** \class CudaBinaryFillholeImageFilter
 * \brief Computes BinaryFillholeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryFillholeImageFilter
  : public CudaAcceleratedFilter<BinaryFillholeImageFilter<TInputImage>>
{
public:
  itkCudaFilterMacro(CudaBinaryFillholeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::BinaryFillhole(inputs.front(),
                                     TInputImage::ImageDimension,
                                     CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                     CudaDetail::ToPixelValue(const_cast<Self *>(this)->GetForegroundValue()));
  }
};
} // namespace itk

#endif
