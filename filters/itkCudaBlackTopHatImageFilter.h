#ifndef itkCudaBlackTopHatImageFilter_h
#define itkCudaBlackTopHatImageFilter_h

#include "itkBlackTopHatImageFilter.h"
#include "itkCudaTopHatFilter.h"
#include "itkGrayscaleMorphologicalClosingImageFilter.h"

namespace itk
{
/** \class CudaBlackTopHatImageFilter
 * \brief Computes BlackTopHatImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBlackTopHatImageFilter
  : public CudaTopHatFilter<BlackTopHatImageFilter<TInputImage, TOutputImage, TKernel>,
                            GrayscaleMorphologicalClosingImageFilter<TInputImage, TInputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBlackTopHatImageFilter);

  using Self = CudaBlackTopHatImageFilter;
  using Superclass = BlackTopHatImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBlackTopHatImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    const CudaDetail::Plan   closed =
      CudaDetail::OpenOrClose(input, CudaDetail::Morphology::Dilate, this->GetWindow(), this->GetSafeBorder());
    return CudaDetail::Subtract(closed, input, CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaBlackTopHatImageFilter() = default;
  ~CudaBlackTopHatImageFilter() override = default;

  std::optional<CudaDetail::Morphology>
  GetFirstOperation() const override
  {
    return CudaDetail::Morphology::Dilate;
  }
};
} // namespace itk

#endif
