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

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & /*input*/) const override
  {
    return this->GetOutput()->GetBufferPointer() != nullptr ? "it keeps the regions of its last run" : "";
  }

protected:
  /** The parent clears only a new buffer. */
  void
  GenerateOnCpu() override
  {
    this->AllocateOutputs();
    this->GetOutput()->FillBuffer({});
    Superclass::GenerateData();
  }
};
} // namespace itk

#endif
