#ifndef itkCudaMorphologicalWatershedFromMarkersImageFilter_h
#define itkCudaMorphologicalWatershedFromMarkersImageFilter_h

#include "cuda/flood/Watershed.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkMorphologicalWatershedFromMarkersImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaMorphologicalWatershedFromMarkersImageFilter);

  using Self = CudaMorphologicalWatershedFromMarkersImageFilter;
  using Superclass = MorphologicalWatershedFromMarkersImageFilter<TInputImage, TLabelImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMorphologicalWatershedFromMarkersImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::Watershed(inputs.front(),
                                 inputs.back(),
                                 CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                 this->GetMarkWatershedLine());
  }

protected:
  CudaMorphologicalWatershedFromMarkersImageFilter() = default;
  ~CudaMorphologicalWatershedFromMarkersImageFilter() override = default;

  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMarkerImage());
  }
};
} // namespace itk

#endif
