#ifndef itkCudaBinaryErodeImageFilter_h
#define itkCudaBinaryErodeImageFilter_h

#include "itkBinaryErodeImageFilter.h"
#include "itkCudaBinaryPlans.h"
#include "itkCudaKernelFilter.h"

namespace itk
{
/** \class CudaBinaryErodeImageFilter
 * \brief Computes BinaryErodeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryErodeImageFilter
  : public CudaKernelFilter<BinaryErodeImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryErodeImageFilter);

  using Self = CudaBinaryErodeImageFilter;
  using Superclass = BinaryErodeImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryErodeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::BinaryErosion<typename TInputImage::PixelType>(inputs.front(),
                                                                      CudaDetail::ToElement(this->GetKernel()),
                                                                      this->GetForegroundValue(),
                                                                      this->GetBackgroundValue(),
                                                                      this->GetBoundaryToForeground());
  }

protected:
  CudaBinaryErodeImageFilter() = default;
  ~CudaBinaryErodeImageFilter() override = default;
};
} // namespace itk

#endif
