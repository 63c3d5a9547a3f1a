#ifndef itkCudaBinaryMorphologicalOpeningImageFilter_h
#define itkCudaBinaryMorphologicalOpeningImageFilter_h

#include "itkBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaBinaryPlans.h"
#include "itkCudaKernelFilter.h"

namespace itk
{
/** \class CudaBinaryMorphologicalOpeningImageFilter
 * \brief Computes BinaryMorphologicalOpeningImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryMorphologicalOpeningImageFilter
  : public CudaKernelFilter<BinaryMorphologicalOpeningImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryMorphologicalOpeningImageFilter);

  using Self = CudaBinaryMorphologicalOpeningImageFilter;
  using Superclass = BinaryMorphologicalOpeningImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryMorphologicalOpeningImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Element element = CudaDetail::ToElement(this->GetKernel());
    const auto                foreground = this->GetForegroundValue();
    return CudaDetail::BinaryDilation(
      CudaDetail::BinaryErosion(inputs.front(), element, foreground, this->GetBackgroundValue()), element, foreground);
  }

protected:
  CudaBinaryMorphologicalOpeningImageFilter() = default;
  ~CudaBinaryMorphologicalOpeningImageFilter() override = default;
};
} // namespace itk

#endif
