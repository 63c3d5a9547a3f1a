#ifndef itkCudaDiffeomorphicDemonsRegistrationFilter_h
#define itkCudaDiffeomorphicDemonsRegistrationFilter_h

#include "detail/itkCudaDemonsFilter.h"
#include "itkDiffeomorphicDemonsRegistrationFilter.h"

namespace itk
{
/** \class CudaDiffeomorphicDemonsRegistrationFilter
 * \brief Computes DiffeomorphicDemonsRegistrationFilter's field on a CUDA device.
 * \ingroup CudaFilters */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class ITK_TEMPLATE_EXPORT CudaDiffeomorphicDemonsRegistrationFilter
  : public CudaDemonsFilter<DiffeomorphicDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>>
{
public:
  itkCudaFilterMacro(CudaDiffeomorphicDemonsRegistrationFilter);

protected:
  void
  DescribeMethod(CudaDetail::DemonsRule & rule) const override
  {
    rule.method = CudaDetail::DemonsMethod::Diffeomorphic;
    rule.gradient = static_cast<CudaDetail::ForceGradient>(this->GetUseGradientType());
    rule.longestStep = this->GetMaximumUpdateStepLength();
    rule.isFirstOrder = this->GetUseFirstOrderExp();
  }
};
} // namespace itk

#endif
