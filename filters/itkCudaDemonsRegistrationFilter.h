#ifndef itkCudaDemonsRegistrationFilter_h
#define itkCudaDemonsRegistrationFilter_h

#include "detail/itkCudaDemonsFilter.h"
#include "itkDemonsRegistrationFilter.h"

namespace itk
{
/** \class CudaDemonsRegistrationFilter
 * \brief Computes DemonsRegistrationFilter's field on a CUDA device.
 * \ingroup CudaFilters */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class ITK_TEMPLATE_EXPORT CudaDemonsRegistrationFilter
  : public CudaDemonsFilter<DemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>>
{
public:
  itkCudaFilterMacro(CudaDemonsRegistrationFilter);

protected:
  void
  DescribeMethod(CudaDetail::DemonsRule & rule) const override
  {
    rule.method = CudaDetail::DemonsMethod::Classic;
    rule.gradient =
      this->GetUseMovingImageGradient() ? CudaDetail::ForceGradient::MappedMoving : CudaDetail::ForceGradient::Fixed;
  }
};
} // namespace itk

#endif
