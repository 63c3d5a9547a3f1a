#ifndef itkCudaMeanImageFilter_h
#define itkCudaMeanImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkMeanImageFilter.h"
#include "plans/itkCudaLinearPlans.h"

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
  itkCudaFilterMacro(CudaMeanImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Mean(
      inputs.front(), CudaDetail::ToRadius(this->GetRadius()), CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
