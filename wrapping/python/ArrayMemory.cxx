// With the filters gone, a program spends much of its time on the page faults of its own large arrays. So NumPy's
// allocator keeps the blocks of dead arrays for the next ones.
#include "cuda/runtime/BackgroundWork.h"
#include "cuda/runtime/Context.h"
#include "wrapping/python/Bindings.h"

#include <cstring>
#include <list>
#include <mutex>
#include <utility>

namespace cudafilters::python
{
namespace
{
/** Version 1 of NumPy's PyDataMem_Handler. */
struct NumPyHandler
{
  char         name[127];
  std::uint8_t version;
  void *       context;
  void * (*allocate)(void * context, std::size_t bytes);
  void * (*allocateZeros)(void * context, std::size_t count, std::size_t itemBytes);
  void * (*reallocate)(void * context, void * data, std::size_t bytes);
  void (*free)(void * context, void * data, std::size_t bytes);
};

/** As it was. All blocks are its own, so it may resize or free any of them. */
NumPyHandler numpy{};

constexpr std::size_t LeastBytes = std::size_t{ 4 } << 20;

/** Whether this thread's arrays from `empty` are sure to be filled. */
thread_local bool isFilling = false;

/** Live and spare blocks together never exceed the most that has been live, so NumPy's peak does not grow. */
class SpareBlocks
{
public:
  /** Null if none fits. */
  void *
  Take(std::size_t bytes, bool clears)
  {
    std::unique_lock lock(m_Mutex);
    m_LiveBytes += bytes;
    m_MostLiveBytes = std::max(m_MostLiveBytes, m_LiveBytes);
    const auto fit = std::find_if(m_Blocks.begin(), m_Blocks.end(), [&](const Block & block) {
      return bytes <= block.bytes && block.bytes - bytes <= bytes / 4;
    });
    void *     data = nullptr;
    if (fit != m_Blocks.end())
    {
      data = fit->data;
      m_SpareBytes -= fit->bytes;
      m_Blocks.erase(fit);
    }
    ShrinkTo(m_MostLiveBytes - m_LiveBytes);
    lock.unlock();
    internal::BackgroundWork(data != nullptr && clears ? bytes : 0,
                             internal::HugePageBytes,
                             [data](std::size_t begin, std::size_t end) {
                               std::memset(static_cast<std::byte *>(data) + begin, 0, end - begin);
                             })
      .Finish();
    return data;
  }

  void
  Keep(void * data, std::size_t bytes)
  {
    const std::lock_guard lock(m_Mutex);
    m_LiveBytes -= std::min(bytes, m_LiveBytes); // It may be older than this object.
    if (bytes > m_MostSpareBytes)
    {
      numpy.free(numpy.context, data, bytes);
      return;
    }
    internal::OfferPagesToSystem(static_cast<std::byte *>(data), bytes);
    m_Blocks.push_front({ data, bytes });
    m_SpareBytes += bytes;
    ShrinkTo(std::min(m_MostSpareBytes, m_MostLiveBytes - m_LiveBytes));
  }

  /** For an allocation that has failed, and for `release_memory`. */
  void
  Forget(std::size_t liveBytes)
  {
    const std::lock_guard lock(m_Mutex);
    m_MostLiveBytes = m_LiveBytes -= std::min(liveBytes, m_LiveBytes);
    ShrinkTo(0);
  }

private:
  struct Block
  {
    void *      data;
    std::size_t bytes;
  };

  void
  ShrinkTo(std::size_t bytes)
  {
    for (; m_SpareBytes > bytes; m_Blocks.pop_back())
    {
      m_SpareBytes -= m_Blocks.back().bytes;
      numpy.free(numpy.context, m_Blocks.back().data, m_Blocks.back().bytes);
    }
  }

  std::mutex       m_Mutex;
  std::list<Block> m_Blocks; // The newest first.
  std::size_t      m_SpareBytes = 0;
  std::size_t      m_MostSpareBytes = std::min(internal::UsableMemoryBytes() / 16, std::size_t{ 2 } << 30);
  std::size_t      m_LiveBytes = 0;
  std::size_t      m_MostLiveBytes = 0;
};

template <typename TAllocate>
void *
ReuseOr(std::size_t bytes, bool clears, TAllocate allocate)
{
  if (bytes < LeastBytes)
  {
    return allocate();
  }
  auto & spares = internal::OfThisProcess<SpareBlocks>();
  void * data = spares.Take(bytes, clears);
  data = data != nullptr ? data : allocate();
  if (data == nullptr)
  {
    spares.Forget(bytes);
  }
  return data != nullptr ? data : allocate();
}

/** NumPy's way to install a handler would reach only the calling thread, so this changes the default one. */
void
RecycleArrayMemory(const nb::capsule & api)
{
  constexpr int  defaultHandler = 306;
  PyObject *     capsule = *static_cast<PyObject ***>(api.data())[defaultHandler];
  NumPyHandler & handler = *static_cast<NumPyHandler *>(nb::borrow<nb::capsule>(capsule).data());
  if (numpy.version != 0 || handler.version != 1)
  {
    return;
  }
  numpy = handler;
  handler.allocate = [](void * context, std::size_t bytes) {
    // Some programs rely on a large new array being zero.
    return ReuseOr(bytes, !isFilling, [=] { return numpy.allocate(context, bytes); });
  };
  handler.allocateZeros = [](void * context, std::size_t count, std::size_t itemBytes) {
    return ReuseOr(count * itemBytes, true, [=] { return numpy.allocateZeros(context, count, itemBytes); });
  };
  handler.free = [](void * context, void * data, std::size_t bytes) {
    bytes < LeastBytes || data == nullptr ? numpy.free(context, data, bytes)
                                          : internal::OfThisProcess<SpareBlocks>().Keep(data, bytes);
  };
}
} // namespace

void
BindArrayMemory(nb::module_ & module)
{
  module.def("recycle_array_memory", RecycleArrayMemory);
  module.def("set_filling", [](bool fills) { return std::exchange(isFilling, fills); });
  module.def("release_array_memory", [] { internal::OfThisProcess<SpareBlocks>().Forget(0); });
}
} // namespace cudafilters::python
