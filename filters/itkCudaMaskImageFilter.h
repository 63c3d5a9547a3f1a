#ifndef itkCudaMaskImageFilter_h
#define itkCudaMaskImageFilter_h

#include "cuda/pixel/Copy.h"
#include "cuda/pixel/Pointwise.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkMaskImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaMaskImageFilter);

  using Self = CudaMaskImageFilter;
  using Superclass = MaskImageFilter<TInputImage, TMaskImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMaskImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    if (!(input->domain.CroppedTo(inputs.back()->domain) == input->domain))
    {
      throw CudaDetail::GpuUnavailable("the mask does not cover the image");
    }
    return CudaDetail::Mask(CudaDetail::Cast(input, CudaDetail::PixelTypeOfImage<TOutputImage>()),
                            inputs.back(),
                            CudaDetail::ToPixelValue(this->GetMaskingValue()),
                            CudaDetail::ToPixelValue(this->GetOutsideValue()));
  }

protected:
  CudaMaskImageFilter() = default;
  ~CudaMaskImageFilter() override = default;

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
