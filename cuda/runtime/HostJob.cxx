#include "cuda/runtime/HostJob.h"

#include "cuda/runtime/System.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

namespace cudafilters::internal
{
class HostJob::Team
{
public:
  /** Never destroyed, so that no thread is joined while the process exits. */
  static Team &
  Get()
  {
    static auto & team = *new Team;
    return team;
  }

  void
  Submit(HostJob & job)
  {
    {
      const std::lock_guard lock(m_Mutex);
      m_Jobs.push_back(&job);
    }
    if (job.m_Size > job.m_PieceSize) // A single piece is done before a thread could wake.
    {
      m_Submitted.notify_all();
    }
  }

  void
  HelpWith(HostJob & job)
  {
    std::unique_lock lock(m_Mutex);
    while (job.m_Claimed < job.m_Size)
    {
      RunPiece(job, lock);
    }
  }

private:
  /** With the caller, enough to fill PCIe 5. */
  static constexpr unsigned int MostHelpers = 11;

  Team()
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

  [[noreturn]] void
  Serve()
  {
    std::unique_lock lock(m_Mutex);
    for (;;)
    {
      m_Submitted.wait(lock, [this] { return !m_Jobs.empty(); });
      RunPiece(*m_Jobs.front(), lock);
    }
  }

  void
  RunPiece(HostJob & job, std::unique_lock<std::mutex> & lock)
  {
    const std::size_t begin = job.m_Claimed;
    const std::size_t end = std::min(begin + job.m_PieceSize, job.m_Size);
    job.m_Claimed = end;
    if (end == job.m_Size)
    {
      m_Jobs.erase(std::find(m_Jobs.begin(), m_Jobs.end(), &job));
    }
    lock.unlock();
    job.m_Work(begin, end);
    job.m_Done += end - begin; // The job may be gone after this.
    lock.lock();
  }

  std::mutex              m_Mutex;
  std::condition_variable m_Submitted;
  std::deque<HostJob *>   m_Jobs; // Those with unclaimed pieces.
};

HostJob::HostJob(std::size_t size, std::size_t pieceSize, Work work)
  : m_Size(size)
  , m_PieceSize(pieceSize)
  , m_Work(std::move(work))
{
  if (size > 0)
  {
    Team::Get().Submit(*this);
  }
}

HostJob::~HostJob()
{
  Finish();
}

void
HostJob::Finish()
{
  if (m_Done < m_Size)
  {
    Team::Get().HelpWith(*this);
  }
  while (m_Done < m_Size)
  {
    std::this_thread::yield();
  }
}
} // namespace cudafilters::internal
