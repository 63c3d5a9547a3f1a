#ifndef itkCudaChain_h
#define itkCudaChain_h

#include "itkCudaFilterBase.h"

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

  /** Throws unless the filter takes what the chain so far makes. */
  void
  Add(itk::CudaFilterBase * filter);

  void
  Clear()
  {
    m_Links.clear();
  }

  std::size_t
  Size() const
  {
    return m_Links.size();
  }

  const std::type_info &
  OutputType() const;

  /** Lets the sources of the steps' kernel images show their changes. */
  void
  UpdateParameterInformation() const;

  itk::ModifiedTimeType
  GetMTime() const;

  Region
  MakeDomain(Region domain) const;

  Plan
  MakePlan(Plan plan) const;

  /** Runs one step after another with ITK's code. `progress` gets the share of the work done. */
  itk::DataObject::Pointer
  FilterOnCpu(itk::DataObject::Pointer image, const std::function<void(double)> & progress) const;

private:
  struct Link
  {
    itk::ProcessObject::Pointer owner;
    itk::CudaFilterBase *       filter;
  };

  const std::type_info * m_Input;
  std::vector<Link>      m_Links;
};
} // namespace cudafilters::internal

#endif
