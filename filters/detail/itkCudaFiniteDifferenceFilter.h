#ifndef itkCudaFiniteDifferenceFilter_h
#define itkCudaFiniteDifferenceFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "plans/itkCudaDiffusionPlans.h"

namespace itk
{
/** \class CudaFiniteDifferenceFilter
 * \brief Internal. What the filters that iterate share. TFunction is the parent's own difference function.
 * \ingroup CudaFilters */
template <typename TParent, typename TFunction>
class ITK_TEMPLATE_EXPORT CudaFiniteDifferenceFilter : public CudaAcceleratedFilter<TParent>
{
protected:
  /** Throws GpuUnavailable if the host must see or change anything between the iterations. */
  CudaDetail::Iterations
  DescribeIterations(IdentifierType count) const
  {
    if (const auto * function = this->GetDifferenceFunction().GetPointer();
        function == nullptr || typeid(*function) != typeid(TFunction))
    {
      throw CudaDetail::GpuUnavailable("the GPU takes only ITK's own difference function");
    }
    if (this->GetManualReinitialization() || this->m_IsInitialized)
    {
      throw CudaDetail::GpuUnavailable("the GPU cannot continue an earlier run, as manual reinitialization does");
    }
    if (this->HasObserver(IterationEvent()))
    {
      throw CudaDetail::GpuUnavailable("an observer of IterationEvent may read the output after each iteration");
    }
    return { TParent::ImageDimension, this->GetUseImageSpacing(), this->GetTimeStep(), count };
  }
};
} // namespace itk

#endif
