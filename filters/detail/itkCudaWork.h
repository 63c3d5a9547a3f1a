#ifndef itkCudaWork_h
#define itkCudaWork_h

#include "cuda/executor/Executor.h"
#include "cuda/runtime/Settings.h"
#include "itkCudaRunReport.h"

namespace cudafilters::internal
{
/** Internal. What one filter has to do, in the terms of either device. */
struct Work
{
  struct OnGpu
  {
    Graph             graph;
    std::vector<View> inputs;
    Regions           outputs;
  };

  /** For messages and the log. */
  std::string name;

  /** If unset, the default mode applies. */
  std::optional<DeviceMode> mode;

  /** Throws GpuUnavailable. */
  std::function<OnGpu()> describe;

  /** Called only once the GPU is chosen, within a DeviceScope. */
  std::function<std::vector<View>()> allocateOutputs;

  ProgressCallback      progress;
  std::function<void()> runOnCpu;

  /** If not empty: why only ITK's own code gives ITK's pixels. The CPU then runs in any mode. */
  std::string_view reasonForParent{};

  /** The time that `runOnCpu` would take, if that is not ITK's. */
  std::optional<double> cpuSeconds{};
};

/** Why `auto` does not start CUDA for work of so many seconds on the CPU, or else nothing. The seconds add up. */
std::string_view
FindReasonNotToStart(double cpuSeconds);

/** Runs on the device that the mode and the work allow, and logs that. Throws ITK's exceptions. */
RunReport
Perform(const Work & work);

/** Adds a line to the log and to the tally of `cudafilters exec`, if they are on. */
void
LogRun(const std::string & name, const RunReport & report);
} // namespace cudafilters::internal

#endif
