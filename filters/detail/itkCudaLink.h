#ifndef itkCudaLink_h
#define itkCudaLink_h

#include "itkCudaFilterBase.h"

namespace cudafilters::internal
{
/** Internal. A CUDA filter as a step of a chain, which feeds it, chooses its device and reports. Keeps it alive. */
class Link
{
public:
  explicit Link(itk::CudaFilterBase & filter)
    : m_Owner(&filter.GetPorts().Filter())
    , m_Filter(&filter)
  {}

  const Ports &
  GetPorts() const
  {
    return m_Filter->GetPorts();
  }

  /** Whether this is `filter`, or a chain that holds it at any depth. */
  bool
  Runs(const itk::CudaFilterBase & filter) const;

  /** The inputs that the chain does not feed, such as a kernel or a mask. */
  std::vector<itk::DataObject::Pointer>
  Parameters() const;

  std::vector<OtherInput>
  OtherInputs() const
  {
    return m_Filter->GetOtherInputs();
  }

  Grid
  MakeGrid(const Grid & input) const
  {
    return m_Filter->MakeGrid(input);
  }

  void
  AfterRunOnGpu() const
  {
    m_Filter->AfterRunOnGpu();
  }

  /** The filter's plan, cast to its output's type. */
  Plan
  MakePlan(const Plans & inputs) const
  {
    return m_Filter->MakeCastPlan(inputs);
  }

  /** Runs ITK's code. `progress` gets the share of the work done, and may throw itk::ProcessAborted. */
  itk::DataObject::Pointer
  FilterOnCpu(const itk::DataObject & image, const std::function<void(double)> & progress) const;

private:
  itk::ProcessObject::Pointer m_Owner;
  itk::CudaFilterBase *       m_Filter;
};
} // namespace cudafilters::internal

#endif
