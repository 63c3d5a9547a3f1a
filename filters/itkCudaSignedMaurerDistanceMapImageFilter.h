#ifndef itkCudaSignedMaurerDistanceMapImageFilter_h
#define itkCudaSignedMaurerDistanceMapImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkSignedMaurerDistanceMapImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

namespace itk
{
/** \class CudaSignedMaurerDistanceMapImageFilter
 * \brief Computes SignedMaurerDistanceMapImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaSignedMaurerDistanceMapImageFilter
  : public CudaAcceleratedFilter<SignedMaurerDistanceMapImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaSignedMaurerDistanceMapImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    return CudaPlans::SignedDistance(input,
                                     CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                     { CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                                       this->GetUseImageSpacing() ? input->spacing : CudaDetail::Spacing{ 1, 1, 1 },
                                       this->GetSquaredDistance(),
                                       this->GetInsideIsPositive() });
  }

protected:
  /** The parent needs the whole output too, but leaves this request to one of its internal filters. */
  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }
};
} // namespace itk

#endif
