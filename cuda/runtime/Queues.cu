#include "cuda/runtime/Queues.cuh"

#include "cuda/runtime/Context.h"

#include <list>
#include <mutex>

namespace cudafilters::internal
{
std::shared_ptr<Queues>
BorrowQueues()
{
  struct Shelf
  {
    std::mutex        mutex;
    std::list<Queues> idle;
    std::list<Queues> lent;
  };
  auto & shelf = OfThisContext<Shelf>();

  std::unique_lock lock(shelf.mutex);
  if (shelf.idle.empty())
  {
    shelf.idle.emplace_front();
  }
  const auto queues = shelf.idle.begin();
  shelf.lent.splice(shelf.lent.begin(), shelf.idle, queues);
  lock.unlock();

  const auto giveBack = [&shelf, queues](Queues *) {
    for (const Queue * queue : { &queues->upload, &queues->compute, &queues->download })
    {
      FinishStream(queue->GetStream());
    }
    const std::lock_guard guard(shelf.mutex);
    shelf.idle.splice(shelf.idle.begin(), shelf.lent, queues);
  };
  return { &*queues, giveBack };
}
} // namespace cudafilters::internal
