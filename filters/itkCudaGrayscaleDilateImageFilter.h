#ifndef itkCudaGrayscaleDilateImageFilter_h
#define itkCudaGrayscaleDilateImageFilter_h

#include "detail/itkCudaGrayscaleMorphologyFilter.h"
#include "itkGrayscaleDilateImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleDilateImageFilter
 * \brief Computes GrayscaleDilateImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleDilateImageFilter
  : public CudaGrayscaleMorphologyFilter<GrayscaleDilateImageFilter<TInputImage, TOutputImage, TKernel>,
                                         CudaDetail::Morphology::Dilate>
{
public:
  itkCudaFilterMacro(CudaGrayscaleDilateImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::GrayscaleMorphology(
      inputs.front(), CudaDetail::Morphology::Dilate, this->GetWindow(), CudaDetail::ToPixelValue(this->GetBoundary()));
  }
};
} // namespace itk

#endif
