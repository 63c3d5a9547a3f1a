#ifndef itkCudaFiniteDifferenceFilter_h
#define itkCudaFiniteDifferenceFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDiffusionPlans.h"

namespace itk
{
/** \class CudaFiniteDifferenceFilter
 * \brief Internal. What the filters that iterate share. TFunction is the parent's own difference function.
 * \ingroup CudaFilters */
template <typename TParent, typename TFunction>
class ITK_TEMPLATE_EXPORT CudaFiniteDifferenceFilter : public CudaAcceleratedFilter<TParent>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFiniteDifferenceFilter);

protected:
  CudaFiniteDifferenceFilter() = default;
  ~CudaFiniteDifferenceFilter() override = default;

  /** The input in the output's type. Throws GpuUnavailable unless the iterations can run unwatched on the device. */
  CudaDetail::Plan
  StartIterations(const CudaDetail::Plan & input, IdentifierType count) const
  {
    CudaDetail::DemandReals<typename TParent::OutputImageType>();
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
    if (count > CudaDetail::MostIterations)
    {
      throw CudaDetail::GpuUnavailable("the GPU takes at most " + std::to_string(CudaDetail::MostIterations) +
                                       " iterations");
    }
    return CudaDetail::Cast(input, CudaDetail::PixelTypeOfImage<typename TParent::OutputImageType>());
  }

  CudaDetail::Differences
  GetDifferences(const CudaDetail::Plan & input) const
  {
    return CudaDetail::DifferencesOf(input, TParent::ImageDimension, this->GetUseImageSpacing());
  }
};
} // namespace itk

#endif
