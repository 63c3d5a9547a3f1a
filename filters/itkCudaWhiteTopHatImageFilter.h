#ifndef itkCudaWhiteTopHatImageFilter_h
#define itkCudaWhiteTopHatImageFilter_h

#include "itkCudaTopHatFilter.h"
#include "itkGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkWhiteTopHatImageFilter.h"

namespace itk
{
/** \class CudaWhiteTopHatImageFilter
 * \brief Computes WhiteTopHatImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaWhiteTopHatImageFilter
  : public CudaTopHatFilter<WhiteTopHatImageFilter<TInputImage, TOutputImage, TKernel>,
                            GrayscaleMorphologicalOpeningImageFilter<TInputImage, TInputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaWhiteTopHatImageFilter);

  using Self = CudaWhiteTopHatImageFilter;
  using Superclass = WhiteTopHatImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaWhiteTopHatImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    const CudaDetail::Plan   opened =
      CudaDetail::OpenOrClose(input, CudaDetail::Morphology::Erode, this->GetWindow(), this->GetSafeBorder());
    return CudaDetail::Subtract(input, opened, CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaWhiteTopHatImageFilter() = default;
  ~CudaWhiteTopHatImageFilter() override = default;

  std::optional<CudaDetail::Morphology>
  GetFirstOperation() const override
  {
    return CudaDetail::Morphology::Erode;
  }
};
} // namespace itk

#endif
