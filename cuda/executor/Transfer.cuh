#ifndef cudafilters_Transfer_cuh
#define cudafilters_Transfer_cuh

#include "cuda/core/View.h"
#include "cuda/runtime/BackgroundWork.h"
#include "cuda/runtime/Memory.h"
#include "cuda/runtime/Queues.cuh"

#include <deque>
#include <optional>

namespace cudafilters::internal
{
/** Moves an interleaved host view to or from a dense device buffer, front to back. Pinned,
 * contiguous pixels travel directly; others pass in chunks through a ring of pinned slots. */
class Transfer
{
public:
  Transfer(const View & host, std::byte * device, Queue & queue);
  Transfer(const Transfer &) = delete;
  Transfer &
  operator=(const Transfer &) = delete;

  std::size_t
  EnqueuedBytes() const
  {
    return m_EnqueuedBytes;
  }

  double
  EnqueuedShare() const
  {
    return static_cast<double>(m_EnqueuedBytes) / static_cast<double>(m_Host.Bytes());
  }

  cudaStream_t
  GetStream() const
  {
    return m_Queue.GetStream();
  }

  bool
  IsAllEnqueued() const
  {
    return m_EnqueuedBytes == m_Host.Bytes();
  }

protected:
  ~Transfer();

  bool
  IsStaged() const
  {
    return m_Slots != nullptr;
  }

  std::byte *
  SlotOf(std::size_t chunk) const;

  /** Starts copying bytes [offset, offset + bytes) of the dense image between a chunk's slot and the host view. */
  void
  StartHostCopy(std::size_t chunk, std::size_t offset, std::size_t bytes, cudaMemcpyKind direction);

  void
  FinishHostCopy(std::size_t chunk);

  /** Enqueues the next `bytes` as one chunk. */
  Event &
  Enqueue(std::size_t bytes, cudaMemcpyKind direction);

  View        m_Host;
  Queue &     m_Queue;
  std::size_t m_ChunkBytes;
  std::size_t m_EnqueuedChunks = 0;

private:
  std::byte *                                             m_Device;
  std::size_t                                             m_EnqueuedBytes = 0;
  Block                                                   m_Slots;
  std::array<std::optional<BackgroundWork>, Queue::Depth> m_HostCopies;
};

class Upload final : public Transfer
{
public:
  using Transfer::Transfer;

  /** Enqueues one more chunk; the event marks its arrival. */
  const Event &
  EnqueueNext();

private:
  void
  FillFreeSlots();

  std::size_t m_FilledChunks = 0;
};

class Download final : public Transfer
{
public:
  using Transfer::Transfer;

  /** Enqueues everything before byte `end`. */
  void
  EnqueueUpTo(std::size_t end);

  /** Returns when the host view holds all that was enqueued. */
  void
  Finish();

private:
  void
  EmptyOldestSlot();

  /** The sizes of the staged chunks that are still on their way, oldest first. */
  std::deque<std::size_t> m_Arriving;
  std::size_t             m_ArrivedBytes = 0;
};
} // namespace cudafilters::internal

#endif
