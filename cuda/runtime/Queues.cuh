#ifndef cudafilters_Queues_cuh
#define cudafilters_Queues_cuh

#include "cuda/runtime/Calls.cuh"

#include <array>
#include <memory>

namespace cudafilters::internal
{
/** A point in a stream's work. */
class Event
{
public:
  explicit Event(unsigned int flags)
  {
    Check(CallCuda(m_Handle, [flags](cudaEvent_t * event) { return cudaEventCreateWithFlags(event, flags); }),
          "create an event");
  }
  Event()
    : Event(cudaEventDisableTiming)
  {}
  Event(const Event &) = delete;
  Event &
  operator=(const Event &) = delete;
  ~Event()
  {
    CallCuda([event = m_Handle] { return cudaEventDestroy(event); });
  }

  void
  Record(cudaStream_t stream)
  {
    Check(CallCuda([event = m_Handle, stream] { return cudaEventRecord(event, stream); }), "record an event");
  }

  /** Holds back later work in `stream` until this point is reached. */
  void
  Precede(cudaStream_t stream) const
  {
    Check(CallCuda([event = m_Handle, stream] { return cudaStreamWaitEvent(stream, event, 0); }), "order its work");
  }

  void
  Wait() const
  {
    Check(CallCuda([event = m_Handle] { return cudaEventSynchronize(event); }), "finish its work");
  }

  bool
  IsReached() const
  {
    const cudaError_t status = CallCuda([event = m_Handle] { return cudaEventQuery(event); });
    if (status != cudaErrorNotReady)
    {
      Check(status, "finish its work");
    }
    return status == cudaSuccess;
  }

  /** Both events must be reached, and made with timing. */
  float
  MillisecondsSince(const Event & start) const
  {
    float      elapsed = 0;
    const auto measure = [first = start.m_Handle, last = m_Handle](float * time) {
      return cudaEventElapsedTime(time, first, last);
    };
    Check(CallCuda(elapsed, measure), "read its clock");
    return elapsed;
  }

private:
  cudaEvent_t m_Handle = nullptr;
};

/** A stream, with a ring of events for the work in flight on it. */
class Queue
{
public:
  static constexpr std::size_t Depth = 8;

  Queue()
  {
    const auto create = [](cudaStream_t * stream) { return cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking); };
    Check(CallCuda(m_Stream, create), "create a stream");
  }
  Queue(const Queue &) = delete;
  Queue &
  operator=(const Queue &) = delete;
  ~Queue()
  {
    CallCuda([stream = m_Stream] { return cudaStreamDestroy(stream); });
  }

  cudaStream_t
  GetStream() const
  {
    return m_Stream;
  }

  /** The event for the work with this serial number. Events form a ring, so it also served the work `Depth` earlier. */
  Event &
  EventOf(std::size_t serial)
  {
    return m_Events[serial % Depth];
  }

  void
  Finish() const
  {
    Check(FinishStream(m_Stream), "finish its work");
  }

private:
  std::array<Event, Depth> m_Events;
  cudaStream_t             m_Stream = nullptr;
};

/** The three queues that let one run's uploads, kernels and downloads overlap. */
struct Queues
{
  Queue upload;
  Queue compute;
  Queue download;
};

/** Lends idle queues. Returning them waits for their work, so that memory released afterwards is
 * no longer in use, even when an exception ends the run. */
std::shared_ptr<Queues>
BorrowQueues();
} // namespace cudafilters::internal

#endif
