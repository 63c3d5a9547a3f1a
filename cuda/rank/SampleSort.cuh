#ifndef cudafilters_SampleSort_cuh
#define cudafilters_SampleSort_cuh

#include "cuda/device/Scan.cuh"
#include "cuda/rank/BlockSort.cuh"
#include "cuda/rank/Sample.cuh"

/** A block sorts its samples by counting them into buckets, which divide the range of their keys evenly. Short merges
 * then put each bucket in order. Where a bucket is too crowded for that, the bitonic sort takes over.
 *
 * Milliseconds on an H100 for 2^26 uniformly random samples, against CUB 2.8:
 *
 * | Keys, samples per block | Counting | Bitonic | BlockRadixSort | BlockMergeSort |
 * | ----------------------- | -------- | ------- | -------------- | -------------- |
 * | 8 bits, 4096            | 0.23     | 0.80    | 0.27           | 0.96           |
 * | 16 bits, 4096           | 0.32     | 0.80    | 0.46           | 0.96           |
 * | 32 bits, 16384          | 0.71     | 2.8     | 1.7            | 3.1            |
 *
 * The radix sort would beat the bitonic one on crowded tiles, but it needs the block's size at compile time. */
namespace cudafilters::internal::sets
{
/** The counting sort's state in shared memory. The counters of the buckets follow it. */
struct Counting
{
  static constexpr int MostWarps = 32;

  Wide         sumsOfWarps[MostWarps];
  Wide         lowest[MostWarps];
  Wide         highest[MostWarps];
  unsigned int fullest;
};

/** With more samples in one bucket, the merges would take about as long as the bitonic sort. */
constexpr unsigned int MostInBucket = 128;

template <typename TKey>
struct KeyRange
{
  TKey lowest = std::numeric_limits<TKey>::max();
  TKey highest = 0;

  __device__ void
  Include(const KeyRange & other)
  {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }

  __device__ void
  ShareInWarp()
  {
#pragma unroll
    for (int distance = 1; distance < WarpSize; distance *= 2)
    {
      Include({ __shfl_xor_sync(~0U, lowest, distance), __shfl_xor_sync(~0U, highest, distance) });
    }
  }

  __device__ void
  ShareInBlock(Counting & counting)
  {
    ShareInWarp();
    if (ThreadIndex() % WarpSize == 0)
    {
      counting.lowest[ThreadIndex() / WarpSize] = lowest;
      counting.highest[ThreadIndex() / WarpSize] = highest;
    }
    __syncthreads();
    const int warp = std::min(ThreadIndex() % WarpSize, ThreadCount() / WarpSize - 1);
    *this = { static_cast<TKey>(counting.lowest[warp]), static_cast<TKey>(counting.highest[warp]) };
    ShareInWarp();
  }

  /** The fewest low bits to drop so that the range falls into `buckets`. */
  __device__ int
  BitsBeyond(unsigned int buckets) const
  {
    int bits = 0;
#pragma unroll
    for (int step = std::numeric_limits<TKey>::digits / 2; step > 0; step /= 2)
    {
      bits += (highest - lowest) >> (bits + step - 1) >= buckets ? step : 0;
    }
    return bits;
  }
};

/** Replaces the counts by their exclusive prefix sums, and stores the total after the last bucket. Includes the
 * barriers before and after. */
__device__ inline void
Accumulate(unsigned int * counters, int buckets, Counting & counting)
{
  const int    share = DivideUp(buckets, ThreadCount()) | 1; // Odd, for the banks.
  const int    end = std::min((ThreadIndex() + 1) * share, buckets);
  unsigned int sum = 0;
  unsigned int fullest = 0;
  __syncthreads();
  for (int i = ThreadIndex() * share; i < end; ++i)
  {
    sum += counters[i];
    fullest = std::max(fullest, counters[i]);
  }
  atomicMax(&counting.fullest, fullest);
  const BlockSums sums = SumOverBlock(sum, counting.sumsOfWarps);
  auto            before = static_cast<unsigned int>(sums.before);
  for (int i = ThreadIndex() * share; i < end; ++i)
  {
    const unsigned int own = counters[i];
    counters[i] = before;
    before += own;
  }
  if (ThreadIndex() == 0)
  {
    counters[buckets] = static_cast<unsigned int>(sums.total);
  }
  __syncthreads();
}

/** Sorts samples that lie in their buckets. Each round merges neighbouring halves of batches, pairing them in turn with
 * the next and the last, so a bucket needs as many rounds as it touches halves. */
template <typename TSample>
__device__ void
SortBuckets(TSample * samples, int count, int fullest)
{
  constexpr int half = SortBatch / 2;
#pragma unroll 1
  for (int round = 0; round <= DivideUp(fullest - 1, half); ++round)
  {
    __syncthreads();
    if (const int first = ThreadIndex() * SortBatch + round % 2 * half; first + SortBatch <= count)
    {
      TSample * const halves[]{ samples + SortSlot(first), samples + SortSlot(first + half) };
      TSample         batch[SortBatch];
#pragma unroll
      for (int i = 0; i < half; ++i)
      {
        batch[i] = halves[0][i];
        batch[SortBatch - 1 - i] = halves[1][i];
      }
      if (round == 0)
      {
        MergeBatch<2>(batch);
        MergeBatch<4>(batch);
        MergeBatch<half>(batch);
      }
      MergeBatch<SortBatch>(batch);
#pragma unroll
      for (int i = 0; i < SortBatch; ++i)
      {
        halves[i / half][i % half] = batch[i];
      }
    }
  }
}

/** Returns false, with the samples untouched, if a bucket would be too crowded. */
template <typename TBits>
__device__ bool
SortByCounting(Sample<TBits> * samples, int count, Counting & counting, int mostBuckets)
{
  Sample<TBits> own[SortBatch];
  const auto    forEachOwn = [&](auto visit) {
    if (count == SortBatch * ThreadCount())
    {
#pragma unroll
      for (int i = 0; i < SortBatch; ++i)
        visit(own[i], i);
    }
    else
    {
#pragma unroll
      for (int i = 0; i < SortBatch; ++i)
        if (i * ThreadCount() < count)
          visit(own[i], i);
    }
  };

  KeyRange<Register<TBits>> range;
  forEachOwn([&](Sample<TBits> & sample, int i) {
    sample = samples[SortSlot(ThreadIndex()) + i * SortSlot(ThreadCount())];
    range.Include({ sample.Key(), sample.Position() != Nowhere ? sample.Key() : TBits{} });
  });
  range.ShareInBlock(counting);
  if (range.highest < range.lowest)
  {
    return true;
  }

  const int  dropped = range.BitsBeyond(mostBuckets);
  const int  buckets = static_cast<int>((range.highest - range.lowest) >> dropped) + 1;
  auto *     counters = reinterpret_cast<unsigned int *>(&counting + 1);
  const auto counterOf = [&](const Sample<TBits> & sample) {
    return counters +
           (sample.Position() == Nowhere ? buckets : static_cast<int>((sample.Key() - range.lowest) >> dropped));
  };
  for (int i = ThreadIndex(); i <= buckets; i += ThreadCount())
  {
    counters[i] = 0;
  }
  if (ThreadIndex() == 0)
  {
    counting.fullest = 0;
  }
  __syncthreads();
  forEachOwn([&](const Sample<TBits> & sample, int) { atomicAdd(counterOf(sample), 1U); });
  Accumulate(counters, buckets, counting);
  const unsigned int fullest = counting.fullest;
  if (dropped > 0 && fullest > MostInBucket)
  {
    return false;
  }

  forEachOwn([&](const Sample<TBits> & sample, int) {
    samples[SortSlot(static_cast<int>(atomicAdd(counterOf(sample), 1U)))] = sample;
  });
  if (sizeof(TBits) > 1 && dropped > 0)
  {
    SortBuckets(samples, count, static_cast<int>(fullest));
  }
  return true;
}

constexpr int
Log2Up(int count)
{
  int log2 = SortStagesPerRound;
  for (; 1 << log2 < count; ++log2)
  {
  }
  return log2;
}

/** Sorts `count` samples, a multiple of the block's size, and includes the barriers before and after. `samples` must
 * have room up to the next power of two, which may overlap the `words` of shared memory at `scratch`. */
template <typename TBits>
__device__ void
SortSamples(Sample<TBits> * samples, int count, unsigned int * scratch, int words)
{
  constexpr int fewestBuckets = 256;
  const int     buckets =
    std::min<int>(words - static_cast<int>(sizeof(Counting) / sizeof(unsigned int)) - 1, 2 * SortBatch * ThreadCount());
  __syncthreads();
  const bool isSorted = buckets >= fewestBuckets && count <= SortBatch * ThreadCount() &&
                        SortByCounting(samples, count, *reinterpret_cast<Counting *>(scratch), buckets);
  __syncthreads();
  if (!isSorted)
  {
    const int log2Count = Log2Up(count);
    for (int index = count + ThreadIndex(); index < 1 << log2Count; index += ThreadCount())
    {
      samples[SortSlot(index)] = Sample<TBits>::Of(std::numeric_limits<TBits>::max(), Nowhere);
    }
    BlockSort(samples, log2Count);
  }
}

/** The instructions that SortSamples takes, if no bucket is crowded. */
template <typename TBits>
constexpr double
SortCost(int count, int threads)
{
  const int log2Count = Log2Up(count);
  return count <= SortBatch * threads ? count * (sizeof(TBits) == 1 ? 50.0 : 50 + 12 * sizeof(Sample<TBits>))
                                      : (1 << log2Count) * 3.0 * sizeof(Sample<TBits>) * SortRounds(log2Count);
}
} // namespace cudafilters::internal::sets

#endif
