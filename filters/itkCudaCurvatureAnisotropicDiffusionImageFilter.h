#ifndef itkCudaCurvatureAnisotropicDiffusionImageFilter_h
#define itkCudaCurvatureAnisotropicDiffusionImageFilter_h

#include "detail/itkCudaAnisotropicDiffusionFilter.h"
#include "itkCurvatureAnisotropicDiffusionImageFilter.h"

namespace itk
{
/** \class CudaCurvatureAnisotropicDiffusionImageFilter
 * \brief Computes CurvatureAnisotropicDiffusionImageFilter's pixels on a CUDA device.
 *
 * It makes its whole output at once, where ITK would diffuse each streamed part by itself.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaCurvatureAnisotropicDiffusionImageFilter
  : public CudaAnisotropicDiffusionFilter<CurvatureAnisotropicDiffusionImageFilter<TInputImage, TOutputImage>,
                                          CurvatureNDAnisotropicDiffusionFunction<TOutputImage>,
                                          CudaDetail::Flux::Curvature>
{
public:
  itkCudaFilterMacro(CudaCurvatureAnisotropicDiffusionImageFilter);
};
} // namespace itk

#endif
