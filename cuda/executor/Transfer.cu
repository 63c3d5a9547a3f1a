#include "cuda/executor/Transfer.cuh"

#include "cuda/core/Tuning.h"
#include "cuda/executor/Streaming.h"

#include <cstring>

namespace cudafilters::internal
{
namespace
{
/** One thread's share of a chunk: long enough to hide the cost of claiming it. */
constexpr std::size_t PieceBytes = std::size_t{ 256 } << 10;

/** Most of a smaller upload would still be in the cores' own caches, from which the bus fetches slowly. A larger one
 * gains from staying in the shared cache. */
constexpr std::size_t MostStreamedBytes = std::size_t{ 32 } << 20;

bool
IsContiguous(const View & view)
{
  const std::byte * last = view.AddressOf(view.region.end - Index{ 1, 1, 1 });
  return last + view.format.Bytes() == view.data + view.Bytes();
}

/** Calls `visit(address, offset, bytes)` for the contiguous stretches of a view that make up bytes
 * [begin, end) of its dense copy. */
template <typename TVisit>
void
ForEachStretch(const View & view, std::size_t begin, std::size_t end, TVisit visit)
{
  const Extent      size = view.region.Size();
  const std::size_t rowBytes = IsContiguous(view) ? view.Bytes() : size.x * view.format.Bytes();
  while (begin < end)
  {
    const auto        row = static_cast<std::int64_t>(begin / rowBytes);
    const std::size_t skipped = begin % rowBytes;
    const std::size_t bytes = std::min(rowBytes - skipped, end - begin);
    visit(view.AddressOf(view.region.begin + Index{ 0, row % size.y, row / size.y }) + skipped, begin, bytes);
    begin += bytes;
  }
}
} // namespace

Transfer::Transfer(const View & host, std::byte * device, Queue & queue)
  : m_Host(host)
  , m_Queue(queue)
  , m_ChunkBytes(std::min(GlobalTuning().chunkBytes, host.Bytes()))
  , m_Device(device)
{
  if (!IsContiguous(host) || !IsPinned(host.data, host.Bytes()))
  {
    m_Slots = AllocateStagingMemory(Queue::Depth * m_ChunkBytes);
  }
}

Transfer::~Transfer()
{
  FinishStream(m_Queue.GetStream()); // The slots may be in flight if an exception ended the run.
}

std::byte *
Transfer::SlotOf(std::size_t chunk) const
{
  return m_Slots.get() + chunk % Queue::Depth * m_ChunkBytes;
}

void
Transfer::StartHostCopy(std::size_t chunk, std::size_t offset, std::size_t bytes, cudaMemcpyKind direction)
{
  const auto copyPiece = [this, slot = SlotOf(chunk), offset, direction](std::size_t begin, std::size_t end) {
    ForEachStretch(
      m_Host, offset + begin, offset + end, [&](std::byte * pixels, std::size_t position, std::size_t count) {
        std::byte * staged = slot + (position - offset);
        if (direction == cudaMemcpyHostToDevice && m_Host.Bytes() <= MostStreamedBytes)
        {
          StreamBytes(staged, pixels, count);
        }
        else
        {
          direction == cudaMemcpyHostToDevice ? std::memcpy(staged, pixels, count) : std::memcpy(pixels, staged, count);
        }
      });
  };
  m_HostCopies[chunk % Queue::Depth].emplace(bytes, PieceBytes, copyPiece);
}

void
Transfer::FinishHostCopy(std::size_t chunk)
{
  m_HostCopies[chunk % Queue::Depth].reset();
}

Event &
Transfer::Enqueue(std::size_t bytes, cudaMemcpyKind direction)
{
  std::byte * host = IsStaged() ? SlotOf(m_EnqueuedChunks) : m_Host.data + m_EnqueuedBytes;
  std::byte * device = m_Device + m_EnqueuedBytes;
  const bool  up = direction == cudaMemcpyHostToDevice;
  EnqueueCopy(up ? device : host, up ? host : device, bytes, direction, m_Queue.GetStream());
  m_EnqueuedBytes += bytes;
  Event & arrival = m_Queue.EventOf(m_EnqueuedChunks++);
  arrival.Record(m_Queue.GetStream());
  return arrival;
}

const Event &
Upload::EnqueueNext()
{
  if (IsStaged())
  {
    FillFreeSlots();
    FinishHostCopy(m_EnqueuedChunks);
  }
  return Enqueue(std::min(m_ChunkBytes, m_Host.Bytes() - EnqueuedBytes()), cudaMemcpyHostToDevice);
}

void
Upload::FillFreeSlots()
{
  const std::size_t end = std::min(DivideUp(m_Host.Bytes(), m_ChunkBytes), m_EnqueuedChunks + Queue::Depth);
  for (; m_FilledChunks < end; ++m_FilledChunks)
  {
    if (m_FilledChunks >= Queue::Depth)
    {
      const Event & slotIsFree = m_Queue.EventOf(m_FilledChunks);
      if (m_FilledChunks == m_EnqueuedChunks)
      {
        slotIsFree.Wait();
      }
      else if (!slotIsFree.IsReached())
      {
        return;
      }
    }
    const std::size_t offset = m_FilledChunks * m_ChunkBytes;
    StartHostCopy(m_FilledChunks, offset, std::min(m_ChunkBytes, m_Host.Bytes() - offset), cudaMemcpyHostToDevice);
  }
}

void
Download::EnqueueUpTo(std::size_t end)
{
  if (!IsStaged())
  {
    Enqueue(end - EnqueuedBytes(), cudaMemcpyDeviceToHost);
    return;
  }
  while (EnqueuedBytes() < end)
  {
    // Half of the ring is on the bus while the other half is copied out.
    if (m_Arriving.size() == Queue::Depth / 2)
    {
      EmptyOldestSlot();
    }
    FinishHostCopy(m_EnqueuedChunks);
    m_Arriving.push_back(std::min(m_ChunkBytes, end - EnqueuedBytes()));
    Enqueue(m_Arriving.back(), cudaMemcpyDeviceToHost);
  }
}

void
Download::Finish()
{
  while (!m_Arriving.empty())
  {
    EmptyOldestSlot();
  }
  for (std::size_t slot = 0; slot < Queue::Depth; ++slot)
  {
    FinishHostCopy(slot);
  }
  m_Queue.Finish();
}

void
Download::EmptyOldestSlot()
{
  const std::size_t chunk = m_EnqueuedChunks - m_Arriving.size();
  m_Queue.EventOf(chunk).Wait();
  StartHostCopy(chunk, m_ArrivedBytes, m_Arriving.front(), cudaMemcpyDeviceToHost);
  m_ArrivedBytes += m_Arriving.front();
  m_Arriving.pop_front();
}
} // namespace cudafilters::internal
