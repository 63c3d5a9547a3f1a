#ifndef itkCudaGradientMagnitudeImageFilter_h
#define itkCudaGradientMagnitudeImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDerivativePlans.h"
#include "itkGradientMagnitudeImageFilter.h"

namespace itk
{
/** \class CudaGradientMagnitudeImageFilter
 * \brief Computes GradientMagnitudeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaGradientMagnitudeImageFilter
  : public CudaAcceleratedFilter<GradientMagnitudeImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientMagnitudeImageFilter);

  using Self = CudaGradientMagnitudeImageFilter;
  using Superclass = GradientMagnitudeImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientMagnitudeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    return CudaDetail::GradientMagnitude(
      input,
      CudaDetail::DifferencesOf(input, TInputImage::ImageDimension, this->GetUseImageSpacing()),
      CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaGradientMagnitudeImageFilter() = default;
  ~CudaGradientMagnitudeImageFilter() override = default;
};
} // namespace itk

#endif
