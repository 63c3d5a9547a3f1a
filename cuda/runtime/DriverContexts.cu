#include "cuda/runtime/DriverContexts.h"

#include "cuda/runtime/Calls.cuh"

namespace cudafilters::internal
{
namespace
{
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
    throw GpuUnavailable(std::string("the NVIDIA driver lacks ") + name);
  }
  return reinterpret_cast<TFunction *>(function);
}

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
} // namespace

void *
EnterCard(int card)
{
  void * callers = nullptr;
  TheContexts().getCurrent(&callers);
  const cudaError_t status = ClearError(cudaSetDevice(card));
  if (status != cudaSuccess)
  {
    TheContexts().setCurrent(callers);
  }
  Check(status, "select the card");
  return callers;
}

void
RestoreContext(void * context)
{
  TheContexts().setCurrent(context);
}

unsigned long long
IdOfCurrentContext()
{
  unsigned long long id = 0;
  TheContexts().getId(nullptr, &id);
  return id;
}

void
FinishAllContexts(void * other)
{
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
  finish(other == current ? nullptr : other);
  driver.setCurrent(current);
}
} // namespace cudafilters::internal
