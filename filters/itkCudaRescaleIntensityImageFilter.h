#ifndef itkCudaRescaleIntensityImageFilter_h
#define itkCudaRescaleIntensityImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkRescaleIntensityImageFilter.h"
#include "plans/itkCudaPointwisePlans.h"

namespace itk
{
/** \class CudaRescaleIntensityImageFilter
 * \brief Computes RescaleIntensityImageFilter's pixels on a CUDA device.
 *
 * It makes its whole output at once, where ITK would rescale each streamed part by its own range.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaRescaleIntensityImageFilter
  : public CudaAcceleratedFilter<RescaleIntensityImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaRescaleIntensityImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::RescaleIntensity(
      inputs.front(),
      { CudaDetail::ToPixelValue(this->GetOutputMinimum()), CudaDetail::ToPixelValue(this->GetOutputMaximum()) },
      CudaDetail::PixelTypeOfImage<TOutputImage>(),
      [self = ConstPointer(this)](const CudaDetail::Rescaling & map) { self->Remember(map); });
  }

protected:
  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    if (!this->StandsInForParent())
    {
      output->SetRequestedRegionToLargestPossibleRegion();
    }
  }

  bool
  DoesParentDifferWhenStreamed() const override
  {
    return true;
  }

private:
  /** The parent's getters give references to its own members, which are not const. */
  void
  Remember([[maybe_unused]] const CudaDetail::Rescaling & map) const
  {
    using Pixel = typename TInputImage::PixelType;
    if constexpr (CudaDetail::IsPixelType<Pixel>)
    {
      const_cast<Pixel &>(this->GetInputMinimum()) = map.lowest.As<Pixel>();
      const_cast<Pixel &>(this->GetInputMaximum()) = map.highest.As<Pixel>();
      const_cast<double &>(this->GetScale()) = map.scale;
      const_cast<double &>(this->GetShift()) = map.shift;
    }
  }
};
} // namespace itk

#endif
