#ifndef itkCudaBinaryContourImageFilter_h
#define itkCudaBinaryContourImageFilter_h

#include "cuda/labels/Labels.h"
#include "itkBinaryContourImageFilter.h"
#include "itkCudaAcceleratedFilter.h"

namespace itk
{
/** \class CudaBinaryContourImageFilter
 * \brief Computes BinaryContourImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryContourImageFilter
  : public CudaAcceleratedFilter<BinaryContourImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryContourImageFilter);

  using Self = CudaBinaryContourImageFilter;
  using Superclass = BinaryContourImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryContourImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandIntegers<TInputImage, TOutputImage>();
    return CudaDetail::Contour(inputs.front(),
                               CudaDetail::ToConnectivity(this->GetFullyConnected()),
                               CudaDetail::ToPixelValue(this->GetForegroundValue()),
                               CudaDetail::PixelTypeOfImage<TOutputImage>(),
                               CudaDetail::ToPixelValue(this->GetBackgroundValue()));
  }

protected:
  CudaBinaryContourImageFilter() = default;
  ~CudaBinaryContourImageFilter() override = default;
};
} // namespace itk

#endif
