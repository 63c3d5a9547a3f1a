#ifndef itkCudaLaplacianRecursiveGaussianImageFilter_h
#define itkCudaLaplacianRecursiveGaussianImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDerivativePlans.h"
#include "itkLaplacianRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaLaplacianRecursiveGaussianImageFilter
 * \brief Computes LaplacianRecursiveGaussianImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaLaplacianRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<LaplacianRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaLaplacianRecursiveGaussianImageFilter);

  using Self = CudaLaplacianRecursiveGaussianImageFilter;
  using Superclass = LaplacianRecursiveGaussianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaLaplacianRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::GaussianScale scale{ TInputImage::ImageDimension,
                                           this->GetSigma(),
                                           this->GetNormalizeAcrossScale() };
    return CudaDetail::LaplacianOfTerms(CudaDetail::DerivativeTerms(inputs.front(), scale, 2),
                                        CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaLaplacianRecursiveGaussianImageFilter() = default;
  ~CudaLaplacianRecursiveGaussianImageFilter() override = default;
};
} // namespace itk

#endif
