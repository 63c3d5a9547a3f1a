#include "itkCudaFilterBase.h"

#include "cuda/runtime/Context.h"
#include "cuda/runtime/Copy.h"
#include "cuda/runtime/Executor.h"
#include "itkCudaLog.h"
#include "itkMultiThreaderBase.h"
#include "itkOutputWindow.h"

#include <atomic>
#include <sstream>

std::ostream &
cudafilters::operator<<(std::ostream & stream, const RunReport & report)
{
  return stream << (report.ranOnGpu ? "gpu (" : "cpu (") << report.detail << ')';
}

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
} // namespace cudafilters::internal

namespace itk
{
using namespace CudaDetail; // NOLINT(google-build-using-namespace)
using cudafilters::DeviceMode;

namespace
{
/** Starting CUDA pays once the work so far would have taken ITK about as long as the start does. */
bool
DoesStartingPay(const Plan & plan, const CudaDetail::Region & output)
{
  constexpr std::int64_t           startMicroseconds = 300'000;
  static std::atomic<std::int64_t> spentMicroseconds{ 0 };

  const double seconds = EstimateCpuSeconds(plan, output) / MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  return (spentMicroseconds += static_cast<std::int64_t>(1e6 * std::min(seconds, 1.0))) >= startMicroseconds;
}

CudaDetail::Region
NeededOfSource(const Plan & plan, const CudaDetail::Region & output)
{
  return NeededRegions(InOrder(plan), output).front();
}

std::string
About(const ProcessObject & filter, const std::string & message)
{
  return std::string(filter.GetNameOfClass()) + ": " + message;
}
} // namespace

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
CudaFilterBase::MakeCastPlan(const Plan & input) const
{
  return Cast(MakePlan(input), m_Ports->OutputPixelType());
}

void
CudaFilterBase::RequestInput()
{
  // The plan comes first: making it may update a kernel image, and so change requests upstream.
  CudaDetail::Region needed;
  try
  {
    if (const CudaDetail::Region requested = m_Ports->RequestedOutput(); !requested.IsEmpty())
    {
      needed = NeededOfSource(MakeCastPlan(m_Ports->DescribeInput()), requested);
    }
  }
  catch (const GpuUnavailable &) // NOLINT(bugprone-empty-catch): Generate meets it again, and reports it.
  {}
  RequestInputForCpu(!needed.IsEmpty());
  if (!needed.IsEmpty())
  {
    m_Ports->WidenRequestedInput(needed);
  }
}

void
CudaFilterBase::Generate()
{
  if (m_ServesChain)
  {
    GenerateOnCpu();
    return;
  }

  const ProcessObject & filter = m_Ports->Filter();
  DeviceMode            mode{};
  std::string           reason = "the device mode is cpu";
  try
  {
    mode = GetDeviceMode();
    if (mode != DeviceMode::Cpu)
    {
      GenerateOnGpu(mode);
      return;
    }
  }
  catch (const GpuUnavailable & error)
  {
    reason = error.what();
    if (mode == DeviceMode::Gpu)
    {
      throw ExceptionObject(__FILE__,
                            __LINE__,
                            About(filter, "cannot run on the GPU, which the device mode demands: " + reason),
                            ITK_LOCATION);
    }
    if (dynamic_cast<const DeviceError *>(&error) != nullptr && Object::GetGlobalWarningDisplay())
    {
      OutputWindowDisplayWarningText(("WARNING: " + About(filter, reason + "; using the CPU instead\n")).c_str());
    }
  }
  catch (const std::invalid_argument & error)
  {
    throw ExceptionObject(__FILE__, __LINE__, About(filter, error.what()), ITK_LOCATION);
  }
  catch (const std::bad_alloc &)
  {
    throw MemoryAllocationError(__FILE__, __LINE__, About(filter, "out of host memory"), ITK_LOCATION);
  }
  if (m_LastRun.ranOnGpu) // ITK writes into that run's pinned output again.
  {
    WaitForCallersWork();
  }
  const WithoutFactory withoutFactory;
  GenerateOnCpu();
  Report({ false, reason });
}

void
CudaFilterBase::GenerateOnGpu(DeviceMode mode)
{
  const Plan               plan = MakeCastPlan(m_Ports->DescribeInput());
  const CudaDetail::Region requested = m_Ports->RequestedOutput();
  const CudaDetail::Region needed = NeededOfSource(plan, requested);
  const View               input = m_Ports->ViewInput();
  if (requested.IsEmpty())
  {
    throw GpuUnavailable("the output has no pixels");
  }
  if (input.data == nullptr || !(needed.CroppedTo(input.region) == needed))
  {
    throw GpuUnavailable("the input does not hold all the pixels that were requested");
  }
  if (mode == DeviceMode::Auto && !IsDeviceStarted() && !DoesStartingPay(plan, requested))
  {
    throw GpuUnavailable("too little work to pay for starting CUDA");
  }

  const DeviceScope scope;
  const Execution   execution =
    Execute(plan, input, m_Ports->AllocateOutput(), [this](double share) { ReportProgress(share); });
  Report({ true, execution.algorithms, execution.tiles, execution.uploadedBytes, execution.downloadedBytes });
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

void
CudaFilterBase::Report(cudafilters::RunReport report)
{
  m_LastRun = std::move(report);
  LogRun(m_Ports->Filter(), m_LastRun);
}
} // namespace itk
