#ifndef itkCudaRegionalMaximaImageFilter_h
#define itkCudaRegionalMaximaImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkRegionalMaximaImageFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaRegionalMaximaImageFilter
 * \brief Computes RegionalMaximaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaRegionalMaximaImageFilter
  : public CudaAcceleratedFilter<RegionalMaximaImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaRegionalMaximaImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::MarkExtrema(inputs.front(),
                                  CudaDetail::Extremum::Maximum,
                                  CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                  { CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                    CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                    CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                                    this->GetFlatIsMaxima() });
  }
};
} // namespace itk

#endif
