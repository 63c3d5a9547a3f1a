#ifndef itkCudaGrayscaleMorphologicalClosingImageFilter_h
#define itkCudaGrayscaleMorphologicalClosingImageFilter_h

#include "itkCudaGrayscaleMorphologyFilter.h"
#include "itkGrayscaleMorphologicalClosingImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleMorphologicalClosingImageFilter
 * \brief Computes GrayscaleMorphologicalClosingImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleMorphologicalClosingImageFilter
  : public CudaGrayscaleMorphologyFilter<GrayscaleMorphologicalClosingImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleMorphologicalClosingImageFilter);

  using Self = CudaGrayscaleMorphologicalClosingImageFilter;
  using Superclass = GrayscaleMorphologicalClosingImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleMorphologicalClosingImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::OpenOrClose(
      inputs.front(), CudaDetail::Morphology::Dilate, this->GetWindow(), this->GetSafeBorder());
  }

protected:
  CudaGrayscaleMorphologicalClosingImageFilter() = default;
  ~CudaGrayscaleMorphologicalClosingImageFilter() override = default;

  std::optional<CudaDetail::Morphology>
  GetFirstOperation() const override
  {
    return CudaDetail::Morphology::Dilate;
  }
};
} // namespace itk

#endif
