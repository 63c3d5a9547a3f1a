#ifndef itkCudaHessianRecursiveGaussianImageFilter_h
#define itkCudaHessianRecursiveGaussianImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaObjectness.h"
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
  itkCudaFilterMacro(CudaHessianRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandTensors<TOutputImage>();
    CudaDetail::DemandScalars<TInputImage>();
    return CudaPlans::HessianRecursiveGaussian(
      inputs.front(),
      { TInputImage::ImageDimension, this->GetSigma(), this->GetNormalizeAcrossScale() },
      CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
