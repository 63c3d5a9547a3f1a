#ifndef itkCudaBlackTopHatImageFilter_h
#define itkCudaBlackTopHatImageFilter_h

#include "detail/itkCudaTopHatFilter.h"
#include "itkBlackTopHatImageFilter.h"
#include "itkGrayscaleMorphologicalClosingImageFilter.h"

namespace itk
{
/** \class CudaBlackTopHatImageFilter
 * \brief Computes BlackTopHatImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBlackTopHatImageFilter
  : public CudaTopHatFilter<BlackTopHatImageFilter<TInputImage, TOutputImage, TKernel>,
                            GrayscaleMorphologicalClosingImageFilter<TInputImage, TInputImage, TKernel>,
                            CudaDetail::Morphology::Dilate>
{
public:
  itkCudaFilterMacro(CudaBlackTopHatImageFilter);
};
} // namespace itk

#endif
