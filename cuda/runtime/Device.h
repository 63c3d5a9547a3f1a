#ifndef cudafilters_Device_h
#define cudafilters_Device_h

#include "cuda/core/Tuning.h"

#include <cstddef>
#include <filesystem>
#include <memory>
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
 * thread, to have that done by the time a filter runs. After a failure that may pass, such as a full card, the next
 * call tries again. */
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
class CardProcess;
struct Card;

/** For a program that does not know of us: CUDA starts in a process of its own, which runs the first `program` given.
 * That is needless, and does not happen, once CUDA has started in this process. Each forked child starts another. */
void
UseCardProcess(const std::filesystem::path & program);

/** False after a failed start that is worth another try. */
bool
IsDeviceStarted();

/** Whether we had started CUDA in the process from which this one was forked. It cannot be called here then. */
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
  enum class Memory : std::uint8_t
  {
    Ours,
    Callers ///< The work reads the caller's device memory, and so needs CUDA in this process.
  };

  explicit DeviceScope(Memory memory = Memory::Ours);
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &
  operator=(const DeviceScope &) = delete;
  ~DeviceScope();

  const Card &
  GetCard() const
  {
    return *m_Card;
  }

  unsigned long long
  GetContextId() const
  {
    return m_ContextId;
  }

  /** What was current before. */
  void *
  GetCallersContext() const
  {
    return m_CallersContext;
  }

private:
  const DeviceScope *          m_Outer;
  const Card *                 m_Card = nullptr;
  std::shared_ptr<CardProcess> m_Process;
  unsigned long long           m_ContextId = 0;
  void *                       m_CallersContext = nullptr;
};
} // namespace internal
} // namespace cudafilters

#endif
