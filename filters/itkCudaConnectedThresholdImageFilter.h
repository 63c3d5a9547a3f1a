#ifndef itkCudaConnectedThresholdImageFilter_h
#define itkCudaConnectedThresholdImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkConnectedThresholdImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

namespace itk
{
/** \class CudaConnectedThresholdImageFilter
 * \brief Computes ConnectedThresholdImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaConnectedThresholdImageFilter
  : public CudaAcceleratedFilter<ConnectedThresholdImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaConnectedThresholdImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    std::vector<CudaDetail::Index> seeds;
    for (const auto & seed : this->GetSeeds())
    {
      seeds.push_back(CudaDetail::ToTriple<std::int64_t>(seed));
    }
    return CudaPlans::GrowRegions(
      inputs.front(),
      CudaDetail::ToConnectivity(this->GetConnectivity() == Superclass::ConnectivityEnum::FullConnectivity),
      { CudaDetail::ToPixelValue(this->GetLower()), CudaDetail::ToPixelValue(this->GetUpper()) },
      seeds,
      CudaDetail::PixelTypeOfImage<TOutputImage>(),
      CudaDetail::ToPixelValue(this->GetReplaceValue()));
  }
};
} // namespace itk

#endif
