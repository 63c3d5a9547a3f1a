#ifndef itkCudaConnectedComponentImageFilter_h
#define itkCudaConnectedComponentImageFilter_h

#include "cuda/labels/Labels.h"
#include "itkConnectedComponentImageFilter.h"
#include "itkCudaAcceleratedFilter.h"

namespace itk
{
/** \class CudaConnectedComponentImageFilter
 * \brief Computes ConnectedComponentImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TMaskImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaConnectedComponentImageFilter
  : public CudaAcceleratedFilter<ConnectedComponentImageFilter<TInputImage, TOutputImage, TMaskImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaConnectedComponentImageFilter);

  using Self = CudaConnectedComponentImageFilter;
  using Superclass = ConnectedComponentImageFilter<TInputImage, TOutputImage, TMaskImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaConnectedComponentImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    if (!(inputs.back()->domain == input->domain))
    {
      throw CudaDetail::GpuUnavailable("the mask and the image cover different pixels");
    }
    return CudaDetail::Components(inputs.size() > 1 ? CudaDetail::Mask(input, inputs.back(), {}, {}) : input,
                                  CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                  CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                  CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                                  [self = ConstPointer(this)](std::uint64_t count) {
                                    const_cast<typename Superclass::LabelType &>(self->GetObjectCount()) = count;
                                  });
  }

protected:
  CudaConnectedComponentImageFilter() = default;
  ~CudaConnectedComponentImageFilter() override = default;

  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMaskImage());
  }
};
} // namespace itk

#endif
