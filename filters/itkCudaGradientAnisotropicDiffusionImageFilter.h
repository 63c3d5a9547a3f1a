#ifndef itkCudaGradientAnisotropicDiffusionImageFilter_h
#define itkCudaGradientAnisotropicDiffusionImageFilter_h

#include "detail/itkCudaAnisotropicDiffusionFilter.h"
#include "itkGradientAnisotropicDiffusionImageFilter.h"

namespace itk
{
/** \class CudaGradientAnisotropicDiffusionImageFilter
 * \brief Computes GradientAnisotropicDiffusionImageFilter's pixels on a CUDA device.
 *
 * It makes its whole output at once, where ITK would diffuse each streamed part by itself.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaGradientAnisotropicDiffusionImageFilter
  : public CudaAnisotropicDiffusionFilter<GradientAnisotropicDiffusionImageFilter<TInputImage, TOutputImage>,
                                          GradientNDAnisotropicDiffusionFunction<TOutputImage>,
                                          CudaDetail::Flux::Gradient>
{
public:
  itkCudaFilterMacro(CudaGradientAnisotropicDiffusionImageFilter);
};
} // namespace itk

#endif
