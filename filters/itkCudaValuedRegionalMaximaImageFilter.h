#ifndef itkCudaValuedRegionalMaximaImageFilter_h
#define itkCudaValuedRegionalMaximaImageFilter_h

#include "detail/itkCudaValuedExtremaFilter.h"
#include "itkValuedRegionalMaximaImageFilter.h"

namespace itk
{
/** \class CudaValuedRegionalMaximaImageFilter
 * \brief Computes ValuedRegionalMaximaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaValuedRegionalMaximaImageFilter
  : public CudaValuedExtremaFilter<ValuedRegionalMaximaImageFilter<TInputImage, TOutputImage>,
                                   CudaDetail::Extremum::Maximum>
{
public:
  itkCudaFilterMacro(CudaValuedRegionalMaximaImageFilter);
};
} // namespace itk

#endif
