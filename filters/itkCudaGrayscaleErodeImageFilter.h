#ifndef itkCudaGrayscaleErodeImageFilter_h
#define itkCudaGrayscaleErodeImageFilter_h

#include "detail/itkCudaGrayscaleMorphologyFilter.h"
#include "itkGrayscaleErodeImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleErodeImageFilter
 * \brief Computes GrayscaleErodeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleErodeImageFilter
  : public CudaGrayscaleMorphologyFilter<GrayscaleErodeImageFilter<TInputImage, TOutputImage, TKernel>,
                                         CudaDetail::Morphology::Erode>
{
public:
  itkCudaFilterMacro(CudaGrayscaleErodeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::GrayscaleMorphology(
      inputs.front(), CudaDetail::Morphology::Erode, this->GetWindow(), CudaDetail::ToPixelValue(this->GetBoundary()));
  }
};
} // namespace itk

#endif
