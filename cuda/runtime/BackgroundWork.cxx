#include "cuda/runtime/BackgroundWork.h"

#include "cuda/runtime/Context.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

namespace cudafilters::internal
{
class BackgroundWork::ThreadPool
{
public:
  static ThreadPool &
  Get()
  {
    return OfThisProcess<ThreadPool>();
  }

  ThreadPool()
  {
    try
    {
      for (unsigned int helpers = std::min(UsableCores() - 1, MostHelpers); helpers > 0; --helpers)
      {
        std::thread([this] { Serve(); }).detach();
      }
    }
    catch (const std::system_error &) // NOLINT(bugprone-empty-catch): callers do what helpers leave undone.
    {}
  }

  void
  Submit(BackgroundWork & work)
  {
    {
      const std::lock_guard lock(m_Mutex);
      m_Queue.push_back(&work);
    }
    if (work.m_Size > work.m_PieceSize) // A single piece is done before a thread could wake.
    {
      m_Submitted.notify_all();
    }
  }

  void
  HelpWith(BackgroundWork & work)
  {
    std::unique_lock lock(m_Mutex);
    while (work.m_Claimed < work.m_Size)
    {
      RunPiece(work, lock);
    }
  }

private:
  /** With the caller, enough to fill PCIe 5. */
  static constexpr unsigned int MostHelpers = 11;

  [[noreturn]] void
  Serve()
  {
    std::unique_lock lock(m_Mutex);
    for (;;)
    {
      m_Submitted.wait(lock, [this] { return !m_Queue.empty(); });
      RunPiece(*m_Queue.front(), lock);
    }
  }

  void
  RunPiece(BackgroundWork & work, std::unique_lock<std::mutex> & lock)
  {
    const std::size_t begin = work.m_Claimed;
    const std::size_t end = std::min(begin + work.m_PieceSize, work.m_Size);
    work.m_Claimed = end;
    if (end == work.m_Size)
    {
      m_Queue.erase(std::find(m_Queue.begin(), m_Queue.end(), &work));
    }
    lock.unlock();
    work.m_DoPiece(begin, end);
    work.m_Done += end - begin; // The work may be gone after this.
    lock.lock();
  }

  std::mutex                   m_Mutex;
  std::condition_variable      m_Submitted;
  std::deque<BackgroundWork *> m_Queue; // Those with unclaimed pieces.
};

BackgroundWork::BackgroundWork(std::size_t size, std::size_t pieceSize, PieceFunction doPiece)
  : m_Size(size)
  , m_PieceSize(pieceSize)
  , m_DoPiece(std::move(doPiece))
{
  if (size > 0)
  {
    ThreadPool::Get().Submit(*this);
  }
}

BackgroundWork::~BackgroundWork()
{
  Finish();
}

void
BackgroundWork::Finish()
{
  if (m_Done < m_Size)
  {
    ThreadPool::Get().HelpWith(*this);
  }
  while (m_Done < m_Size)
  {
    std::this_thread::yield();
  }
}
} // namespace cudafilters::internal
