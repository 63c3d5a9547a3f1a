#ifndef cudafilters_Queues_cuh
#define cudafilters_Queues_cuh

#include "cuda/runtime/Check.cuh"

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
    Check(cudaEventCreateWithFlags(&m_Handle, flags), "create an event");
  }
  Event()
    : Event(cudaEventDisableTiming)
  {}
  Event(const Event &) = delete;
  Event &
  operator=(const Event &) = delete;
  ~Event()
  {
    cudaEventDestroy(m_Handle);
  }

  void
  Record(cudaStream_t stream)
  {
    Check(cudaEventRecord(m_Handle, stream), "record an event");
  }

  /** Holds back later work in `stream` until this point is reached. */
  void
  Precede(cudaStream_t stream) const
  {
    Check(cudaStreamWaitEvent(stream, m_Handle, 0), "order its work");
  }

  void
  Wait() const
  {
    Check(cudaEventSynchronize(m_Handle), "finish its work");
  }

  bool
  IsReached() const
  {
    const cudaError_t status = cudaEventQuery(m_Handle);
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
    float elapsed = 0;
    Check(cudaEventElapsedTime(&elapsed, start.m_Handle, m_Handle), "read its clock");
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
    Check(cudaStreamCreateWithFlags(&m_Stream, cudaStreamNonBlocking), "create a stream");
  }
  Queue(const Queue &) = delete;
  Queue &
  operator=(const Queue &) = delete;
  ~Queue()
  {
    cudaStreamDestroy(m_Stream);
  }

  cudaStream_t
  GetStream() const
  {
    return m_Stream;
  }

  /** The event for the work with this serial number, shared with the work `Depth` earlier. */
  Event &
  EventOf(std::size_t serial)
  {
    return m_Events[serial % Depth];
  }

  void
  Finish() const
  {
    Check(cudaStreamSynchronize(m_Stream), "finish its work");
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
