#ifndef itkCudaValuedRegionalMaximaImageFilter_h
#define itkCudaValuedRegionalMaximaImageFilter_h

#include "itkCudaValuedExtremaFilter.h"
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
  ITK_DISALLOW_COPY_AND_MOVE(CudaValuedRegionalMaximaImageFilter);

  using Self = CudaValuedRegionalMaximaImageFilter;
  using Superclass = ValuedRegionalMaximaImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaValuedRegionalMaximaImageFilter);

protected:
  CudaValuedRegionalMaximaImageFilter() = default;
  ~CudaValuedRegionalMaximaImageFilter() override = default;
};
} // namespace itk

#endif
