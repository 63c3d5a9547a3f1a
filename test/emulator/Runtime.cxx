// The emulated runtime's memory and streams. Streams do nothing until the host waits, and then take turns at
// random, so that work which lacks an event wait runs too early.
#include "Cards.h"
#include "Faults.h"
#include "Grid.h"

#include <cstdlib>
#include <deque>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace
{
/** True once a stream has passed the point where an event was recorded. */
using Marker = std::shared_ptr<bool>;

struct Task
{
  std::function<void()> work;
  Marker                prerequisite = nullptr;
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming)
struct CUstream_st
{
  std::deque<Task> tasks;
};

struct CUevent_st
{
  Marker latest = std::make_shared<bool>(true);
};
// NOLINTEND(readability-identifier-naming)

namespace
{
using Ranges = std::map<const char *, std::size_t>;

bool
Contains(const Ranges & ranges, const void * data, std::size_t bytes)
{
  const auto * first = static_cast<const char *>(data);
  const auto   next = ranges.upper_bound(first);
  return next != ranges.begin() && first + bytes <= std::prev(next)->first + std::prev(next)->second;
}

struct Device
{
  std::mutex             mutex;
  std::minstd_rand       random;
  std::list<CUstream_st> streams;
  Ranges                 allocations;
  Ranges                 pinned;

  /** By card. */
  std::map<int, CUstream_st> callersStreams;

  /** Runs the next task of a random stream that can go on. */
  void
  Step()
  {
    std::vector<CUstream_st *> ready;
    for (CUstream_st & stream : streams)
    {
      if (!stream.tasks.empty() && (!stream.tasks.front().prerequisite || *stream.tasks.front().prerequisite))
      {
        ready.push_back(&stream);
      }
    }
    if (!ready.empty())
    {
      std::deque<Task> & tasks = ready[random() % ready.size()]->tasks;
      tasks.front().work();
      tasks.pop_front();
    }
  }

  void
  Drain(const CUstream_st & stream)
  {
    while (!stream.tasks.empty())
    {
      Step();
    }
  }

  void
  DrainAll()
  {
    for (const CUstream_st & stream : streams)
    {
      Drain(stream);
    }
  }
};

Device &
TheDevice()
{
  static auto & device = *new Device;
  return device;
}

/** Runs one call of the runtime, alone. */
template <typename TCall>
cudaError_t
WithDevice(TCall call)
{
  Device &              device = TheDevice();
  const std::lock_guard lock(device.mutex);
  emulator::UseCurrentCard();
  if constexpr (std::is_void_v<decltype(call(device))>)
  {
    call(device);
    return cudaSuccess;
  }
  else
  {
    return call(device);
  }
}

bool
IsTimeToFail()
{
  const long calls = emulatedFaults.callsUntilFailure;
  emulatedFaults.callsUntilFailure = std::max(calls - 1, -1L);
  emulatedFaults.isBroken |= calls == 0 && emulatedFaults.failureIsSticky;
  return calls == 0 || emulatedFaults.isBroken;
}

cudaError_t
StatusOr(cudaError_t status = cudaSuccess)
{
  return emulatedFaults.isBroken ? cudaErrorIllegalAddress : status;
}

} // namespace

void
ResetEmulatedCard()
{
  WithDevice([](Device & device) {
    for (const auto & [data, bytes] : std::exchange(device.allocations, {}))
    {
      std::free(const_cast<char *>(data));
      emulatedFaults.freeBytes += bytes;
    }
    device.streams.clear();
    device.pinned.clear();
    emulator::RenewContext();
    emulatedFaults.pinnedBytes = 0;
    emulatedFaults.isBroken = false;
  });
}

void
EnqueueEmulatedCopy(void * to, const void * from, unsigned long bytes)
{
  WithDevice([&](Device & device) {
    const auto copy = [=] { std::memcpy(to, from, bytes); };
    Contains(device.pinned, from, bytes) ? device.callersStreams[*EmulatedCurrentCard()].tasks.push_back({ copy })
                                         : copy();
  });
}

int
emulator::FinishAllWork()
{
  Device &              device = TheDevice();
  const std::lock_guard lock(device.mutex);
  device.DrainAll();
  for (const Task & task : std::exchange(device.callersStreams[*EmulatedCurrentCard()].tasks, {}))
  {
    task.work();
  }
  return StatusOr();
}

cudaError_t
emulator::Launch(const cudaLaunchConfig_t & configuration, std::function<void()> thread)
{
  return WithDevice([&](Device & device) {
    if (configuration.gridDim.x == 0 || configuration.blockDim.x == 0 || configuration.blockDim.x > MostThreads ||
        configuration.dynamicSmemBytes > SharedBytes || configuration.stream == nullptr)
    {
      return cudaErrorInvalidValue;
    }
    if (IsTimeToFail())
    {
      return StatusOr(cudaErrorUnknown);
    }
    emulatedFaults.mostBlocksInALaunch = std::max(emulatedFaults.mostBlocksInALaunch, configuration.gridDim.x);
    configuration.stream->tasks.push_back(
      { [&device, configuration, body = std::move(thread)] { RunGrid(configuration, body, device.random); } });
    return cudaSuccess;
  });
}

// NOLINTBEGIN(readability-identifier-naming)
cudaError_t
cudaMalloc(void ** data, std::size_t bytes)
{
  return WithDevice([&](Device & device) {
    if (IsTimeToFail() || bytes > emulatedFaults.freeBytes || posix_memalign(data, 256, bytes) != 0)
    {
      return StatusOr(cudaErrorMemoryAllocation);
    }
    std::memset(*data, emulator::Poison, bytes);
    device.allocations[static_cast<char *>(*data)] = bytes;
    emulatedFaults.freeBytes -= bytes;
    return cudaSuccess;
  });
}

cudaError_t
cudaFree(void * data)
{
  return WithDevice([&](Device & device) {
    device.DrainAll();
    emulatedFaults.freeBytes += device.allocations.extract(static_cast<char *>(data)).mapped();
    std::free(data);
  });
}

cudaError_t
cudaMemGetInfo(std::size_t * free, std::size_t * total)
{
  return WithDevice([&](Device &) {
    *free = emulatedFaults.freeBytes;
    *total = emulator::MemoryBytes;
  });
}

cudaError_t
cudaHostRegister(void * data, std::size_t bytes, unsigned int /*flags*/)
{
  return WithDevice([&](Device & device) {
    if (IsTimeToFail() || emulatedFaults.refusesPinning)
    {
      return StatusOr(cudaErrorMemoryAllocation);
    }
    std::memset(data, emulator::Poison, bytes);
    device.pinned[static_cast<char *>(data)] = bytes;
    emulatedFaults.pinnedBytes += bytes;
    return cudaSuccess;
  });
}

cudaError_t
cudaHostUnregister(void * data)
{
  return WithDevice([&](Device & device) {
    const auto range = device.pinned.extract(static_cast<char *>(data));
    emulatedFaults.pinnedBytes -= range ? range.mapped() : 0;
  });
}

cudaError_t
cudaMemcpyAsync(void * to, const void * from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream)
{
  return WithDevice([&](Device & device) {
    const bool up = kind == cudaMemcpyHostToDevice;
    if (!Contains(device.allocations, up ? to : from, bytes))
    {
      return cudaErrorInvalidValue;
    }
    if (IsTimeToFail())
    {
      return StatusOr(cudaErrorUnknown);
    }
    stream->tasks.push_back({ [=] { std::memcpy(to, from, bytes); } });
    if (!Contains(device.pinned, up ? from : to, bytes))
    {
      device.Drain(*stream); // Pageable memory is the caller's again on return.
    }
    return cudaSuccess;
  });
}

cudaError_t
cudaStreamCreateWithFlags(cudaStream_t * stream, unsigned int /*flags*/)
{
  return WithDevice([&](Device & device) { *stream = &device.streams.emplace_back(); });
}

cudaError_t
cudaStreamDestroy(cudaStream_t stream)
{
  return WithDevice([&](Device & device) {
    device.Drain(*stream);
    device.streams.remove_if([stream](const CUstream_st & other) { return &other == stream; });
  });
}

cudaError_t
cudaStreamSynchronize(cudaStream_t stream)
{
  return WithDevice([&](Device & device) {
    device.Drain(*stream);
    return StatusOr();
  });
}

cudaError_t
cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int /*flags*/)
{
  return WithDevice([&](Device &) { stream->tasks.push_back({ [] {}, event->latest }); });
}

cudaError_t
cudaEventCreateWithFlags(cudaEvent_t * event, unsigned int /*flags*/)
{
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t
cudaEventDestroy(cudaEvent_t event)
{
  delete event;
  return cudaSuccess;
}

cudaError_t
cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
  return WithDevice([&](Device &) {
    event->latest = std::make_shared<bool>(false);
    stream->tasks.push_back({ [marker = event->latest] { *marker = true; } });
  });
}

cudaError_t
cudaEventElapsedTime(float * milliseconds, cudaEvent_t /*start*/, cudaEvent_t /*end*/)
{
  *milliseconds = std::numeric_limits<float>::quiet_NaN(); // An emulated time would only mislead.
  return cudaSuccess;
}

cudaError_t
cudaEventQuery(cudaEvent_t event)
{
  return WithDevice([&](Device & device) {
    while (device.random() % 2 == 0)
    {
      device.Step();
    }
    return *event->latest ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t
cudaEventSynchronize(cudaEvent_t event)
{
  return WithDevice([&](Device & device) {
    while (!*event->latest)
    {
      device.Step();
    }
    return StatusOr();
  });
}
// NOLINTEND(readability-identifier-naming)
