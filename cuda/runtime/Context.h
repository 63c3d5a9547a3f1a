#ifndef cudafilters_Context_h
#define cudafilters_Context_h

#include "cuda/runtime/System.h"

#include <atomic>
#include <map>
#include <mutex>

namespace cudafilters::internal
{
/** Identifies the CUDA context of this thread's DeviceScope, or else of the latest one. It changes when the program
 * resets the card, and with each new CardProcess. */
unsigned long long
ContextId();

/** Waits for all that the program has enqueued, on any card. CUDA reads pinned memory only when a copy's turn comes,
 * and the caller cannot know that an image of ours is pinned. Never throws. */
void
WaitForCallersWork();

/** The one instance of T for this process. A forked child gets its own, since its parent's may be locked by a thread
 * that the child lacks. None is ever destroyed, so no thread is joined while the process exits. */
template <typename T>
T &
OfThisProcess()
{
  struct Instance
  {
    long           process = ProcessId();
    std::once_flag made;
    T *            value = nullptr;
  };
  static std::atomic<Instance *> latest{ nullptr };
  if (Instance * seen = latest; seen == nullptr || seen->process != ProcessId())
  {
    auto * const fresh = new Instance;
    if (!latest.compare_exchange_strong(seen, fresh))
    {
      delete fresh;
    }
  }
  Instance & own = *latest;
  std::call_once(own.made, [&own] { own.value = new T(); });
  return *own.value;
}

/** The one instance of T for the current CUDA context, to hold its streams or memory. None is ever destroyed: a reset
 * has freed those already, and at exit CUDA may shut down first. */
template <typename T>
T &
OfThisContext()
{
  struct All
  {
    std::mutex                      mutex;
    std::map<unsigned long long, T> byContext;
  };
  All &                 all = OfThisProcess<All>();
  const std::lock_guard lock(all.mutex);
  return all.byContext[ContextId()];
}
} // namespace cudafilters::internal

#endif
