#include "cuda/runtime/Device.h"

#include "cuda/runtime/Check.cuh"
#include "cuda/runtime/System.h"

#include <atomic>

namespace cudafilters
{
namespace
{
using internal::Check;

constexpr int Card = 0;

/** The process that started CUDA, or zero. */
std::atomic<long> owner{ 0 };

/** Loads only if the library holds code that this card can run. */
__global__ void
Probe()
{}

std::string
Dotted(int major, int minor)
{
  return std::to_string(major) + "." + std::to_string(minor);
}

void
Inspect(DeviceInfo & info)
{
  info.runtimeVersion = CUDART_VERSION;
  cudaDriverGetVersion(&info.driverVersion);
  if (info.driverVersion == 0)
  {
    throw internal::GpuUnavailable("no NVIDIA driver is installed");
  }
  if (info.driverVersion / 1000 < info.runtimeVersion / 1000)
  {
    throw internal::GpuUnavailable("the NVIDIA driver supports CUDA " +
                                   Dotted(info.driverVersion / 1000, info.driverVersion % 1000 / 10) +
                                   ", and this build needs " + Dotted(info.runtimeVersion / 1000, 0));
  }

  cudaDeviceProp properties{};
  Check(cudaGetDeviceProperties(&properties, Card), "find a card");
  info.name = properties.name;
  info.computeCapability = 10 * properties.major + properties.minor;
  info.memoryBytes = properties.totalGlobalMem;
  info.sharedMemoryPerBlock = properties.sharedMemPerBlockOptin;

  int callersDevice = Card;
  cudaGetDevice(&callersDevice);
  Check(cudaSetDevice(Card), "start");
  cudaFuncAttributes attributes{};
  const cudaError_t  status = cudaFuncGetAttributes(&attributes, Probe);
  cudaSetDevice(callersDevice);
  const std::string action = "load this build's kernels on the " + info.name + " (compute capability " +
                             Dotted(properties.major, properties.minor) + ")";
  Check(status, action.c_str());
}

DeviceInfo
Start()
{
  owner = internal::ProcessId();
  DeviceInfo info;
  try
  {
    Inspect(info);
  }
  catch (const internal::GpuUnavailable & error)
  {
    info.problem = error.what();
  }
  return info;
}
} // namespace

const DeviceInfo &
GetDeviceInfo()
{
  // Never destroyed: filters may run while the process exits.
  if (internal::IsForkedChild())
  {
    static const auto & forked = *new DeviceInfo{ "this process was forked after CUDA started", "" };
    return forked;
  }
  static const auto & info = *new DeviceInfo(Start());
  return info;
}

namespace internal
{
bool
IsDeviceStarted()
{
  return owner != 0;
}

bool
IsForkedChild()
{
  return IsDeviceStarted() && owner != ProcessId();
}

DeviceScope::DeviceScope()
{
  if (const std::string & problem = GetDeviceInfo().problem; !problem.empty())
  {
    throw GpuUnavailable(problem);
  }
  Check(cudaGetDevice(&m_CallersDevice), "name the current card");
  if (m_CallersDevice != Card)
  {
    Check(cudaSetDevice(Card), "select the card");
  }
}

DeviceScope::~DeviceScope()
{
  if (m_CallersDevice != Card)
  {
    cudaSetDevice(m_CallersDevice);
  }
}
} // namespace internal
} // namespace cudafilters
