#ifndef cudafilters_Tally_cuh
#define cudafilters_Tally_cuh

#include "cuda/device/Items.cuh"

namespace cudafilters::internal
{
/** Sums amounts by key within a block, and passes them on to `TTotals::Add(key, amount)`.
 * So a large object costs one atomic in global memory for each block, instead of one for each of its rows. */
template <typename TWord, typename TTotals>
struct Tally
{
  struct Entry
  {
    TWord key;
    TWord amount;
  };

  static constexpr int Size = 1021;

  Entry * entries;
  TTotals totals;

  /** `key` must not be zero, which marks an empty slot. */
  __device__ void
  Add(TWord key, TWord amount) const
  {
    if (amount == 0)
    {
      return;
    }
    Entry &     entry = entries[static_cast<unsigned int>(key) % Size];
    const TWord owner = atomicCAS(&entry.key, TWord{}, key);
    if (owner == 0 || owner == key)
    {
      atomicAdd(&entry.amount, amount);
    }
    else
    {
      totals.Add(key, amount);
    }
  }
};

template <typename TWord, typename TTotals, typename TBody>
__global__ void
__launch_bounds__(ItemThreads) TallyKernel(std::int64_t count, TTotals totals, TBody body)
{
  using Block = Tally<TWord, TTotals>;
  const Block tally{ SharedMemory<typename Block::Entry>(), totals };
  for (int i = ThreadIndex(); i < Block::Size; i += ItemThreads)
  {
    tally.entries[i] = {};
  }
  __syncthreads();

  // Neighbouring items have few keys between them.
  const std::int64_t share = DivideUp<std::int64_t>(count, gridDim.x);
  const std::int64_t begin = share * blockIdx.x;
  for (std::int64_t item = begin + ThreadIndex(); item < std::min(begin + share, count); item += ItemThreads)
  {
    body(item, tally);
  }
  __syncthreads();

  for (int i = ThreadIndex(); i < Block::Size; i += ItemThreads)
  {
    if (tally.entries[i].key != 0)
    {
      totals.Add(tally.entries[i].key, tally.entries[i].amount);
    }
  }
}

/** Calls `body(item, tally)` for each item. */
template <typename TWord, typename TTotals, typename TBody>
void
TallyItems(Stream stream, std::int64_t count, const TTotals & totals, const TBody & body)
{
  using Block = Tally<TWord, TTotals>;
  Launch(TallyKernel<TWord, TTotals, TBody>,
         { Count{ count }.ResidentBlocks(), ItemThreads, Block::Size * sizeof(typename Block::Entry) },
         stream,
         count,
         totals,
         body);
}
} // namespace cudafilters::internal

#endif
