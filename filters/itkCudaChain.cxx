#include "itkCudaChain.h"

namespace cudafilters::internal
{
void
Chain::Add(itk::CudaFilterBase * filter)
{
  if (filter == nullptr)
  {
    itkGenericExceptionMacro(<< "CudaChainImageFilter: the filter to add is null");
  }
  if (filter->GetPorts().InputType() != OutputType())
  {
    itkGenericExceptionMacro(<< "CudaChainImageFilter: filter " << Size() + 1 << ", a "
                             << filter->GetPorts().Filter().GetNameOfClass() << ", must take "
                             << (m_Links.empty() ? "a scalar image of the input's component type"
                                                 : "the type of image that the one before it makes"));
  }
  m_Links.push_back({ &filter->GetPorts().Filter(), filter });
}

const std::type_info &
Chain::OutputType() const
{
  return m_Links.empty() ? *m_Input : m_Links.back().filter->GetPorts().OutputType();
}

void
Chain::UpdateParameterInformation() const
{
  for (const Link & link : m_Links)
  {
    if (itk::DataObject * parameters = link.filter->GetParameterInput())
    {
      parameters->UpdateOutputInformation();
    }
  }
}

itk::ModifiedTimeType
Chain::GetMTime() const
{
  itk::ModifiedTimeType latest = 0;
  for (const Link & link : m_Links)
  {
    latest = std::max(latest, link.owner->GetMTime());
    if (const itk::DataObject * parameters = link.filter->GetParameterInput())
    {
      latest = std::max({ latest, parameters->GetMTime(), parameters->GetPipelineMTime() });
    }
  }
  return latest;
}

Region
Chain::MakeDomain(Region domain) const
{
  for (const Link & link : m_Links)
  {
    domain = link.filter->MakeDomain(domain);
  }
  return domain;
}

Plan
Chain::MakePlan(Plan plan) const
{
  for (const Link & link : m_Links)
  {
    plan = link.filter->MakeCastPlan(plan);
  }
  return plan;
}

itk::DataObject::Pointer
Chain::FilterOnCpu(itk::DataObject::Pointer image, const std::function<void(double)> & progress) const
{
  double done = 0;
  for (const Link & link : m_Links)
  {
    // ITK's threads must not see an exception from an observer, but they do look for a request to abort.
    const auto forward = [&](const itk::EventObject &) {
      try
      {
        progress((done + link.owner->GetProgress()) / static_cast<double>(Size()));
      }
      catch (const itk::ProcessAborted &)
      {
        link.owner->AbortGenerateDataOn();
      }
    };
    const unsigned long observer = link.owner->AddObserver(itk::ProgressEvent(), forward);
    link.filter->m_ServesChain = true;
    const OnExit release([&] {
      link.filter->m_ServesChain = false;
      link.owner->RemoveObserver(observer);
    });
    image = link.filter->GetPorts().FilterImage(*image);
    progress(++done / static_cast<double>(Size()));
  }
  return image;
}
} // namespace cudafilters::internal
