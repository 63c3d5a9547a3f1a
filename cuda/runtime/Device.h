#ifndef cudafilters_Device_h
#define cudafilters_Device_h

#include "cuda/core/Tuning.h"

#include <cstddef>
#include <string>

namespace cudafilters
{
/** The card that filters run on; SetCard chooses it. */
struct DeviceInfo
{
  /** Empty if the card is usable; otherwise the reason, and other fields may be unset. */
  std::string problem;

  std::string name;
  int         computeCapability = 0; ///< 90 stands for 9.0.
  int         driverVersion = 0;     ///< 13000 stands for CUDA 13.0.
  int         runtimeVersion = 0;
  std::size_t memoryBytes = 0;
  std::size_t sharedMemoryPerBlock = 0;
  int         card = 0;
};

/** Starts CUDA on the first call, which takes a few tenths of a second. Call it early, from any
 * thread, to have that done by the time a filter runs. */
const DeviceInfo &
GetDeviceInfo();

/** Memory held by the library, in use or kept for the next run. */
struct MemoryUsage
{
  std::size_t deviceBytes = 0;
  std::size_t pinnedBytes = 0;
};

MemoryUsage
GetMemoryUsage();

/** Frees the device and pinned memory that no image or running filter uses. */
void
ReleaseMemory();

namespace internal
{
bool
IsDeviceStarted();

/** CUDA cannot be called in a process forked after it started. */
bool
IsForkedChild();

/** Needs a usable card. */
DeviceLimits
GetDeviceLimits();

/** Makes the card current for this thread, and restores the caller's context afterwards.
 * Throws GpuUnavailable if there is no usable card. */
class DeviceScope
{
public:
  DeviceScope();
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &
  operator=(const DeviceScope &) = delete;
  ~DeviceScope();

private:
  void * m_CallersContext = nullptr;
};
} // namespace internal
} // namespace cudafilters

#endif
