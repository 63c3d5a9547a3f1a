#ifndef itkCudaHessianRecursiveGaussianImageFilter_h
#define itkCudaHessianRecursiveGaussianImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDerivativePlans.h"
#include "itkHessianRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaHessianRecursiveGaussianImageFilter
 * \brief Computes HessianRecursiveGaussianImageFilter's pixels on a CUDA device.
 *
 * In a CudaChainImageFilter before CudaHessianToObjectnessMeasureImageFilter, the tensors stay on the device.
 *
 * \ingroup CudaFilters */
template <typename TInputImage,
          typename TOutputImage = typename HessianRecursiveGaussianImageFilter<TInputImage>::OutputImageType>
class ITK_TEMPLATE_EXPORT CudaHessianRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<HessianRecursiveGaussianImageFilter<TInputImage, TOutputImage>,
                                 CudaDetail::Accepts::Tensors>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaHessianRecursiveGaussianImageFilter);

  using Self = CudaHessianRecursiveGaussianImageFilter;
  using Superclass = HessianRecursiveGaussianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHessianRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandTensors<TOutputImage>();
    CudaDetail::DemandScalars<TInputImage>();
    const CudaDetail::GaussianScale scale{ TInputImage::ImageDimension,
                                           this->GetSigma(),
                                           this->GetNormalizeAcrossScale() };
    return CudaDetail::HessianOfTerms(CudaDetail::SecondDerivativeTerms(inputs.front(), scale),
                                      CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaHessianRecursiveGaussianImageFilter() = default;
  ~CudaHessianRecursiveGaussianImageFilter() override = default;
};
} // namespace itk

#endif
