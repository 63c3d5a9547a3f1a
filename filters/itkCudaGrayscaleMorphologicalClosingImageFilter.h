#ifndef itkCudaGrayscaleMorphologicalClosingImageFilter_h
#define itkCudaGrayscaleMorphologicalClosingImageFilter_h

#include "detail/itkCudaGrayscaleMorphologyFilter.h"
#include "itkGrayscaleMorphologicalClosingImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleMorphologicalClosingImageFilter
 * \brief Computes GrayscaleMorphologicalClosingImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleMorphologicalClosingImageFilter
  : public CudaGrayscaleMorphologyFilter<GrayscaleMorphologicalClosingImageFilter<TInputImage, TOutputImage, TKernel>,
                                         CudaDetail::Morphology::Dilate>
{
public:
  itkCudaFilterMacro(CudaGrayscaleMorphologicalClosingImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::OpenOrClose(
      inputs.front(), CudaDetail::Morphology::Dilate, this->GetWindow(), this->GetSafeBorder());
  }
};
} // namespace itk

#endif
