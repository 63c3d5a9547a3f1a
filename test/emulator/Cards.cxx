// The emulated driver: its version, its cards and their contexts.
#include "Cards.h"

#include "Faults.h"
#include "cuda_runtime.h"

#include <atomic>
#include <map>
#include <mutex>
#include <string_view>

EmulatedFaults emulatedFaults;

namespace
{
constexpr int Multiprocessors = 2;
constexpr int Cards = 2;

/** A context is the address of its card's number. */
int                             contexts[Cards] = { 0, 1 };
thread_local int                currentCard = -1;
std::atomic<unsigned long long> contextId{ 1 };
std::mutex                      usedCardsMutex;

int
GetContext(void ** context)
{
  *context = currentCard < 0 ? nullptr : &contexts[currentCard];
  return 0;
}

int
SetContext(void * context)
{
  currentCard = context == nullptr ? -1 : *static_cast<int *>(context);
  return 0;
}

int
GetContextId(void * /*context*/, unsigned long long * id)
{
  *id = contextId;
  return 0;
}

int
Synchronize()
{
  return emulator::FinishAllWork();
}

int
CountCards(int * count)
{
  *count = Cards;
  return 0;
}

int
GetState(int card, unsigned int * /*flags*/, int * isActive)
{
  const std::lock_guard lock(usedCardsMutex);
  *isActive = static_cast<int>(emulatedFaults.usedCards >> card & 1U);
  return 0;
}

int
Retain(void ** context, int card)
{
  *context = &contexts[card];
  return 0;
}

int
Release(int /*card*/)
{
  return 0;
}
} // namespace

int *
EmulatedCurrentCard()
{
  return &currentCard;
}

void
emulator::UseCurrentCard()
{
  const std::lock_guard lock(usedCardsMutex);
  currentCard = std::max(currentCard, 0);
  emulatedFaults.usedCards |= 1U << currentCard;
}

void
emulator::RenewContext()
{
  ++contextId;
}

cudaError_t
emulator::LoadKernel()
{
  return emulatedFaults.hasKernelsForCard ? cudaSuccess : cudaErrorNoKernelImageForDevice;
}

// NOLINTBEGIN(readability-identifier-naming)
const char *
cudaGetErrorString(cudaError_t status)
{
  switch (status)
  {
    case cudaErrorIllegalAddress:
      return "an illegal memory access was encountered";
    case cudaErrorInvalidDevice:
      return "invalid device ordinal";
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorNoDevice:
      return "no CUDA-capable device is detected";
    case cudaErrorNoKernelImageForDevice:
      return "no kernel image is available for execution on the device";
    default:
      return "unknown error";
  }
}

cudaError_t
cudaGetLastError()
{
  return cudaSuccess;
}

cudaError_t
cudaDriverGetVersion(int * version)
{
  *version = emulatedFaults.driverVersion;
  return cudaSuccess;
}

cudaError_t
cudaGetDeviceProperties(cudaDeviceProp * properties, int device)
{
  *properties = { "emulated device", 7, 5, emulator::MemoryBytes, emulator::SharedBytes, Multiprocessors };
  static const bool areHidden =
    std::getenv("CUDA_VISIBLE_DEVICES") != nullptr && *std::getenv("CUDA_VISIBLE_DEVICES") == 0;
  return areHidden ? cudaErrorNoDevice : device < Cards ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t
cudaDeviceGetAttribute(int * value, int attribute, int /*device*/)
{
  if (attribute == cudaDevAttrComputeMode)
  {
    *value = std::getenv("CUDAFILTERS_TEST_EXCLUSIVE_CARD") != nullptr ? cudaComputeModeExclusiveProcess : 0;
    return cudaSuccess;
  }
  *value = std::getenv("CUDAFILTERS_TEST_FAST_DOUBLES") != nullptr ? 2 : 32; // Floats for each double.
  return cudaSuccess;
}

cudaError_t
cudaGetDriverEntryPointByVersion(const char * name, void ** function, unsigned int /*version*/, int /*flags*/)
{
  const std::map<std::string_view, void *> functions{
    { "cuCtxGetCurrent", reinterpret_cast<void *>(GetContext) },
    { "cuCtxSetCurrent", reinterpret_cast<void *>(SetContext) },
    { "cuCtxGetId", reinterpret_cast<void *>(GetContextId) },
    { "cuCtxSynchronize", reinterpret_cast<void *>(Synchronize) },
    { "cuDeviceGetCount", reinterpret_cast<void *>(CountCards) },
    { "cuDevicePrimaryCtxGetState", reinterpret_cast<void *>(GetState) },
    { "cuDevicePrimaryCtxRetain", reinterpret_cast<void *>(Retain) },
    { "cuDevicePrimaryCtxRelease", reinterpret_cast<void *>(Release) }
  };
  *function = functions.at(name);
  return cudaSuccess;
}

cudaError_t
cudaSetDevice(int device)
{
  if (!emulatedFaults.hasRoomForContext)
  {
    return cudaErrorMemoryAllocation;
  }
  currentCard = device;
  emulator::UseCurrentCard();
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)
