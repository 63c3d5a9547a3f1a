#include "itkCudaFilterBase.h"

#include "cuda/pixel/Copy.h"
#include "cuda/runtime/Context.h"
#include "detail/itkCudaWork.h"

#include <sstream>

namespace cudafilters::internal
{
namespace
{
thread_local int scopesWithoutFactory = 0;
} // namespace

WithoutFactory::WithoutFactory()
{
  ++scopesWithoutFactory;
}

WithoutFactory::~WithoutFactory()
{
  --scopesWithoutFactory;
}

bool
WithoutFactory::IsInForce()
{
  return scopesWithoutFactory > 0;
}

void
RefusePixels(const std::string & filter, const std::string & cause)
{
  itk::InvalidArgumentError error(__FILE__, __LINE__);
  error.SetDescription(filter + ": " + cause);
  throw itk::InvalidArgumentError(error);
}
} // namespace cudafilters::internal

namespace itk
{
using namespace CudaDetail; // NOLINT(google-build-using-namespace)
using cudafilters::DeviceMode;

CudaFilterBase::CudaFilterBase(std::unique_ptr<Ports> ports)
  : m_Ports(std::move(ports))
{}

CudaFilterBase::~CudaFilterBase() = default;

void
CudaFilterBase::SetDeviceMode(DeviceMode mode)
{
  if (m_DeviceMode != mode)
  {
    m_DeviceMode = mode;
    m_Ports->Filter().Modified();
  }
}

void
CudaFilterBase::SetDeviceMode(const std::string & name)
{
  SetDeviceMode(cudafilters::ParseDeviceMode(name));
}

std::string
CudaFilterBase::DescribeLastRun() const
{
  std::ostringstream text;
  text << m_LastRun;
  return text.str();
}

DeviceMode
CudaFilterBase::GetDeviceMode() const
{
  return m_DeviceMode ? *m_DeviceMode : cudafilters::GetDefaultDeviceMode();
}

void
CudaFilterBase::PrintDevice(std::ostream & os, Indent indent) const
{
  os << indent << "DeviceMode: ";
  m_DeviceMode ? os << *m_DeviceMode : os << "(default)";
  os << '\n' << indent << "LastRun: " << m_LastRun << '\n';
}

Plan
CudaFilterBase::MakeCastPlan(const Plans & inputs) const
{
  return Cast(MakePlan(inputs), m_Ports->OutputPixelType());
}

Graph
CudaFilterBase::MakeGraph() const
{
  Plans sources{ m_Ports->DescribeInput() };
  for (const OtherInput & other : GetOtherInputs())
  {
    sources.push_back(other.source);
  }
  const Plan result = MakeCastPlan(sources);
  return { sources, { result->prepare ? result : Copy(result) } };
}

bool
CudaFilterBase::RequestInput(bool isStreamed)
{
  m_ReasonForParent =
    m_StandsInForParent && isStreamed && DoesParentDifferWhenStreamed() ? "the filter is streamed" : "";
  if (IsLeftToParent())
  {
    return false;
  }

  // The plan comes first: making it may update a kernel image, and so change requests upstream.
  CudaDetail::Region needed;
  try
  {
    if (const CudaDetail::Region requested = m_Ports->RequestedOutput(); !requested.IsEmpty())
    {
      needed = MakeGraph().NeededRegions({ requested }).front();
    }
  }
  catch (const GpuUnavailable &) // NOLINT(bugprone-empty-catch): Generate meets it again, and reports it.
  {}
  catch (const ExceptionObject &)
  {
    if (!m_StandsInForParent)
    {
      throw;
    }
    m_ReasonForParent = "our class refuses these parameters";
    return false;
  }
  RequestInputForCpu(!needed.IsEmpty());
  if (!needed.IsEmpty())
  {
    m_Ports->WidenRequestedInput(needed);
  }
  return true;
}

void
CudaFilterBase::Generate()
{
  if (m_ServesChain)
  {
    GenerateOnCpu();
    return;
  }

  Work work{ m_Ports->Filter().GetNameOfClass(), m_DeviceMode, {}, {}, {}, {} };
  if (m_StandsInForParent && !IsLeftToParent())
  {
    m_ReasonForParent = FindDifferenceFromParent(m_Ports->ViewInput());
  }
  work.reasonForParent = m_ReasonForParent;
  work.describe = [this] {
    Work::OnGpu onGpu{ MakeGraph(), { m_Ports->ViewInput() }, { m_Ports->RequestedOutput() } };
    for (const OtherInput & other : GetOtherInputs())
    {
      onGpu.inputs.push_back(other.pixels);
    }
    return onGpu;
  };
  work.allocateOutputs = [this] { return std::vector{ m_Ports->AllocateOutput() }; };
  work.progress = [this](double share) { ReportProgress(share); };
  work.runOnCpu = [this] {
    if (m_LastRun.ranOnGpu) // ITK writes into that run's pinned output again.
    {
      WaitForCallersWork();
    }
    IsLeftToParent() ? GenerateAsParent() : GenerateOnCpu();
  };
  m_LastRun = Perform(work);
  if (m_LastRun.ranOnGpu)
  {
    AfterRunOnGpu();
  }
}

void
CudaFilterBase::ReportProgress(double share)
{
  ProcessObject & filter = m_Ports->Filter();
  filter.UpdateProgress(static_cast<float>(share));
  if (filter.GetAbortGenerateData())
  {
    throw ProcessAborted(__FILE__, __LINE__);
  }
}
} // namespace itk
