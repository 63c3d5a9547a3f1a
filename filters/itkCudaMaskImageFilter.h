#ifndef itkCudaMaskImageFilter_h
#define itkCudaMaskImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkMaskImageFilter.h"
#include "plans/itkCudaPointwisePlans.h"

namespace itk
{
/** \class CudaMaskImageFilter
 * \brief Computes MaskImageFilter's pixels on a CUDA device.
 *
 * It is meant for CudaChainImageFilter, where it keeps the image on the device.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TMaskImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaMaskImageFilter
  : public CudaAcceleratedFilter<MaskImageFilter<TInputImage, TMaskImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaMaskImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Mask(inputs.front(),
                           inputs.back(),
                           CudaDetail::ToPixelValue(this->GetMaskingValue()),
                           CudaDetail::ToPixelValue(this->GetOutsideValue()),
                           CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    const auto * mask = dynamic_cast<const TMaskImage *>(this->ProcessObject::GetInput(1));
    if (mask == nullptr)
    {
      throw CudaDetail::GpuUnavailable("the GPU takes only an image for a mask");
    }
    return CudaDetail::OtherInputsOf(mask);
  }
};
} // namespace itk

#endif
