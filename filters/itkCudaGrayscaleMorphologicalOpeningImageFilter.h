#ifndef itkCudaGrayscaleMorphologicalOpeningImageFilter_h
#define itkCudaGrayscaleMorphologicalOpeningImageFilter_h

#include "detail/itkCudaGrayscaleMorphologyFilter.h"
#include "itkGrayscaleMorphologicalOpeningImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleMorphologicalOpeningImageFilter
 * \brief Computes GrayscaleMorphologicalOpeningImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleMorphologicalOpeningImageFilter
  : public CudaGrayscaleMorphologyFilter<GrayscaleMorphologicalOpeningImageFilter<TInputImage, TOutputImage, TKernel>,
                                         CudaDetail::Morphology::Erode>
{
public:
  itkCudaFilterMacro(CudaGrayscaleMorphologicalOpeningImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::OpenOrClose(
      inputs.front(), CudaDetail::Morphology::Erode, this->GetWindow(), this->GetSafeBorder());
  }
};
} // namespace itk

#endif
