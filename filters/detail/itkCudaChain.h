#ifndef itkCudaChain_h
#define itkCudaChain_h

#include "detail/itkCudaLink.h"

namespace cudafilters::internal
{
/** Internal. The steps of a CudaChainImageFilter, without their image types. */
class Chain
{
public:
  /** `input` is the type of image that the first step must take. */
  explicit Chain(const std::type_info & input)
    : m_Input(&input)
  {}

  /** Throws unless the filter takes what the chain so far makes, and if it runs `owner`, whose steps these are. */
  void
  Add(itk::CudaFilterBase * filter, const itk::CudaFilterBase & owner);

  void
  Clear()
  {
    m_Links.clear();
  }

  const std::vector<Link> &
  Links() const
  {
    return m_Links;
  }

  const std::type_info &
  OutputType() const;

  /** Lets the sources of the steps' kernels and masks show their changes. Throws if `owner` feeds itself. */
  void
  UpdateParameterInformation(itk::ProcessObject & owner) const;

  /** Updates the steps' kernels and masks. They are not inputs of the chain, so ITK's pipeline does not. */
  void
  UpdateParameters() const;

  itk::ModifiedTimeType
  GetMTime() const;

  /** The masks and other further inputs of all steps, in their order. */
  std::vector<OtherInput>
  OtherInputs() const;

  Grid
  MakeGrid(Grid grid) const;

  /** Leaves it to ITK to refuse a mask that lies elsewhere than its step's input, by the tolerances of its filters. */
  Plan
  MakePlan(const Plans & inputs, double coordinateTolerance, double directionTolerance) const;

  /** Runs one step after another with ITK's code. `progress` gets the share of the work done. */
  itk::DataObject::Pointer
  FilterOnCpu(itk::DataObject::Pointer image, const std::function<void(double)> & progress) const;

private:
  void
  ForEachParameter(const std::function<void(itk::DataObject &)> & visit) const;

  const std::type_info * m_Input;
  std::vector<Link>      m_Links;
};
} // namespace cudafilters::internal

#endif
