#ifndef itkCudaGrayscaleFillholeImageFilter_h
#define itkCudaGrayscaleFillholeImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkGrayscaleFillholeImageFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaGrayscaleFillholeImageFilter
 * \brief Computes GrayscaleFillholeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaGrayscaleFillholeImageFilter
  : public CudaAcceleratedFilter<GrayscaleFillholeImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaGrayscaleFillholeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::FillBasins(
      inputs.front(), TInputImage::ImageDimension, CudaDetail::ToConnectivity(this->GetFullyConnected()));
  }
};
} // namespace itk

#endif
