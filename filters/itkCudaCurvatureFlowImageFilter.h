#ifndef itkCudaCurvatureFlowImageFilter_h
#define itkCudaCurvatureFlowImageFilter_h

#include "itkCudaFiniteDifferenceFilter.h"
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
  ITK_DISALLOW_COPY_AND_MOVE(CudaCurvatureFlowImageFilter);

  using Self = CudaCurvatureFlowImageFilter;
  using Superclass = CurvatureFlowImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaCurvatureFlowImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::Plan              plan = this->StartIterations(inputs.front(), this->GetNumberOfIterations());
    const CudaDetail::Differences differences = this->GetDifferences(plan);
    for (IdentifierType iteration = 0; iteration < this->GetNumberOfIterations(); ++iteration)
    {
      plan = CudaDetail::CurvatureFlow(plan, differences, this->GetTimeStep());
    }
    return plan;
  }

protected:
  CudaCurvatureFlowImageFilter() = default;
  ~CudaCurvatureFlowImageFilter() override = default;

  void
  AfterRunOnGpu() override
  {
    this->SetElapsedIterations(this->GetNumberOfIterations());
  }
};
} // namespace itk

#endif
