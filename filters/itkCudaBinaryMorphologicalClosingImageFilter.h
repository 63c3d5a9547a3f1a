#ifndef itkCudaBinaryMorphologicalClosingImageFilter_h
#define itkCudaBinaryMorphologicalClosingImageFilter_h

#include "itkBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryPlans.h"
#include "itkCudaKernelFilter.h"

namespace itk
{
/** \class CudaBinaryMorphologicalClosingImageFilter
 * \brief Computes BinaryMorphologicalClosingImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryMorphologicalClosingImageFilter
  : public CudaKernelFilter<BinaryMorphologicalClosingImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryMorphologicalClosingImageFilter);

  using Self = CudaBinaryMorphologicalClosingImageFilter;
  using Superclass = BinaryMorphologicalClosingImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryMorphologicalClosingImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    using Pixel = typename TInputImage::PixelType;
    const Pixel foreground = this->GetForegroundValue();
    if (static_cast<long double>(static_cast<typename TOutputImage::PixelType>(foreground)) !=
        static_cast<long double>(foreground))
    {
      throw CudaDetail::GpuUnavailable("the output's pixel type cannot hold the foreground value");
    }

    const CudaDetail::Element element = CudaDetail::ToElement(this->GetKernel());
    const CudaDetail::Border  background{ CudaDetail::Border::Kind::Constant,
                                          CudaDetail::ToPixelValue(foreground == Pixel{} ? NumericTraits<Pixel>::max()
                                                                                         : Pixel{}) };
    const CudaDetail::Plan    dilated = CudaDetail::BinaryDilation(
      this->GetSafeBorder() ? CudaDetail::Pad(input, element.Radius(), background) : input, element, foreground);

    // Where the erosion leaves no foreground, the input's pixel returns, whatever its label.
    return CudaDetail::BinaryMorphology(
      dilated, input, CudaDetail::Morphology::Erode, element, CudaDetail::ToBinaryValues(foreground, foreground, true));
  }

protected:
  CudaBinaryMorphologicalClosingImageFilter() = default;
  ~CudaBinaryMorphologicalClosingImageFilter() override = default;
};
} // namespace itk

#endif
