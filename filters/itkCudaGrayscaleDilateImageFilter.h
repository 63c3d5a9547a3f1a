#ifndef itkCudaGrayscaleDilateImageFilter_h
#define itkCudaGrayscaleDilateImageFilter_h

#include "itkCudaGrayscaleMorphologyFilter.h"
#include "itkGrayscaleDilateImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleDilateImageFilter
 * \brief Computes GrayscaleDilateImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleDilateImageFilter
  : public CudaGrayscaleMorphologyFilter<GrayscaleDilateImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleDilateImageFilter);

  using Self = CudaGrayscaleDilateImageFilter;
  using Superclass = GrayscaleDilateImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleDilateImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::GrayscaleMorphology(
      inputs.front(), CudaDetail::Morphology::Dilate, this->GetWindow(), CudaDetail::ToPixelValue(this->GetBoundary()));
  }

protected:
  CudaGrayscaleDilateImageFilter() = default;
  ~CudaGrayscaleDilateImageFilter() override = default;

  std::optional<CudaDetail::Morphology>
  GetFirstOperation() const override
  {
    return CudaDetail::Morphology::Dilate;
  }
};
} // namespace itk

#endif
