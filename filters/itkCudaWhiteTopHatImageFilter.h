#ifndef itkCudaWhiteTopHatImageFilter_h
#define itkCudaWhiteTopHatImageFilter_h

#include "detail/itkCudaTopHatFilter.h"
#include "itkGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkWhiteTopHatImageFilter.h"

namespace itk
{
/** \class CudaWhiteTopHatImageFilter
 * \brief Computes WhiteTopHatImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaWhiteTopHatImageFilter
  : public CudaTopHatFilter<WhiteTopHatImageFilter<TInputImage, TOutputImage, TKernel>,
                            GrayscaleMorphologicalOpeningImageFilter<TInputImage, TInputImage, TKernel>,
                            CudaDetail::Morphology::Erode>
{
public:
  itkCudaFilterMacro(CudaWhiteTopHatImageFilter);
};
} // namespace itk

#endif
