#ifndef itkCudaSymmetricForcesDemonsRegistrationFilter_h
#define itkCudaSymmetricForcesDemonsRegistrationFilter_h

#include "detail/itkCudaDemonsFilter.h"
#include "itkSymmetricForcesDemonsRegistrationFilter.h"

namespace itk
{
/** \class CudaSymmetricForcesDemonsRegistrationFilter
 * \brief Computes SymmetricForcesDemonsRegistrationFilter's field on a CUDA device.
 * \ingroup CudaFilters */
template <typename TFixedImage, typename TMovingImage, typename TDisplacementField>
class ITK_TEMPLATE_EXPORT CudaSymmetricForcesDemonsRegistrationFilter
  : public CudaDemonsFilter<SymmetricForcesDemonsRegistrationFilter<TFixedImage, TMovingImage, TDisplacementField>>
{
public:
  itkCudaFilterMacro(CudaSymmetricForcesDemonsRegistrationFilter);

protected:
  void
  DescribeMethod(CudaDetail::DemonsRule & rule) const override
  {
    rule.method = CudaDetail::DemonsMethod::Symmetric;
  }
};
} // namespace itk

#endif
