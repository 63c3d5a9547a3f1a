#ifndef itkCudaConnectedComponentImageFilter_h
#define itkCudaConnectedComponentImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkConnectedComponentImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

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
  itkCudaFilterMacro(CudaConnectedComponentImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const auto onCount = [self = ConstPointer(this)](std::uint64_t count) {
      const_cast<typename Superclass::LabelType &>(self->GetObjectCount()) = count;
    };
    return CudaPlans::ConnectedComponent(inputs,
                                         CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                         CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                                         CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                         onCount);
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
