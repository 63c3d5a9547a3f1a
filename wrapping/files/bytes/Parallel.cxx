#include "wrapping/files/bytes/Parallel.h"

#include "cuda/runtime/System.h"
#include "itkMultiThreaderBase.h"

#include <atomic>
#include <future>
#include <map>

namespace cudafilters::files
{
std::size_t
ThreadCount()
{
  return std::min(itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads(), internal::UsableCores());
}

void
ForEachInParallel(std::size_t count, const std::function<void(std::size_t)> & work)
{
  std::atomic<std::size_t>                  next{ 0 };
  std::mutex                                mutex;
  std::map<std::size_t, std::exception_ptr> errors;
  const auto                                serve = [&] {
    for (std::size_t index = next++; index < count; index = next++)
    {
      try
      {
        work(index);
      }
      catch (...)
      {
        next = count;
        const std::lock_guard lock(mutex);
        errors.emplace(index, std::current_exception());
      }
    }
  };

  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(count, ThreadCount()))
  {
    helpers.push_back(std::async(serve));
  }
  serve();
  helpers.clear();
  if (!errors.empty())
  {
    std::rethrow_exception(errors.begin()->second);
  }
}

void
ForEachInOrder(std::size_t count, const std::function<std::function<void()>(std::size_t)> & work)
{
  std::vector<std::promise<void>> turns(count + 1);
  turns.front().set_value();
  ForEachInParallel(count, [&](std::size_t index) {
    try
    {
      const std::function<void()> finish = work(index);
      turns[index].get_future().get();
      finish();
      turns[index + 1].set_value();
    }
    catch (...)
    {
      turns[index + 1].set_exception(std::current_exception());
      throw;
    }
  });
}
} // namespace cudafilters::files
