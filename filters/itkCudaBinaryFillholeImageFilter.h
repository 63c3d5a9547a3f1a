#ifndef itkCudaBinaryFillholeImageFilter_h
#define itkCudaBinaryFillholeImageFilter_h

#include "cuda/labels/Labels.h"
#include "itkBinaryFillholeImageFilter.h"
#include "itkCudaAcceleratedFilter.h"

namespace itk
{
/** \class CudaBinaryFillholeImageFilter
 * \brief Computes BinaryFillholeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryFillholeImageFilter
  : public CudaAcceleratedFilter<BinaryFillholeImageFilter<TInputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryFillholeImageFilter);

  using Self = CudaBinaryFillholeImageFilter;
  using Superclass = BinaryFillholeImageFilter<TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryFillholeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandIntegers<TInputImage>();
    return CudaDetail::FillHoles(inputs.front(),
                                 TInputImage::ImageDimension,
                                 CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                 CudaDetail::ToPixelValue(const_cast<Self *>(this)->GetForegroundValue()));
  }

protected:
  CudaBinaryFillholeImageFilter() = default;
  ~CudaBinaryFillholeImageFilter() override = default;
};
} // namespace itk

#endif
