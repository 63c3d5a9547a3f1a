#include "detail/itkCudaLink.h"

namespace cudafilters::internal
{
bool
Link::Runs(const itk::CudaFilterBase & filter) const
{
  const std::vector<Link> * links = m_Filter->GetLinks();
  return m_Filter == &filter || (links != nullptr && std::any_of(links->begin(), links->end(), [&](const Link & link) {
                                   return link.Runs(filter);
                                 }));
}

std::vector<itk::DataObject::Pointer>
Link::Parameters() const
{
  std::vector<itk::DataObject::Pointer> parameters;
  if (const std::vector<Link> * links = m_Filter->GetLinks())
  {
    for (const Link & link : *links)
    {
      const std::vector<itk::DataObject::Pointer> more = link.Parameters();
      parameters.insert(parameters.end(), more.begin(), more.end());
    }
    return parameters;
  }

  parameters = m_Owner->GetInputs();
  if (const std::vector<itk::DataObject::Pointer> indexed = m_Owner->GetIndexedInputs(); !indexed.empty())
  {
    // Only once, since an image may be its own mask.
    if (const auto first = std::find(parameters.begin(), parameters.end(), indexed.front()); first != parameters.end())
    {
      parameters.erase(first);
    }
  }
  parameters.erase(std::remove(parameters.begin(), parameters.end(), nullptr), parameters.end());
  return parameters;
}

itk::DataObject::Pointer
Link::FilterOnCpu(const itk::DataObject & image, const std::function<void(double)> & progress) const
{
  // ITK's threads must not see an exception from an observer, but they do look for a request to abort.
  const auto forward = [&](const itk::EventObject &) {
    try
    {
      progress(m_Owner->GetProgress());
    }
    catch (const itk::ProcessAborted &)
    {
      m_Owner->AbortGenerateDataOn();
    }
  };
  const unsigned long observer = m_Owner->AddObserver(itk::ProgressEvent(), forward);
  m_Filter->m_ServesChain = true;
  const OnExit             release([&] {
    m_Filter->m_ServesChain = false;
    m_Owner->RemoveObserver(observer);
  });
  itk::DataObject::Pointer result = GetPorts().FilterImage(image);
  progress(1);
  return result;
}
} // namespace cudafilters::internal
