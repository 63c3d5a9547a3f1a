#ifndef itkCudaBinaryDilateImageFilter_h
#define itkCudaBinaryDilateImageFilter_h

#include "itkBinaryDilateImageFilter.h"
#include "itkCudaBinaryPlans.h"
#include "itkCudaKernelFilter.h"

namespace itk
{
/** \class CudaBinaryDilateImageFilter
 * \brief Computes BinaryDilateImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryDilateImageFilter
  : public CudaKernelFilter<BinaryDilateImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryDilateImageFilter);

  using Self = CudaBinaryDilateImageFilter;
  using Superclass = BinaryDilateImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryDilateImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::BinaryDilation<typename TInputImage::PixelType>(inputs.front(),
                                                                       CudaDetail::ToElement(this->GetKernel()),
                                                                       this->GetForegroundValue(),
                                                                       this->GetBackgroundValue(),
                                                                       this->GetBoundaryToForeground());
  }

protected:
  CudaBinaryDilateImageFilter() = default;
  ~CudaBinaryDilateImageFilter() override = default;
};
} // namespace itk

#endif
