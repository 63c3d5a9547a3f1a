#ifndef itkCudaFunctionMorphologyFilter_h
#define itkCudaFunctionMorphologyFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaBorders.h"
#include "plans/itkCudaMorphologyPlans.h"

namespace itk
{
/** \class CudaFunctionMorphologyFilter
 * \brief Internal. The base of dilation and erosion by an element with heights.
 * \ingroup CudaFilters */
template <typename TParent, CudaDetail::Morphology VOperation>
class ITK_TEMPLATE_EXPORT CudaFunctionMorphologyFilter : public CudaAcceleratedFilter<TParent>
{
public:
  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const auto &                    kernel = this->GetKernel();
    std::vector<CudaDetail::Height> heights;
    for (unsigned int i = 0; i < kernel.Size(); ++i)
    {
      if (kernel[i] > typename TParent::KernelPixelType{})
      {
        heights.push_back({ CudaDetail::ToTriple<int>(kernel.GetOffset(i)),
                            CudaDetail::ToPixelValue(static_cast<typename TParent::PixelType>(kernel[i])) });
      }
    }
    return CudaPlans::FunctionMorphology(inputs.front(),
                                         VOperation,
                                         CudaDetail::ToRadius(kernel.GetRadius()),
                                         heights,
                                         CudaDetail::ToBorder(this->GetBoundaryCondition()));
  }

protected:
  void
  GenerateOnCpu() override
  {
    const CudaDetail::RepeatedWrapping<typename TParent::InputImageType> wrapping(
      this->GetBoundaryCondition(), [this](auto * condition) { this->OverrideBoundaryCondition(condition); });
    TParent::GenerateData();
  }
};
} // namespace itk

#endif
