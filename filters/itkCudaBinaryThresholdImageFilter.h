#ifndef itkCudaBinaryThresholdImageFilter_h
#define itkCudaBinaryThresholdImageFilter_h

#include "cuda/pixel/Pointwise.h"
#include "itkBinaryThresholdImageFilter.h"
#include "itkCudaAcceleratedFilter.h"

namespace itk
{
/** \class CudaBinaryThresholdImageFilter
 * \brief Computes BinaryThresholdImageFilter's pixels on a CUDA device.
 *
 * It is meant for CudaChainImageFilter, where it keeps the image on the device.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryThresholdImageFilter
  : public CudaAcceleratedFilter<BinaryThresholdImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryThresholdImageFilter);

  using Self = CudaBinaryThresholdImageFilter;
  using Superclass = BinaryThresholdImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryThresholdImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    if (this->GetLowerThreshold() > this->GetUpperThreshold())
    {
      throw CudaDetail::GpuUnavailable("the lower threshold is greater than the upper one");
    }
    return CudaDetail::Threshold(
      inputs.front(),
      { CudaDetail::ToPixelValue(this->GetLowerThreshold()), CudaDetail::ToPixelValue(this->GetUpperThreshold()) },
      CudaDetail::PixelTypeOfImage<TOutputImage>(),
      CudaDetail::ToPixelValue(this->GetInsideValue()),
      CudaDetail::ToPixelValue(this->GetOutsideValue()));
  }

protected:
  CudaBinaryThresholdImageFilter() = default;
  ~CudaBinaryThresholdImageFilter() override = default;
};
} // namespace itk

#endif
