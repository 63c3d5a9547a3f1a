#ifndef itkCudaBoxMeanImageFilter_h
#define itkCudaBoxMeanImageFilter_h

#include "cuda/linear/Linear.h"
#include "itkBoxMeanImageFilter.h"
#include "itkCudaAcceleratedFilter.h"

namespace itk
{
/** \class CudaBoxMeanImageFilter
 * \brief Computes BoxMeanImageFilter's pixels on a CUDA device.
 *
 * Where sums are not exact in double, ITK's rounding varies with its number of work units. This
 * filter then adds each window up by itself.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaBoxMeanImageFilter
  : public CudaAcceleratedFilter<BoxMeanImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBoxMeanImageFilter);

  using Self = CudaBoxMeanImageFilter;
  using Superclass = BoxMeanImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBoxMeanImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::Mean(inputs.front(),
                            CudaDetail::ToRadius(this->GetRadius()),
                            CudaDetail::WindowEdge::Crop,
                            CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaBoxMeanImageFilter() = default;
  ~CudaBoxMeanImageFilter() override = default;
};
} // namespace itk

#endif
