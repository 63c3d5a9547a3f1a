#ifndef cudafilters_Radix_cuh
#define cudafilters_Radix_cuh

#include "cuda/device/Items.cuh"

/** Prefix sums and a stable sort of fewer than 2^32 numbers, whose count the host knows. CUB's versions for a whole
 * device launch their kernels themselves, which the card's helper process and the emulated device cannot follow. */
namespace cudafilters::internal
{
constexpr int NumbersPerScanBlock = 8 * ItemThreads;
constexpr int DigitBits = 8;
constexpr int Digits = 1 << DigitBits;
constexpr int ItemsPerSortWarp = 1024;

struct RadixMemory
{
  unsigned int * digitCounts;
  unsigned int * blockSums;

  RadixMemory(Scratch & scratch, std::int64_t most)
    : digitCounts(scratch.Take<unsigned int>(Digits * DivideUp<std::int64_t>(most, ItemsPerSortWarp)))
    , blockSums(scratch.Take<unsigned int>(most / NumbersPerScanBlock + 2))
  {}
};

/** Replaces each number by the sum of those before it. */
void
EnqueueExclusiveSums(Stream stream, unsigned int * numbers, std::int64_t count, const RadixMemory & memory);

/** A warp takes its items 32 at a time, and keeps a cursor for each digit. Without `to`, the cursors only count. */
template <typename TKeyOf>
__global__ void
__launch_bounds__(WarpSize) DigitKernel(const unsigned int * from,
                                        unsigned int *       to,
                                        std::int64_t         count,
                                        unsigned int *       cursors,
                                        int                  shift,
                                        TKeyOf               keyOf)
{
  auto * const own = SharedMemory<unsigned int>();
  const auto   cursorOf = [&](int digit) -> unsigned int & {
    return cursors[std::int64_t{ digit } * gridDim.x + blockIdx.x];
  };
  for (int digit = ThreadIndex(); digit < Digits; digit += WarpSize)
  {
    own[digit] = to != nullptr ? cursorOf(digit) : 0;
  }
  __syncwarp();

  const std::int64_t begin = std::int64_t{ blockIdx.x } * ItemsPerSortWarp;
  for (std::int64_t first = begin; first < std::min(begin + ItemsPerSortWarp, count); first += WarpSize)
  {
    const bool         exists = first + ThreadIndex() < count;
    const unsigned int item = exists ? from[first + ThreadIndex()] : 0;
    const auto         digit = static_cast<unsigned int>(exists ? Wide{ keyOf(item) } >> shift & (Digits - 1) : Digits);
    const unsigned int peers = __match_any_sync(~0U, digit);
    const int          rank = __popc(peers & ((1U << ThreadIndex()) - 1));
    if (exists && to != nullptr)
    {
      to[own[digit] + rank] = item;
    }
    __syncwarp();
    if (exists && rank == 0)
    {
      own[digit] += __popc(peers);
    }
    __syncwarp();
  }

  for (int digit = ThreadIndex(); digit < Digits && to == nullptr; digit += WarpSize)
  {
    cursorOf(digit) = own[digit];
  }
}

/** Orders the items by `keyOf(item)`, and keeps the order of equal keys. Keys differ only in the `varying` bits. The
 * two arrays may swap their roles. */
template <typename TKeyOf>
void
EnqueueStableSort(Stream              stream,
                  unsigned int *&     items,
                  unsigned int *&     spare,
                  std::int64_t        count,
                  Wide                varying,
                  const RadixMemory & memory,
                  const TKeyOf &      keyOf)
{
  const LaunchShape shape{ DivideUp<std::int64_t>(count, ItemsPerSortWarp), WarpSize, Digits * sizeof(unsigned int) };
  for (int shift = 0; shift < 64 && count > 0; shift += DigitBits)
  {
    if ((varying >> shift & (Digits - 1)) != 0)
    {
      Launch(DigitKernel<TKeyOf>, shape, stream, items, nullptr, count, memory.digitCounts, shift, keyOf);
      EnqueueExclusiveSums(stream, memory.digitCounts, shape.blocks * Digits, memory);
      Launch(DigitKernel<TKeyOf>, shape, stream, items, spare, count, memory.digitCounts, shift, keyOf);
      std::swap(items, spare);
    }
  }
}

/** The last position whose start is not above `item`. `startOf` must ascend, and `startOf(0)` not be above it. */
template <typename TStartOf>
__device__ unsigned int
FindOwner(unsigned int count, unsigned int item, TStartOf startOf)
{
  unsigned int low = 0;
  for (unsigned int high = count; high - low > 1;)
  {
    const unsigned int middle = low + (high - low) / 2;
    (startOf(middle) <= item ? low : high) = middle;
  }
  return low;
}
} // namespace cudafilters::internal

#endif
