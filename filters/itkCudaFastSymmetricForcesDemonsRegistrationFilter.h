#ifndef itkCudaFastSymmetricForcesDemonsRegistrationFilter_h
#define itkCudaFastSymmetricForcesDemonsRegistrationFilter_h

#include "detail/itkCudaDemonsFilter.h"
#include "itkFastSymmetricForcesDemonsRegistrationFilter.h"

namespace itk
{
/** \class CudaFastSymmetricForcesDemonsRegistrationFilter
 * \brief Computes FastSymmetricForcesDemonsRegistrationFilter's field on a CUDA device.
 * \ingroup CudaFilters */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class ITK_TEMPLATE_EXPORT CudaFastSymmetricForcesDemonsRegistrationFilter
  : public CudaDemonsFilter<FastSymmetricForcesDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>>
{
public:
  itkCudaFilterMacro(CudaFastSymmetricForcesDemonsRegistrationFilter);

protected:
  void
  DescribeMethod(CudaDetail::DemonsRule & rule) const override
  {
    rule.method = CudaDetail::DemonsMethod::FastSymmetric;
    rule.gradient = static_cast<CudaDetail::ForceGradient>(this->GetUseGradientType());
    rule.longestStep = this->GetMaximumUpdateStepLength();
  }
};
} // namespace itk

#endif
