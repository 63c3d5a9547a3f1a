#ifndef itkCudaGrayscaleFunctionDilateImageFilter_h
#define itkCudaGrayscaleFunctionDilateImageFilter_h

#include "detail/itkCudaFunctionMorphologyFilter.h"
#include "itkGrayscaleFunctionDilateImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleFunctionDilateImageFilter
 * \brief Computes GrayscaleFunctionDilateImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleFunctionDilateImageFilter
  : public CudaFunctionMorphologyFilter<GrayscaleFunctionDilateImageFilter<TInputImage, TOutputImage, TKernel>,
                                        CudaDetail::Morphology::Dilate>
{
public:
  itkCudaFilterMacro(CudaGrayscaleFunctionDilateImageFilter);
};
} // namespace itk

#endif
