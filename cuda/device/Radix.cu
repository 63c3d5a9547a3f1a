#include "cuda/device/Radix.cuh"

#include "cuda/device/Scan.cuh"

namespace cudafilters::internal
{
namespace
{
/** Exclusive sums within each block, whose threads take `share` numbers each. `totals` may be null. */
__global__ void
__launch_bounds__(ItemThreads)
  BlockSumsKernel(unsigned int * numbers, std::int64_t count, std::int64_t share, unsigned int * totals)
{
  const std::int64_t begin = GridIndex() * share;
  const std::int64_t end = std::min(begin + share, count);
  Wide               own = 0;
  for (std::int64_t i = begin; i < end; ++i)
  {
    own += numbers[i];
  }
  const BlockSums sums = SumOverBlock(own, SharedMemory<Wide>());
  auto            before = static_cast<unsigned int>(sums.before);
  for (std::int64_t i = begin; i < end; ++i)
  {
    const unsigned int number = numbers[i];
    numbers[i] = before;
    before += number;
  }
  if (totals != nullptr && ThreadIndex() == 0)
  {
    totals[blockIdx.x] = static_cast<unsigned int>(sums.total);
  }
}
} // namespace

void
EnqueueExclusiveSums(Stream stream, unsigned int * numbers, std::int64_t count, const RadixMemory & memory)
{
  constexpr std::size_t  sharedBytes = ItemWarps * sizeof(Wide);
  constexpr std::int64_t share = NumbersPerScanBlock / ItemThreads;
  const auto             blocks = DivideUp<std::int64_t>(count, NumbersPerScanBlock);
  unsigned int * const   totals = memory.blockSums;
  Launch(BlockSumsKernel, { blocks, ItemThreads, sharedBytes }, stream, numbers, count, share, totals);
  if (blocks > 1)
  {
    Launch(BlockSumsKernel,
           { 1, ItemThreads, sharedBytes },
           stream,
           totals,
           blocks,
           DivideUp<std::int64_t>(blocks, ItemThreads),
           nullptr);
    ForEachItem(stream, { count }, [=] __device__(std::int64_t i) { numbers[i] += totals[i / NumbersPerScanBlock]; });
  }
}
} // namespace cudafilters::internal
