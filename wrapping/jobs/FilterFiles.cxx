#include "wrapping/jobs/FilterFiles.h"

#include "wrapping/jobs/FilterFile.h"

#include <condition_variable>

namespace cudafilters::jobs
{
namespace
{
class MemoryBudget
{
public:
  explicit MemoryBudget(std::size_t bytes)
    : m_Bytes(bytes)
  {}

  /** Waits until the budget has room for the job. Its share returns when the last copy of the pointer is destroyed. */
  std::shared_ptr<FileJob>
  Admit(std::unique_ptr<FileJob> job)
  {
    const std::size_t bytes = job->MemoryBytes();
    std::unique_lock  lock(m_Mutex);
    m_Freed.wait(lock, [&] { return m_TakenBytes == 0 || m_TakenBytes + bytes <= m_Bytes; });
    m_TakenBytes += bytes;
    lock.unlock();
    return { job.release(), [this, bytes](FileJob * done) {
              delete done;
              const std::lock_guard again(m_Mutex);
              m_TakenBytes -= bytes;
              m_Freed.notify_all();
            } };
  }

private:
  std::mutex              m_Mutex;
  std::condition_variable m_Freed;
  std::size_t             m_Bytes;
  std::size_t             m_TakenBytes = 0;
};

std::future<Totals>
FilterAndStartWriting(std::future<std::shared_ptr<FileJob>> read,
                      const Progress &                      progress,
                      const std::function<void()> &         beforeWriting)
{
  std::shared_ptr<FileJob> job;
  std::exception_ptr       failure;
  try
  {
    job = read.get();
    job->Filter(progress);
  }
  catch (const std::exception &)
  {
    failure = std::current_exception();
  }
  beforeWriting();
  return std::async(std::launch::async, [job = std::move(job), failure]() mutable {
    const std::shared_ptr<FileJob> last = std::move(job);
    if (failure)
    {
      std::rethrow_exception(failure);
    }
    return last->Write();
  });
}
} // namespace

void
FilterFiles(const std::vector<Request> & requests, const Outcome & outcome)
{
  if (requests.empty())
  {
    return;
  }
  const std::size_t limit = HostMemoryLimit(requests.front());
  MemoryBudget      budget(limit);
  SetPinnedMemoryLimit(std::min(GetPinnedMemoryLimit(), limit / 2)); // The pinned pool keeps freed results.
  const auto startReading = [&](std::size_t index) {
    return std::async(std::launch::async, [&, index] {
      std::shared_ptr<FileJob> job = budget.Admit(std::make_unique<FileJob>(requests[index]));
      job->Read();
      return job;
    });
  };

  std::future<std::shared_ptr<FileJob>> reading = startReading(0);
  std::future<Totals>                   writing;
  ProgressBar                           bar(requests.size());
  for (std::size_t index = 0; index < requests.size(); ++index)
  {
    reading.wait();
    auto read = std::exchange(reading, index + 1 < requests.size() ? startReading(index + 1) : decltype(reading)());
    const auto progress = [&](double share) {
      bar.Show(index, share);
      return true;
    };
    writing = FilterAndStartWriting(std::move(read), progress, [&] {
      if (index > 0)
      {
        writing.wait();
        ProgressBar::Hide();
        outcome(requests[index - 1], std::move(writing));
        bar.Show(index, 1);
      }
    });
  }
  writing.wait();
  ProgressBar::Hide();
  outcome(requests.back(), std::move(writing));
}
} // namespace cudafilters::jobs
