#ifndef itkCudaMorphologicalWatershedFromMarkersImageFilter_h
#define itkCudaMorphologicalWatershedFromMarkersImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkMorphologicalWatershedFromMarkersImageFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaMorphologicalWatershedFromMarkersImageFilter
 * \brief Computes MorphologicalWatershedFromMarkersImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TLabelImage>
class ITK_TEMPLATE_EXPORT CudaMorphologicalWatershedFromMarkersImageFilter
  : public CudaAcceleratedFilter<MorphologicalWatershedFromMarkersImageFilter<TInputImage, TLabelImage>>
{
public:
  itkCudaFilterMacro(CudaMorphologicalWatershedFromMarkersImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Watershed(inputs.front(),
                                inputs.back(),
                                CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                this->GetMarkWatershedLine());
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMarkerImage());
  }
};
} // namespace itk

#endif
