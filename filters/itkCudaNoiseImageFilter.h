#ifndef itkCudaNoiseImageFilter_h
#define itkCudaNoiseImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkNoiseImageFilter.h"
#include "plans/itkCudaLinearPlans.h"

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
  itkCudaFilterMacro(CudaNoiseImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Noise(
      inputs.front(), CudaDetail::ToRadius(this->GetRadius()), CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
