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
} // namespace itk

#endif
