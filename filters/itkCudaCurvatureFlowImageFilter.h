#ifndef itkCudaCurvatureFlowImageFilter_h
#define itkCudaCurvatureFlowImageFilter_h

#include "detail/itkCudaFiniteDifferenceFilter.h"
#include "itkCurvatureFlowImageFilter.h"

namespace itk
{
/** \class CudaCurvatureFlowImageFilter
 * \brief Computes CurvatureFlowImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaCurvatureFlowImageFilter
  : public CudaFiniteDifferenceFilter<CurvatureFlowImageFilter<TInputImage, TOutputImage>,
                                      CurvatureFlowFunction<TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaCurvatureFlowImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::CurvatureFlow(inputs.front(),
                                    this->DescribeIterations(this->GetNumberOfIterations()),
                                    CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  void
  AfterRunOnGpu() override
  {
    this->SetElapsedIterations(this->GetNumberOfIterations());
  }
};
} // namespace itk

#endif
