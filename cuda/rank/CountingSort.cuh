#ifndef cudafilters_CountingSort_cuh
#define cudafilters_CountingSort_cuh

#include "cuda/device/Scan.cuh"
#include "cuda/rank/SampleSets.cuh"

namespace cudafilters::internal::sets
{
/** Counters follow it. */
struct Counting
{
  static constexpr int MostWarps = 16;

  Wide         sumsOfWarps[MostWarps];
  unsigned int lowest[MostWarps];
  unsigned int highest[MostWarps];
};

/** Turns counts into the number of all that come before. Includes the barriers before and after. */
__device__ inline void
Accumulate(unsigned int * counters, int count, Counting & counting)
{
  const int    share = DivideUp(count, ThreadCount()) | 1; // Odd, for the banks.
  const int    end = std::min((ThreadIndex() + 1) * share, count);
  unsigned int sum = 0;
  __syncthreads();
  for (int i = ThreadIndex() * share; i < end; ++i)
  {
    sum += counters[i];
  }
  auto before = static_cast<unsigned int>(SumOverBlock(sum, counting.sumsOfWarps).before);
  for (int i = ThreadIndex() * share; i < end; ++i)
  {
    const unsigned int own = counters[i];
    counters[i] = before;
    before += own;
  }
  __syncthreads();
}

/** Sorts the samples of a tile whose keys lie close together, as most tiles' of 8 and 16-bit images do; those that lie
 * nowhere stay unsorted. Each thread has stored every ThreadCount-th, and SortBatch of them. Returns false if `words`
 * of shared memory at `scratch` are too few, or it would not pay. Otherwise it ends with a barrier. */
template <typename TBits>
__device__ bool
SortByCounting(Sample<TBits> * samples, unsigned int * scratch, int words)
{
  constexpr int stateWords = sizeof(Counting) / sizeof(unsigned int);
  const int     room = std::min(words - stateWords, 3 * SortBatch * ThreadCount());
  if (room <= 0)
  {
    return false;
  }
  Counting &           counting = *reinterpret_cast<Counting *>(scratch);
  unsigned int * const counters = scratch + stateWords;

  Sample<TBits> own[SortBatch];
  unsigned int  lowest = std::numeric_limits<TBits>::max();
  unsigned int  highest = 0;
#pragma unroll
  for (int i = 0; i < SortBatch; ++i)
  {
    own[i] = samples[SortSlot(i * ThreadCount() + ThreadIndex())];
    lowest = std::min<unsigned int>(lowest, own[i].Key());
    highest = own[i].Position() != Nowhere ? std::max<unsigned int>(highest, own[i].Key()) : highest;
  }
  for (int distance = 1; distance < WarpSize; distance *= 2)
  {
    lowest = std::min(lowest, __shfl_xor_sync(~0U, lowest, distance));
    highest = std::max(highest, __shfl_xor_sync(~0U, highest, distance));
  }
  if (ThreadIndex() % WarpSize == 0)
  {
    counting.lowest[ThreadIndex() / WarpSize] = lowest;
    counting.highest[ThreadIndex() / WarpSize] = highest;
  }
  __syncthreads();
  for (int warp = 0; warp < ThreadCount() / WarpSize; ++warp)
  {
    lowest = std::min(lowest, counting.lowest[warp]);
    highest = std::max(highest, counting.highest[warp]);
  }
  const int span = static_cast<int>(highest) - static_cast<int>(lowest);
  if (span >= room)
  {
    return false;
  }
  for (int i = ThreadIndex(); i <= span; i += ThreadCount())
  {
    counters[i] = 0;
  }
  __syncthreads();
  if (span <= 0)
  {
    return true;
  }

  const auto counterOf = [&](const Sample<TBits> & sample) {
    return counters + std::min<unsigned int>(sample.Key() - lowest, span);
  };
  unsigned int places[SortBatch];
#pragma unroll
  for (int i = 0; i < SortBatch; ++i)
  {
    places[i] = atomicAdd(counterOf(own[i]), 1U);
  }
  Accumulate(counters, span + 1, counting);
#pragma unroll
  for (int i = 0; i < SortBatch; ++i)
  {
    samples[SortSlot(static_cast<int>(*counterOf(own[i]) + places[i]))] = own[i];
  }
  __syncthreads();
  return true;
}
} // namespace cudafilters::internal::sets

#endif
