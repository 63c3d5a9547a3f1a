#ifndef itkCudaBinaryMedianImageFilter_h
#define itkCudaBinaryMedianImageFilter_h

#include "cuda/rank/Rank.h"
#include "itkBinaryMedianImageFilter.h"
#include "itkCudaAcceleratedFilter.h"

namespace itk
{
/** \class CudaBinaryMedianImageFilter
 * \brief Computes BinaryMedianImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryMedianImageFilter
  : public CudaAcceleratedFilter<BinaryMedianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryMedianImageFilter);

  using Self = CudaBinaryMedianImageFilter;
  using Superclass = BinaryMedianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryMedianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::BinaryMedian(inputs.front(),
                                    CudaDetail::ToRadius(this->GetRadius()),
                                    CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                    CudaDetail::ToPixelValue(this->GetBackgroundValue()));
  }

protected:
  CudaBinaryMedianImageFilter() = default;
  ~CudaBinaryMedianImageFilter() override = default;
};
} // namespace itk

#endif
