#ifndef itkCudaMorphologicalGradientImageFilter_h
#define itkCudaMorphologicalGradientImageFilter_h

#include "detail/itkCudaGrayscaleMorphologyFilter.h"
#include "itkMorphologicalGradientImageFilter.h"

namespace itk
{
/** \class CudaMorphologicalGradientImageFilter
 * \brief Computes MorphologicalGradientImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaMorphologicalGradientImageFilter
  : public CudaGrayscaleMorphologyFilter<MorphologicalGradientImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  itkCudaFilterMacro(CudaMorphologicalGradientImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::MorphologicalGradient(
      inputs.front(), this->GetWindow(), this->GetAlgorithm(), CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  /** HISTO would wrap a difference that a wider output can hold. */
  bool
  DoesHistogramAgreeWithLines() const override
  {
    return std::is_same_v<TInputImage, TOutputImage>;
  }

  bool
  CanDeferAnalysis(const TKernel & kernel) const override
  {
    const bool algorithmsAgree =
      std::is_same_v<TInputImage, TOutputImage> && kernel.Size() > 0 && kernel.GetCenterValue();
    return algorithmsAgree && CudaGrayscaleMorphologyFilter<Superclass>::CanDeferAnalysis(kernel);
  }
};
} // namespace itk

#endif
