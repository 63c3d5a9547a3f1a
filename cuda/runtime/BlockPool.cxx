#include "cuda/runtime/BlockPool.h"

#include "cuda/runtime/System.h"

#include <algorithm>
#include <functional>

namespace cudafilters::internal
{
BlockPool::BlockPool(Allocate allocate, Free free, Mark mark)
  : m_Allocate(allocate)
  , m_Free(free)
  , m_Mark(mark)
  , m_Process(ProcessId())
{}

Block
BlockPool::TryAcquire(std::size_t bytes, std::size_t limit, std::chrono::milliseconds patience)
{
  std::unique_lock lock(m_Mutex);
  const bool       hasRoom = m_Returned.wait_for(lock, patience, [&] { return m_LentBytes + bytes <= limit; });
  if (!hasRoom)
  {
    return nullptr;
  }
  const auto lent = LendLocked(FindIdleLocked(bytes, limit));

  // If a Block's constructor throws, it returns the memory at once, and that takes the lock.
  lock.unlock();
  return { lent->data, [this, lent](std::byte *) { TakeBack(lent); } };
}

void
BlockPool::ShrinkTo(std::size_t bytes)
{
  const std::lock_guard lock(m_Mutex);
  ShrinkToLocked(bytes);
  m_MostLentBytes = m_LentBytes;
}

std::size_t
BlockPool::HeldBytes() const
{
  const std::lock_guard lock(m_Mutex);
  return m_HeldBytes;
}

bool
BlockPool::Holds(const std::byte * data, std::size_t bytes) const
{
  const std::lock_guard lock(m_Mutex);
  return std::any_of(m_Lent.begin(), m_Lent.end(), [&](const Entry & entry) {
    return std::less_equal<>()(entry.data, data) && std::less_equal<>()(data + bytes, entry.data + entry.bytes);
  });
}

BlockPool::Entries::iterator
BlockPool::FindIdleLocked(std::size_t bytes, std::size_t limit)
{
  ShrinkToLocked(limit);
  const auto fit = std::find_if(m_Idle.begin(), m_Idle.end(), [&](const Entry & entry) {
    return bytes <= entry.bytes && entry.bytes / 2 <= bytes;
  });
  if (fit != m_Idle.end())
  {
    return fit;
  }

  // A program that meets ever new sizes must not fill the whole limit with idle blocks.
  ShrinkToLocked(std::min(limit, 2 * std::max(m_MostLentBytes, m_LentBytes + bytes)) - bytes);
  Entries fresh(1);
  fresh.front() = { m_Allocate(bytes), bytes };
  m_HeldBytes += bytes;
  m_Idle.splice(m_Idle.begin(), fresh);
  return m_Idle.begin();
}

void
BlockPool::ShrinkToLocked(std::size_t bytes)
{
  for (; m_HeldBytes > bytes && !m_Idle.empty(); m_Idle.pop_back())
  {
    m_Free(m_Idle.back().data, m_Idle.back().bytes);
    m_HeldBytes -= m_Idle.back().bytes;
  }
}

BlockPool::Entries::iterator
BlockPool::LendLocked(Entries::iterator idle)
{
  if (m_Mark != nullptr)
  {
    m_Mark(idle->data, idle->bytes, true);
  }
  m_Lent.splice(m_Lent.begin(), m_Idle, idle);
  m_LentBytes += idle->bytes;
  m_MostLentBytes = std::max(m_MostLentBytes, m_LentBytes);
  return idle;
}

void
BlockPool::TakeBack(Entries::iterator lent)
{
  const bool isInherited = m_Process != ProcessId(); // Then the mutex may belong to a thread that this process lacks.
  if (m_Mark != nullptr)
  {
    isInherited ? m_Free(lent->data, lent->bytes) : m_Mark(lent->data, lent->bytes, false);
  }
  if (isInherited)
  {
    return;
  }
  const std::lock_guard lock(m_Mutex);
  m_LentBytes -= lent->bytes;
  m_Idle.splice(m_Idle.begin(), m_Lent, lent);
  m_Returned.notify_all();
}
} // namespace cudafilters::internal
