#include "cuda/runtime/BackgroundWork.h"

#include "cuda/runtime/Context.h"

#include <algorithm>
#include <chrono>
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
      const std::unique_lock lock = Lock();
      m_Queue.push_back(&work);
      m_HasWork = true;
    }
    if (work.m_Size > work.m_PieceSize) // A single piece is done before a thread could wake.
    {
      WakeOne();
    }
  }

  void
  HelpWith(BackgroundWork & work)
  {
    for (std::unique_lock lock = Lock(); work.m_Claimed < work.m_Size; lock = Lock())
    {
      RunPiece(work, lock);
    }
  }

private:
  /** With the caller, enough to fill PCIe 5. */
  static constexpr unsigned int MostHelpers = 11;

  /** Waking a thread takes longer than a chunk needs on the bus, so helpers stay awake between the chunks. */
  static constexpr std::chrono::microseconds Vigil{ 500 };

  /** For the same reason, no thread sleeps on the mutex. */
  std::unique_lock<std::mutex>
  Lock()
  {
    while (!m_Mutex.try_lock())
    {
      std::this_thread::yield();
    }
    return { m_Mutex, std::adopt_lock };
  }

  /** That helper wakes others, so that the caller loses no more time. */
  void
  WakeOne()
  {
    std::unique_lock{ m_Bed }.unlock(); // A helper that is about to sleep must not miss this.
    m_Submitted.notify_one();
  }

  [[noreturn]] void
  Serve()
  {
    using Clock = std::chrono::steady_clock;
    for (Clock::time_point idleSince{};;)
    {
      if (m_HasWork)
      {
        if (std::unique_lock lock = Lock(); !m_Queue.empty())
        {
          RunPiece(*m_Queue.front(), lock);
          idleSince = Clock::now();
        }
      }
      else if (Clock::now() - idleSince < Vigil)
      {
        std::this_thread::yield();
      }
      else
      {
        Sleep();
        idleSince = Clock::now();
      }
    }
  }

  void
  Sleep()
  {
    {
      std::unique_lock lock(m_Bed);
      m_Submitted.wait(lock, [this] { return m_HasWork.load(); });
    }
    WakeOne();
    WakeOne();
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
      m_HasWork = !m_Queue.empty();
    }
    lock.unlock();
    work.m_DoPiece(begin, end);
    work.m_Done += end - begin; // The work may be gone after this.
  }

  std::mutex                   m_Mutex;
  std::atomic<bool>            m_HasWork{ false };
  std::mutex                   m_Bed;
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
