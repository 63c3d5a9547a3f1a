#include "cuda/runtime/Device.h"

#include "cuda/core/Tuning.h"
#include "cuda/runtime/Check.cuh"
#include "cuda/runtime/Context.h"
#include "cuda/runtime/Settings.h"
#include "cuda/runtime/System.h"

#include <atomic>

namespace cudafilters
{
namespace
{
using internal::Check;

/** The process that started CUDA, or zero. */
std::atomic<long> owner{ 0 };

std::atomic<unsigned long long> contextId{ 0 };

/** What was current when this thread's DeviceScope began. */
thread_local void * contextOfCaller = nullptr;

template <typename TFunction>
TFunction *
FindInDriver(const char * name)
{
  void * function = nullptr;
#if CUDART_VERSION >= 12050
  Check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault), "start");
#else
  Check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault), "start");
#endif
  if (function == nullptr)
  {
    throw internal::GpuUnavailable(std::string("the NVIDIA driver lacks ") + name);
  }
  return reinterpret_cast<TFunction *>(function);
}

/** The runtime could restore a caller's card only by starting a context on it, which takes its memory. */
struct Contexts
{
  int (*getCurrent)(void **) = FindInDriver<int(void **)>("cuCtxGetCurrent");
  int (*setCurrent)(void *) = FindInDriver<int(void *)>("cuCtxSetCurrent");
  int (*getId)(void *, unsigned long long *) = FindInDriver<int(void *, unsigned long long *)>("cuCtxGetId");
  int (*synchronize)() = FindInDriver<int()>("cuCtxSynchronize");
  int (*countCards)(int *) = FindInDriver<int(int *)>("cuDeviceGetCount");
  int (*getState)(int,
                  unsigned int *,
                  int *) = FindInDriver<int(int, unsigned int *, int *)>("cuDevicePrimaryCtxGetState");
  int (*retain)(void **, int) = FindInDriver<int(void **, int)>("cuDevicePrimaryCtxRetain");
  int (*release)(int) = FindInDriver<int(int)>("cuDevicePrimaryCtxRelease");
};

const Contexts &
TheContexts()
{
  static const Contexts contexts;
  return contexts;
}

/** Makes the card current, and returns the context that was. */
void *
Enter(int card)
{
  void * callers = nullptr;
  TheContexts().getCurrent(&callers);
  const cudaError_t status = cudaSetDevice(card);
  if (status != cudaSuccess)
  {
    TheContexts().setCurrent(callers);
  }
  Check(status, "select the card");
  if (unsigned long long id = 0; TheContexts().getId(nullptr, &id) == 0)
  {
    contextId = id;
  }
  return callers;
}

/** Loads only if the library holds code that this card can run. */
__global__ void
Probe()
{}

std::string
Dotted(int major, int minor)
{
  return std::to_string(major) + "." + std::to_string(minor);
}

struct Card
{
  DeviceInfo             info;
  internal::DeviceLimits limits;
};

void
Inspect(DeviceInfo & info, internal::DeviceLimits & limits)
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
  Check(cudaGetDeviceProperties(&properties, info.card), ("find card " + std::to_string(info.card)).c_str());
  info.name = properties.name;
  info.computeCapability = 10 * properties.major + properties.minor;
  info.memoryBytes = properties.totalGlobalMem;
  info.sharedMemoryPerBlock = properties.sharedMemPerBlockOptin;

  int floatsPerDouble = 0;
  cudaDeviceGetAttribute(&floatsPerDouble, cudaDevAttrSingleToDoublePrecisionPerfRatio, info.card);
  limits = { info.sharedMemoryPerBlock, properties.multiProcessorCount, floatsPerDouble > 4 };

  void *             callersContext = Enter(info.card);
  cudaFuncAttributes attributes{};
  const cudaError_t  status = cudaFuncGetAttributes(&attributes, Probe);
  TheContexts().setCurrent(callersContext);
  const std::string action = "load this build's kernels on the " + info.name + " (compute capability " +
                             Dotted(properties.major, properties.minor) + ")";
  Check(status, action.c_str());
}

Card
Start()
{
  Card card;
  card.info.card = GetCard();
  owner = internal::ProcessId();
  try
  {
    Inspect(card.info, card.limits);
  }
  catch (const internal::GpuUnavailable & error)
  {
    card.info.problem = error.what();
  }
  return card;
}

/** Never destroyed: filters may run while the process exits. */
const Card &
TheCard()
{
  if (internal::IsForkedChild())
  {
    static const auto & forked = *new Card{ { "this process was forked after CUDA started", "" }, {} };
    return forked;
  }
  static const auto & card = *new Card(Start());
  return card;
}
} // namespace

const DeviceInfo &
GetDeviceInfo()
{
  return TheCard().info;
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

unsigned long long
ContextId()
{
  return contextId;
}

void
WaitForCallersWork()
{
  if (IsForkedChild())
  {
    return;
  }
  const Contexts & driver = TheContexts();
  const auto       finish = [&driver](void * context) {
    if (context != nullptr && driver.setCurrent(context) == 0)
    {
      driver.synchronize();
    }
  };
  void * current = nullptr;
  int    cards = 0;
  driver.getCurrent(&current);
  driver.countCards(&cards);
  for (int card = 0; card < cards; ++card)
  {
    unsigned int flags = 0;
    int          isActive = 0;
    void *       primary = nullptr;
    if (driver.getState(card, &flags, &isActive) == 0 && isActive != 0 && driver.retain(&primary, card) == 0)
    {
      finish(primary);
      driver.release(card);
    }
  }
  finish(contextOfCaller == current ? nullptr : contextOfCaller);
  driver.setCurrent(current);
}

DeviceLimits
GetDeviceLimits()
{
  DeviceLimits limits = TheCard().limits;
  if (const std::size_t pretended = GlobalTuning().sharedMemoryPerBlock; pretended != 0)
  {
    limits.sharedMemoryPerBlock = pretended;
  }
  return limits;
}

DeviceScope::DeviceScope()
{
  const DeviceInfo & info = GetDeviceInfo();
  if (!info.problem.empty())
  {
    throw GpuUnavailable(info.problem);
  }
  contextOfCaller = m_CallersContext = Enter(info.card);
}

DeviceScope::~DeviceScope() // NOLINT(bugprone-exception-escape): the constructor has found the functions.
{
  contextOfCaller = nullptr;
  TheContexts().setCurrent(m_CallersContext);
}
} // namespace internal
} // namespace cudafilters
