#include "detail/itkCudaWork.h"

#include "cuda/runtime/Context.h"
#include "cuda/runtime/EarlyStart.h"
#include "cuda/runtime/System.h"
#include "itkCudaFilterBase.h"
#include "itkMultiThreaderBase.h"
#include "itkOutputWindow.h"

#include <atomic>
#include <fstream>
#include <iostream>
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
/** Starting CUDA pays once the work so far would have taken ITK about as long as what is left of the start. If the
 * start fails, so much work must add up again before the next try. */
bool
DoesStartingPay(double cpuSeconds)
{
  const auto startMicroseconds = static_cast<std::int64_t>(1e6 * (0.3 - SecondsSinceEarlyStart()));
  struct Spent
  {
    std::atomic<std::int64_t> microseconds{ 0 };
  };
  std::atomic<std::int64_t> & spentMicroseconds = OfThisProcess<Spent>().microseconds;
  const bool                  pays =
    (spentMicroseconds += static_cast<std::int64_t>(1e6 * std::min(cpuSeconds, 1.0))) >= startMicroseconds;
  if (pays && !GetDeviceInfo().problem.empty())
  {
    spentMicroseconds = 0;
  }
  return pays;
}

/** How long a propagation may run before ITK takes over. In `gpu` mode it never does. */
double
PatienceSeconds(DeviceMode mode, double cpuSeconds)
{
  return mode == DeviceMode::Auto ? GlobalTuning().leastPatienceSeconds + GlobalTuning().patience * cpuSeconds
                                  : std::numeric_limits<double>::infinity();
}

RunReport
PerformOnGpu(const Work & work, DeviceMode mode)
{
  const auto [graph, inputs, outputs] = work.describe();
  if (outputs.front().IsEmpty())
  {
    throw GpuUnavailable("the output has no pixels");
  }
  const Regions needed = graph.NeededRegions(outputs);
  for (std::size_t i = 0; i < inputs.size(); ++i)
  {
    if (!needed[i].IsEmpty() && (inputs[i].data == nullptr || !(needed[i].CroppedTo(inputs[i].region) == needed[i])))
    {
      throw GpuUnavailable("the input does not hold all the pixels that were requested");
    }
  }
  const double cpuSeconds = work.cpuSeconds.value_or(
    graph.EstimateCpuSeconds(outputs, itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads()));
  if (const std::string_view reason = mode == DeviceMode::Auto ? FindReasonNotToStart(cpuSeconds) : ""; !reason.empty())
  {
    throw GpuUnavailable(std::string(reason));
  }

  const DeviceScope scope;
  if (mode == DeviceMode::Auto && graph.EstimateDoubleSeconds(outputs, GetDeviceLimits()) > cpuSeconds)
  {
    throw GpuUnavailable("this card sums in double more slowly than ITK's threads");
  }
  const Execution execution =
    Execute(graph, inputs, work.allocateOutputs(), work.progress, PatienceSeconds(mode, cpuSeconds));
  return { true, execution.algorithms, execution.tiles, execution.uploadedBytes, execution.downloadedBytes };
}

/** If the CPU has to do the work, the report says why. */
RunReport
TryGpu(const Work & work)
{
  const auto about = [&](const std::string & message) { return work.name + ": " + message; };
  DeviceMode mode{};
  try
  {
    mode = work.mode ? *work.mode : GetDefaultDeviceMode();
    return mode == DeviceMode::Cpu ? RunReport{ false, "the device mode is cpu" } : PerformOnGpu(work, mode);
  }
  catch (const GpuUnavailable & error)
  {
    const std::string reason = error.what();
    if (mode == DeviceMode::Gpu)
    {
      throw itk::ExceptionObject(
        __FILE__, __LINE__, about("cannot run on the GPU, which the device mode demands: " + reason), ITK_LOCATION);
    }
    if (dynamic_cast<const DeviceError *>(&error) != nullptr && itk::Object::GetGlobalWarningDisplay())
    {
      itk::OutputWindowDisplayWarningText(("WARNING: " + about(reason + "; using the CPU instead\n")).c_str());
    }
    return { false, reason };
  }
  catch (const BadPixels & error)
  {
    RefusePixels(work.name, error.what());
  }
  catch (const std::invalid_argument & error)
  {
    throw itk::ExceptionObject(__FILE__, __LINE__, about(error.what()), ITK_LOCATION);
  }
  catch (const std::bad_alloc &)
  {
    throw itk::MemoryAllocationError(__FILE__, __LINE__, about("out of host memory"), ITK_LOCATION);
  }
}
} // namespace

std::string_view
FindReasonNotToStart(double cpuSeconds)
{
  return IsDeviceStarted() || DoesStartingPay(cpuSeconds) ? "" : "too little work to pay for starting CUDA";
}

RunReport
Perform(const Work & work)
{
  RunReport report =
    work.reasonForParent.empty()
      ? TryGpu(work)
      : RunReport{ false, "only ITK's code gives ITK's pixels, since " + std::string(work.reasonForParent) };
  if (!report.ranOnGpu)
  {
    const WithoutFactory withoutFactory;
    work.runOnCpu();
  }
  LogRun(work.name, report);
  return report;
}

void
LogRun(const std::string & name, const RunReport & report)
{
  // Each line is one write, so that the lines of several threads and processes stay whole.
  std::ostringstream line;
  line << name << " ran on " << report << '\n';
  if (IsLogEnabled())
  {
    Print(std::cerr, "cudafilters: " + line.str());
  }
  if (const char * tally = std::getenv(TallyVariable))
  {
    std::ofstream(tally, std::ios::app) << line.str();
  }
}
} // namespace cudafilters::internal
