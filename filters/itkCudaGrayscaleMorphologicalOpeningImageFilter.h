#ifndef itkCudaGrayscaleMorphologicalOpeningImageFilter_h
#define itkCudaGrayscaleMorphologicalOpeningImageFilter_h

#include "itkCudaGrayscaleMorphologyFilter.h"
#include "itkGrayscaleMorphologicalOpeningImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleMorphologicalOpeningImageFilter
 * \brief Computes GrayscaleMorphologicalOpeningImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleMorphologicalOpeningImageFilter
  : public CudaGrayscaleMorphologyFilter<GrayscaleMorphologicalOpeningImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleMorphologicalOpeningImageFilter);

  using Self = CudaGrayscaleMorphologicalOpeningImageFilter;
  using Superclass = GrayscaleMorphologicalOpeningImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleMorphologicalOpeningImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::OpenOrClose(
      inputs.front(), CudaDetail::Morphology::Erode, this->GetWindow(), this->GetSafeBorder());
  }

protected:
  CudaGrayscaleMorphologicalOpeningImageFilter() = default;
  ~CudaGrayscaleMorphologicalOpeningImageFilter() override = default;

  std::optional<CudaDetail::Morphology>
  GetFirstOperation() const override
  {
    return CudaDetail::Morphology::Erode;
  }
};
} // namespace itk

#endif
