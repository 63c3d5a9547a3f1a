#ifndef itkCudaGrayscaleFunctionErodeImageFilter_h
#define itkCudaGrayscaleFunctionErodeImageFilter_h

#include "detail/itkCudaFunctionMorphologyFilter.h"
#include "itkGrayscaleFunctionErodeImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleFunctionErodeImageFilter
 * \brief Computes GrayscaleFunctionErodeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleFunctionErodeImageFilter
  : public CudaFunctionMorphologyFilter<GrayscaleFunctionErodeImageFilter<TInputImage, TOutputImage, TKernel>,
                                        CudaDetail::Morphology::Erode>
{
public:
  itkCudaFilterMacro(CudaGrayscaleFunctionErodeImageFilter);
};
} // namespace itk

#endif
