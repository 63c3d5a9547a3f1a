#ifndef itkCudaGrayscaleErodeImageFilter_h
#define itkCudaGrayscaleErodeImageFilter_h

#include "itkCudaGrayscaleMorphologyFilter.h"
#include "itkGrayscaleErodeImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleErodeImageFilter
 * \brief Computes GrayscaleErodeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleErodeImageFilter
  : public CudaGrayscaleMorphologyFilter<GrayscaleErodeImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleErodeImageFilter);

  using Self = CudaGrayscaleErodeImageFilter;
  using Superclass = GrayscaleErodeImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleErodeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::GrayscaleMorphology(
      inputs.front(), CudaDetail::Morphology::Erode, this->GetWindow(), CudaDetail::ToPixelValue(this->GetBoundary()));
  }

protected:
  CudaGrayscaleErodeImageFilter() = default;
  ~CudaGrayscaleErodeImageFilter() override = default;

  std::optional<CudaDetail::Morphology>
  GetFirstOperation() const override
  {
    return CudaDetail::Morphology::Erode;
  }
};
} // namespace itk

#endif
