#ifndef itkCudaGradientMagnitudeRecursiveGaussianImageFilter_h
#define itkCudaGradientMagnitudeRecursiveGaussianImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDerivativePlans.h"
#include "itkGradientMagnitudeRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaGradientMagnitudeRecursiveGaussianImageFilter
 * \brief Computes GradientMagnitudeRecursiveGaussianImageFilter's pixels on a CUDA device.
 *
 * On the GPU it never runs in place.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaGradientMagnitudeRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<GradientMagnitudeRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientMagnitudeRecursiveGaussianImageFilter);

  using Self = CudaGradientMagnitudeRecursiveGaussianImageFilter;
  using Superclass = GradientMagnitudeRecursiveGaussianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientMagnitudeRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const double                    sigma = const_cast<Self *>(this)->GetSigma(); // ITK's getter is not const.
    const CudaDetail::GaussianScale scale{ TInputImage::ImageDimension, sigma, this->GetNormalizeAcrossScale() };
    return CudaDetail::MagnitudeOfTerms(CudaDetail::DerivativeTerms(inputs.front(), scale, 1),
                                        CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaGradientMagnitudeRecursiveGaussianImageFilter() = default;
  ~CudaGradientMagnitudeRecursiveGaussianImageFilter() override = default;
};
} // namespace itk

#endif
