#ifndef itkCudaNeighborhoodOperatorImageFilter_h
#define itkCudaNeighborhoodOperatorImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaBorders.h"
#include "itkNeighborhoodOperatorImageFilter.h"
#include "plans/itkCudaLinearPlans.h"

namespace itk
{
/** \class CudaNeighborhoodOperatorImageFilter
 * \brief Computes NeighborhoodOperatorImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TOperatorValueType = typename TOutputImage::PixelType>
class ITK_TEMPLATE_EXPORT CudaNeighborhoodOperatorImageFilter
  : public CudaAcceleratedFilter<NeighborhoodOperatorImageFilter<TInputImage, TOutputImage, TOperatorValueType>,
                                 CudaDetail::Accepts::Channels>
{
public:
  itkCudaFilterMacro(CudaNeighborhoodOperatorImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const auto & taps = this->GetOperator();
    if (taps.Size() == 0)
    {
      throw CudaDetail::GpuUnavailable("the operator is empty");
    }
    const CudaDetail::Weights weights{ CudaDetail::ToRadius(taps.GetRadius()), { taps.Begin(), taps.End() } };
    const auto *              condition = const_cast<Self *>(this)->GetBoundaryCondition(); // ITK's getter lacks const.
    return CudaPlans::Correlate(
      inputs.front(), weights, CudaDetail::ToBorder(condition), CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  void
  GenerateOnCpu() override
  {
    const CudaDetail::RepeatedWrapping<TInputImage> wrapping(
      this->GetBoundaryCondition(), [this](auto * condition) { this->OverrideBoundaryCondition(condition); });
    Superclass::GenerateData();
  }
};
} // namespace itk

#endif
