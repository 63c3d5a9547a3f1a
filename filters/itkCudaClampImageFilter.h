#ifndef itkCudaClampImageFilter_h
#define itkCudaClampImageFilter_h

#include "cuda/pixel/Pointwise.h"
#include "itkClampImageFilter.h"
#include "itkCudaAcceleratedFilter.h"

namespace itk
{
/** \class CudaClampImageFilter
 * \brief Computes ClampImageFilter's pixels on a CUDA device.
 *
 * It is meant for CudaChainImageFilter, where it keeps the image on the device.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaClampImageFilter
  : public CudaAcceleratedFilter<ClampImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaClampImageFilter);

  using Self = CudaClampImageFilter;
  using Superclass = ClampImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaClampImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::Clamp(
      inputs.front(),
      CudaDetail::PixelTypeOfImage<TOutputImage>(),
      { CudaDetail::ToPixelValue(this->GetLowerBound()), CudaDetail::ToPixelValue(this->GetUpperBound()) });
  }

protected:
  CudaClampImageFilter() = default;
  ~CudaClampImageFilter() override = default;
};
} // namespace itk

#endif
