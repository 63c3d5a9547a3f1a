#ifndef itkCudaSignedMaurerDistanceMapImageFilter_h
#define itkCudaSignedMaurerDistanceMapImageFilter_h

#include "cuda/labels/Distance.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkSignedMaurerDistanceMapImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaSignedMaurerDistanceMapImageFilter);

  using Self = CudaSignedMaurerDistanceMapImageFilter;
  using Superclass = SignedMaurerDistanceMapImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSignedMaurerDistanceMapImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    return CudaDetail::SignedDistance(input,
                                      CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                      { CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                                        this->GetUseImageSpacing() ? input->spacing : CudaDetail::Spacing{ 1, 1, 1 },
                                        this->GetSquaredDistance(),
                                        this->GetInsideIsPositive() });
  }

protected:
  CudaSignedMaurerDistanceMapImageFilter() = default;
  ~CudaSignedMaurerDistanceMapImageFilter() override = default;

  /** The parent leaves this to one of its parts. */
  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }
};
} // namespace itk

#endif
