#ifndef itkCudaUnsharpMaskImageFilter_h
#define itkCudaUnsharpMaskImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDerivativePlans.h"
#include "itkUnsharpMaskImageFilter.h"

namespace itk
{
/** \class CudaUnsharpMaskImageFilter
 * \brief Computes UnsharpMaskImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage, typename TInternalPrecision = float>
class ITK_TEMPLATE_EXPORT CudaUnsharpMaskImageFilter
  : public CudaAcceleratedFilter<UnsharpMaskImageFilter<TInputImage, TOutputImage, TInternalPrecision>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaUnsharpMaskImageFilter);

  using Self = CudaUnsharpMaskImageFilter;
  using Superclass = UnsharpMaskImageFilter<TInputImage, TOutputImage, TInternalPrecision>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaUnsharpMaskImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    if (this->GetThreshold() < 0)
    {
      throw CudaDetail::GpuUnavailable("the threshold must not be negative");
    }
    using Gaussian = typename Superclass::GaussianType;
    const CudaDetail::Plan blurred =
      CudaDetail::SmoothingRecursiveGaussian(inputs.front(),
                                             TInputImage::ImageDimension,
                                             CudaDetail::ToTriple<double>(this->GetSigmas()),
                                             false,
                                             CudaDetail::PixelTypeOfImage<typename Gaussian::RealImageType>());
    return CudaDetail::Unsharp(
      inputs.front(),
      CudaDetail::Cast(blurred, CudaDetail::PixelTypeOfImage<typename Gaussian::OutputImageType>()),
      { static_cast<double>(this->GetAmount()), static_cast<double>(this->GetThreshold()), this->GetClamp() },
      CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaUnsharpMaskImageFilter() = default;
  ~CudaUnsharpMaskImageFilter() override = default;
};
} // namespace itk

#endif
