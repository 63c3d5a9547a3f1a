#ifndef cudafilters_BlockPool_h
#define cudafilters_BlockPool_h

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

namespace cudafilters::internal
{
/** Memory that returns to its pool when its last owner releases it. */
using Block = std::shared_ptr<std::byte>;

/** Keeps blocks that are slow to allocate for the next run. Must outlive its blocks. */
class BlockPool
{
public:
  using Allocate = std::byte * (*)(std::size_t bytes);
  using Free = void (*)(std::byte * data, std::size_t bytes);
  using Mark = void (*)(std::byte * data, std::size_t bytes, bool isLent);

  /** `mark` is told when a block is lent, and when it is back. Only a pool that has one lends to forked children too.
   */
  BlockPool(Allocate allocate, Free free, Mark mark = nullptr);

  /** Returns a block, and frees idle ones as needed to stay under `limit`. If the blocks in use leave no room, it waits
   * up to `patience` for them, and then returns null. */
  Block
  TryAcquire(std::size_t bytes, std::size_t limit, std::chrono::milliseconds patience = {});

  /** Frees idle blocks, oldest first, until the pool holds at most `bytes` or none is idle. */
  void
  ShrinkTo(std::size_t bytes);

  std::size_t
  HeldBytes() const;

  bool
  Holds(const std::byte * data, std::size_t bytes) const;

private:
  struct Entry
  {
    std::byte * data;
    std::size_t bytes;
  };
  using Entries = std::list<Entry>;

  Entries::iterator
  FindIdleLocked(std::size_t bytes, std::size_t limit);
  void
  ShrinkToLocked(std::size_t bytes);
  Entries::iterator
  LendLocked(Entries::iterator idle);
  void
  TakeBack(Entries::iterator lent);

  Allocate                m_Allocate;
  Free                    m_Free;
  Mark                    m_Mark;
  long                    m_Process;
  mutable std::mutex      m_Mutex;
  std::condition_variable m_Returned;
  Entries                 m_Idle;
  Entries                 m_Lent;
  std::size_t             m_HeldBytes = 0;
  std::size_t             m_LentBytes = 0;
  std::size_t             m_MostLentBytes = 0;
};
} // namespace cudafilters::internal

#endif
