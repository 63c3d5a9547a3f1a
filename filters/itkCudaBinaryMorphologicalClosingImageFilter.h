#ifndef itkCudaBinaryMorphologicalClosingImageFilter_h
#define itkCudaBinaryMorphologicalClosingImageFilter_h

#include "detail/itkCudaKernelFilter.h"
#include "itkBinaryMorphologicalClosingImageFilter.h"
#include "plans/itkCudaMorphologyPlans.h"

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
  itkCudaFilterMacro(CudaBinaryMorphologicalClosingImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const auto foreground = this->GetForegroundValue();
    if (static_cast<long double>(static_cast<typename TOutputImage::PixelType>(foreground)) !=
        static_cast<long double>(foreground))
    {
      throw CudaDetail::GpuUnavailable("the output's pixel type cannot hold the foreground value");
    }
    return CudaPlans::BinaryClosing(inputs.front(),
                                    CudaDetail::ToElement(this->GetKernel()),
                                    CudaDetail::ToPixelValue(foreground),
                                    this->GetSafeBorder());
  }
};
} // namespace itk

#endif
