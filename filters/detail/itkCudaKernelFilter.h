#ifndef itkCudaKernelFilter_h
#define itkCudaKernelFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaElements.h"
#include "itkKernelImageFilter.h"

namespace itk
{
/** \class CudaKernelFilter
 * \brief Internal. The base of filters with a flat structuring element.
 *
 * A parent's SetKernel analyses the element, which can take longer than a whole run on the GPU.
 * This class puts that off until the CPU path needs it.
 *
 * \ingroup CudaFilters */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaKernelFilter : public CudaAcceleratedFilter<TParent>
{
public:
  using KernelType = typename TParent::KernelType;

  void
  SetKernel(const KernelType & kernel) override
  {
    const bool defer = this->CanDeferAnalysis(kernel);
    if (defer)
    {
      KernelImageFilter<typename TParent::InputImageType, typename TParent::OutputImageType, KernelType>::SetKernel(
        kernel);
    }
    else
    {
      TParent::SetKernel(kernel);
    }
    m_AnalysisIsDeferred = defer;
  }

protected:
  /** Some parents reject an empty element, and must still do so at once. */
  virtual bool
  CanDeferAnalysis(const KernelType & kernel) const
  {
    return CudaDetail::HasMembers(kernel);
  }

  void
  AnalyzeDeferredKernel()
  {
    if (std::exchange(m_AnalysisIsDeferred, false))
    {
      TParent::SetKernel(this->GetKernel());
    }
  }

  void
  GenerateOnCpu() override
  {
    this->GenerateAsParent();
  }

  void
  GenerateAsParent() final
  {
    this->AnalyzeDeferredKernel();
    TParent::GenerateData();
  }

private:
  bool m_AnalysisIsDeferred = false;
};
} // namespace itk

#endif
