#include "cuda/runtime/BlockPool.h"

#include <cstdlib>
#include <gtest/gtest.h>
#include <utility>

namespace
{
bool failsNextAllocation = false;
} // namespace

[[gnu::noinline]] void *
operator new(std::size_t bytes)
{
  void * memory = std::exchange(failsNextAllocation, false) ? nullptr : std::malloc(bytes + 1);
  return memory != nullptr ? memory : throw std::bad_alloc();
}

[[gnu::noinline]] void
operator delete(void * memory) noexcept
{
  std::free(memory);
}

[[gnu::noinline]] void
operator delete(void * memory, std::size_t /*bytes*/) noexcept
{
  std::free(memory);
}

namespace cudafilters::internal
{
namespace
{
TEST(BlockPool, TakesBackMemoryForWhichNoBlockCanBeMade)
{
  static std::byte memory;
  BlockPool        pool([](std::size_t) { return &memory; }, [](std::byte *, std::size_t) {});
  pool.TryAcquire(1, 1);
  EXPECT_THROW((failsNextAllocation = true, pool.TryAcquire(1, 1)), std::bad_alloc);
  EXPECT_EQ(pool.TryAcquire(1, 1).get(), &memory);
}
} // namespace
} // namespace cudafilters::internal
