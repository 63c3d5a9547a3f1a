#include "cuda/runtime/Memory.h"

#include "cuda/core/Geometry.h"
#include "cuda/runtime/BackgroundWork.h"
#include "cuda/runtime/Calls.cuh"
#include "cuda/runtime/Context.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Settings.h"
#include "cuda/runtime/System.h"

#include <optional>

namespace cudafilters
{
namespace internal
{
namespace
{
constexpr std::size_t PageBytes = 4096;

/** Enough for sixteen filters at once. */
constexpr std::size_t MostStagingBytes = std::size_t{ 512 } << 20;

std::byte *
AllocateOnDevice(std::size_t bytes)
{
  void * data = nullptr;
  Check(CallCuda(data, [bytes](void ** made) { return cudaMalloc(made, bytes); }), "allocate device memory");
  return static_cast<std::byte *>(data);
}

void
FreeOnDevice(std::byte * data, std::size_t)
{
  CallCuda([data] { return cudaFree(data); });
}

/** Faults the pages in on all cores. The driver would do that on one. */
void
TouchPages(std::byte * pages, std::size_t bytes)
{
  const auto touch = [pages](std::size_t begin, std::size_t end) {
    for (std::size_t offset = begin; offset < end; offset += PageBytes)
    {
      pages[offset] = {};
    }
  };
  BackgroundWork(bytes, HugePageBytes, touch).Finish();
}

cudaError_t
Pin(void * pages, std::size_t bytes)
{
  return CallCuda([=] { return cudaHostRegister(pages, bytes, cudaHostRegisterPortable); });
}

/** Registering our own pages is several times faster than cudaMallocHost, and the pixels survive
 * a device reset and a fork. */
std::byte *
AllocatePinned(std::size_t bytes)
{
  std::byte * pages = MapPages(bytes);
  TouchPages(pages, bytes);
  const cudaError_t status = Pin(pages, bytes);
  if (status != cudaSuccess)
  {
    UnmapPages(pages, bytes);
  }
  Check(status, "pin host memory");
  return pages;
}

std::byte *
AllocateStaging(std::size_t bytes)
{
  std::byte * pages = AllocatePinned(bytes);
  ShowPagesToChildren(pages, bytes, false);
  return pages;
}

void
FreePinned(std::byte * pages, std::size_t bytes)
{
  if (!IsForkedChild())
  {
    ClearError(cudaHostUnregister(pages));
  }
  UnmapPages(pages, bytes);
}

void
FreePinnedImage(std::byte * pages, std::size_t bytes)
{
  WaitForCallersWork();
  FreePinned(pages, bytes);
}

/** If the driver refuses to pin the memory, it is used unpinned. */
std::byte *
AllocateSharedStaging(std::size_t bytes)
{
  CardProcess & helper = *CardProcess::OfThisThread();
  std::byte *   pages = helper.Share(bytes);
  TouchPages(pages, bytes);
  Pin(helper.AddressInHelper(pages), bytes);
  return pages;
}

void
FreeSharedStaging(std::byte * pages, std::size_t /*bytes*/)
{
  CardProcess & helper = *CardProcess::OfThisThread();
  CallCuda([pinned = helper.AddressInHelper(pages)] { return cudaHostUnregister(pinned); });
  helper.Unshare(pages);
}

/** All pixels for a card's process pass through this. An image itself cannot be shared: a forked child would then
 * write into its parent's pixels. */
BlockPool &
SharedStagingPool()
{
  struct Pool : BlockPool
  {
    Pool()
      : BlockPool(AllocateSharedStaging, FreeSharedStaging)
    {}
  };
  return OfThisContext<Pool>();
}

BlockPool &
DevicePool()
{
  struct Pool : BlockPool
  {
    Pool()
      : BlockPool(AllocateOnDevice, FreeOnDevice)
    {}
  };
  return OfThisContext<Pool>();
}

/** A fork copies pinned pages at once. So a child gets only the images that are in use, which it may want to read. */
struct HostPools
{
  BlockPool images{ AllocatePinned, FreePinnedImage, ShowPagesToChildren };
  BlockPool staging{ AllocateStaging, FreePinned };

  /** Used with a CardProcess. Pooling still pays, since reused pages cause no page faults. */
  BlockPool unpinnedImages{ MapPages, UnmapPages, ShowPagesToChildren };
};

/** Never destroyed: images may outlive every static object, and the CUDA runtime too. */
HostPools &
ThePools()
{
  return OfThisProcess<HostPools>();
}

std::size_t
InWholePages(std::size_t bytes)
{
  return RoundUp(bytes, bytes < HugePageBytes ? PageBytes : HugePageBytes);
}

Block
AllocateOnHost(BlockPool & pinned, std::size_t bytes, std::size_t limit)
{
  bytes = InWholePages(bytes);
  Block block;
  try
  {
    block = pinned.TryAcquire(bytes, limit);
  }
  catch (const DeviceError &)
  {
    pinned.ShrinkTo(0); // The next request may fare better; this one makes do with ordinary memory.
  }
  return block ? block : Block(MapPages(bytes), [bytes](std::byte * pages) { UnmapPages(pages, bytes); });
}
} // namespace

std::size_t
DeviceMemoryBudget()
{
  const std::size_t card = GetDeviceInfo().memoryBytes;
  const std::size_t limit = GetMemoryLimit();
  return limit == 0 ? card : std::min(limit, card);
}

std::size_t
FreeDeviceMemory()
{
  DevicePool().ShrinkTo(0);
  std::size_t free = 0;
  const auto  measure = [](std::size_t * bytes) {
    std::size_t total = 0;
    return cudaMemGetInfo(bytes, &total);
  };
  Check(CallCuda(free, measure), "measure free memory");
  return free;
}

Block
AllocateDeviceMemory(std::size_t bytes, const std::function<void()> & whileWaiting)
{
  // Another thread may have lowered the limit since the caller read it.
  const std::size_t budget = std::max(bytes, DeviceMemoryBudget());

  // A progress observer may run a filter of its own, which must not wait for its caller.
  thread_local std::weak_ptr<std::byte> outerBlock;
  BlockPool &                           pool = DevicePool();
  const bool                            nested = !outerBlock.expired();
  const auto                            acquire = [&] {
    Block block = pool.TryAcquire(bytes, budget);
    while (!block && !nested)
    {
      whileWaiting();
      block = pool.TryAcquire(bytes, budget, std::chrono::milliseconds(50));
    }
    return block;
  };

  Block block;
  try
  {
    block = acquire();
  }
  catch (const OutOfDeviceMemory &)
  {
    pool.ShrinkTo(0);
    block = acquire();
  }
  if (!block)
  {
    throw OutOfDeviceMemory("an enclosing filter uses up the device memory limit");
  }
  if (!nested)
  {
    outerBlock = block;
  }
  return block;
}

void
KeepDeviceMemoryBelow(std::size_t bytes)
{
  if (GetMemoryUsage().deviceBytes > bytes)
  {
    const DeviceScope scope;
    DevicePool().ShrinkTo(bytes);
  }
}

Block
AllocateImageMemory(std::size_t bytes)
{
  HostPools & pools = ThePools();
  return AllocateOnHost(
    CardProcess::OfThisThread() != nullptr ? pools.unpinnedImages : pools.images, bytes, GetPinnedMemoryLimit());
}

Block
AllocateStagingMemory(std::size_t bytes)
{
  return CardProcess::OfThisThread() != nullptr ? SharedStagingPool().TryAcquire(InWholePages(bytes), SIZE_MAX)
                                                : AllocateOnHost(ThePools().staging, bytes, MostStagingBytes);
}

bool
IsPinned(const std::byte * data, std::size_t bytes)
{
  return ThePools().images.Holds(data, bytes);
}
} // namespace internal

MemoryUsage
GetMemoryUsage()
{
  const internal::HostPools & pools = internal::ThePools();
  return { internal::DevicePool().HeldBytes(),
           pools.images.HeldBytes() + pools.staging.HeldBytes() + internal::SharedStagingPool().HeldBytes() };
}

void
ReleaseMemory()
{
  if (!internal::IsDeviceStarted() || !GetDeviceInfo().problem.empty())
  {
    return;
  }
  std::optional<internal::DeviceScope> scope;
  try
  {
    scope.emplace();
    internal::DevicePool().ShrinkTo(0);
    internal::SharedStagingPool().ShrinkTo(0);
  }
  catch (const internal::GpuUnavailable &) // NOLINT(bugprone-empty-catch): the card is lost, the host's memory is not.
  {}
  internal::ThePools().images.ShrinkTo(0);
  internal::ThePools().staging.ShrinkTo(0);
  internal::ThePools().unpinnedImages.ShrinkTo(0);
}
} // namespace cudafilters
