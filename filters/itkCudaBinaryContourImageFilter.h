#ifndef itkCudaBinaryContourImageFilter_h
#define itkCudaBinaryContourImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkBinaryContourImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

namespace itk
{
/** \class CudaBinaryContourImageFilter
 * \brief Computes BinaryContourImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryContourImageFilter
  : public CudaAcceleratedFilter<BinaryContourImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaBinaryContourImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Contour(inputs.front(),
                              CudaDetail::ToConnectivity(this->GetFullyConnected()),
                              CudaDetail::ToPixelValue(this->GetForegroundValue()),
                              CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                              CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
