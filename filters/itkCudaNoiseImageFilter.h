#ifndef itkCudaNoiseImageFilter_h
#define itkCudaNoiseImageFilter_h

#include "cuda/linear/Linear.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkNoiseImageFilter.h"

namespace itk
{
/** \class CudaNoiseImageFilter
 * \brief Computes NoiseImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaNoiseImageFilter
  : public CudaAcceleratedFilter<NoiseImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaNoiseImageFilter);

  using Self = CudaNoiseImageFilter;
  using Superclass = NoiseImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaNoiseImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::Noise(
      inputs.front(), CudaDetail::ToRadius(this->GetRadius()), CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaNoiseImageFilter() = default;
  ~CudaNoiseImageFilter() override = default;
};
} // namespace itk

#endif
