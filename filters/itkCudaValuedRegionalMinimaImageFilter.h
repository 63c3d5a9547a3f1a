#ifndef itkCudaValuedRegionalMinimaImageFilter_h
#define itkCudaValuedRegionalMinimaImageFilter_h

#include "itkCudaValuedExtremaFilter.h"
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
  ITK_DISALLOW_COPY_AND_MOVE(CudaValuedRegionalMinimaImageFilter);

  using Self = CudaValuedRegionalMinimaImageFilter;
  using Superclass = ValuedRegionalMinimaImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaValuedRegionalMinimaImageFilter);

protected:
  CudaValuedRegionalMinimaImageFilter() = default;
  ~CudaValuedRegionalMinimaImageFilter() override = default;
};
} // namespace itk

#endif
