#ifndef itkCudaRegionalMinimaImageFilter_h
#define itkCudaRegionalMinimaImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkRegionalMinimaImageFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaRegionalMinimaImageFilter
 * \brief Computes RegionalMinimaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaRegionalMinimaImageFilter
  : public CudaAcceleratedFilter<RegionalMinimaImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaRegionalMinimaImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::MarkExtrema(inputs.front(),
                                  CudaDetail::Extremum::Minimum,
                                  CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                  { CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                    CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                    CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                                    this->GetFlatIsMinima() });
  }
};
} // namespace itk

#endif
