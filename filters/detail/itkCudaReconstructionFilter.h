#ifndef itkCudaReconstructionFilter_h
#define itkCudaReconstructionFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaReconstructionFilter
 * \brief Internal. Gives the same error on either device for a marker beyond its mask. ITK's has its sign reversed.
 * \ingroup CudaFilters */
template <typename TParent, CudaDetail::Morphology VOperation>
class ITK_TEMPLATE_EXPORT CudaReconstructionFilter : public CudaAcceleratedFilter<TParent>
{
protected:
  void
  GenerateOnCpu() override
  {
    try
    {
      TParent::GenerateData();
    }
    catch (const ExceptionObject & error)
    {
      if (std::string_view(error.GetDescription()).find("Marker pixels must be") == std::string_view::npos)
      {
        throw;
      }
      CudaDetail::RefusePixels(this->GetNameOfClass(), CudaDetail::DescribeMarkerBeyondMask(VOperation));
    }
  }
};

/** \class CudaFromMarkerFilter
 * \brief Internal. The base of the reconstructions by dilation and by erosion.
 * \ingroup CudaFilters */
template <typename TParent, CudaDetail::Morphology VOperation>
class ITK_TEMPLATE_EXPORT CudaFromMarkerFilter : public CudaReconstructionFilter<TParent, VOperation>
{
public:
  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const auto connectivity = CudaDetail::ToConnectivity(this->GetFullyConnected());
    return CudaPlans::Reconstruct(
      inputs.front(), inputs.back(), VOperation, TParent::OutputImageDimension, connectivity);
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMaskImage());
  }
};
} // namespace itk

#endif
