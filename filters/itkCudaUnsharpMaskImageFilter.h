#ifndef itkCudaUnsharpMaskImageFilter_h
#define itkCudaUnsharpMaskImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkUnsharpMaskImageFilter.h"
#include "plans/itkCudaDerivativePlans.h"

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
  itkCudaFilterMacro(CudaUnsharpMaskImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::UnsharpRule rule{ static_cast<double>(this->GetAmount()),
                                        static_cast<double>(this->GetThreshold()),
                                        this->GetClamp() };
    return CudaPlans::UnsharpMask(inputs.front(),
                                  TInputImage::ImageDimension,
                                  CudaDetail::ToTriple<double>(this->GetSigmas()),
                                  rule,
                                  CudaDetail::PixelTypeOfImage<typename Superclass::GaussianType::OutputImageType>(),
                                  CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
