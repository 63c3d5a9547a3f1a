#ifndef itkCudaMeanImageFilter_h
#define itkCudaMeanImageFilter_h

#include "cuda/linear/Linear.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkMeanImageFilter.h"

namespace itk
{
/** \class CudaMeanImageFilter
 * \brief Computes MeanImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaMeanImageFilter
  : public CudaAcceleratedFilter<MeanImageFilter<TInputImage, TOutputImage>, CudaDetail::Accepts::Channels>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMeanImageFilter);

  using Self = CudaMeanImageFilter;
  using Superclass = MeanImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMeanImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::Mean(inputs.front(),
                            CudaDetail::ToRadius(this->GetRadius()),
                            CudaDetail::WindowEdge::Clamp,
                            CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaMeanImageFilter() = default;
  ~CudaMeanImageFilter() override = default;
};
} // namespace itk

#endif
