#ifndef itkCudaValuedRegionalMinimaImageFilter_h
#define itkCudaValuedRegionalMinimaImageFilter_h

#include "detail/itkCudaValuedExtremaFilter.h"
#include "itkValuedRegionalMinimaImageFilter.h"

namespace itk
{
/** \class CudaValuedRegionalMinimaImageFilter
 * \brief Computes ValuedRegionalMinimaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaValuedRegionalMinimaImageFilter
  : public CudaValuedExtremaFilter<ValuedRegionalMinimaImageFilter<TInputImage, TOutputImage>,
                                   CudaDetail::Extremum::Minimum>
{
public:
  itkCudaFilterMacro(CudaValuedRegionalMinimaImageFilter);
};
} // namespace itk

#endif
