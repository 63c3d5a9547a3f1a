#ifndef itkCudaMorphologicalGradientImageFilter_h
#define itkCudaMorphologicalGradientImageFilter_h

#include "itkCudaGrayscaleMorphologyFilter.h"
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
  ITK_DISALLOW_COPY_AND_MOVE(CudaMorphologicalGradientImageFilter);

  using Self = CudaMorphologicalGradientImageFilter;
  using Superclass = MorphologicalGradientImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMorphologicalGradientImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan &     input = inputs.front();
    const CudaDetail::FlatWindow window = this->GetWindow();
    const bool                   byHistogram = this->GetAlgorithm() == Algorithm::HISTO;
    if (byHistogram && !window.element.HasCenter())
    {
      throw CudaDetail::GpuUnavailable(
        "ITK's histogram has no gradient for a window that lies wholly outside the image");
    }

    // The histogram ignores what lies outside, and subtracts in the input's type.
    const CudaDetail::PixelType type = input->format.type;
    const auto                  extreme = [&](CudaDetail::Morphology operation) {
      return CudaDetail::GrayscaleMorphology(
        input,
        operation,
        window,
        CudaDetail::NeutralValue(
          operation, type, byHistogram ? CudaDetail::Infinity::Kept : CudaDetail::Infinity::MadeFinite));
    };
    return CudaDetail::Subtract(extreme(CudaDetail::Morphology::Dilate),
                                extreme(CudaDetail::Morphology::Erode),
                                byHistogram ? type : CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaMorphologicalGradientImageFilter() = default;
  ~CudaMorphologicalGradientImageFilter() override = default;

  std::optional<CudaDetail::Morphology>
  GetFirstOperation() const override
  {
    return std::nullopt;
  }

  using Algorithm = MathematicalMorphologyEnums::Algorithm;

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
