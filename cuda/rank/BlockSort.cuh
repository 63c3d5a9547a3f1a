#ifndef cudafilters_BlockSort_cuh
#define cudafilters_BlockSort_cuh

#include "cuda/device/Launch.cuh"

/** A bitonic sort in shared memory (Batcher, "Sorting networks and their applications", 1968), which does four stages
 * in registers between barriers. Entries need only `<`. SampleSort.cuh compares its speed with CUB's. */
namespace cudafilters::internal
{
constexpr int SortStagesPerRound = 4;
constexpr int SortBatch = 1 << SortStagesPerRound;

/** Where entry `index` lies: a gap after each batch spreads strided reads over the banks. */
constexpr int
SortSlot(int index)
{
  return index + (index >> SortStagesPerRound);
}

constexpr int
SortRounds(int log2Count)
{
  int rounds = 1;
  for (int level = SortStagesPerRound + 1; level <= log2Count; ++level)
  {
    rounds += DivideUp(level, SortStagesPerRound);
  }
  return rounds;
}

/** Merges bitonic sequences of VLength entries; alternate ones descend, unless there is only one. */
template <int VLength, int VStride = VLength / 2, typename TEntry>
__device__ __forceinline__ void
MergeBatch(TEntry (&batch)[SortBatch])
{
#pragma unroll
  for (int i = 0; i < SortBatch; ++i)
  {
    if ((i & VStride) == 0)
    {
      const TEntry a = batch[i];
      const TEntry b = batch[i + VStride];
      const bool   ascending = (i & VLength) == 0;
      batch[ascending ? i : i + VStride] = b < a ? b : a;
      batch[ascending ? i + VStride : i] = b < a ? a : b;
    }
  }
  if constexpr (VStride > 1)
  {
    MergeBatch<VLength, VStride / 2>(batch);
  }
}

/** Applies `sort` to every batch of entries that differ in index bits [lowBit, lowBit + 4), with
 * the order reversed where index bit `level` is set. */
template <typename TEntry, typename TSort>
__device__ __forceinline__ void
SortRound(TEntry * entries, int count, int level, int lowBit, TSort sort)
{
  __syncthreads();
  for (int item = ThreadIndex(); item < count / SortBatch; item += ThreadCount())
  {
    const int  first = (item >> lowBit << (lowBit + SortStagesPerRound)) | (item & ((1 << lowBit) - 1));
    const bool descending = (first >> level & 1) != 0;
    TEntry *   slots = entries + SortSlot(first);
    TEntry     batch[SortBatch];
#pragma unroll
    for (int i = 0; i < SortBatch; ++i)
    {
      batch[i] = slots[SortSlot(i << lowBit)];
    }
    sort(batch);
    TEntry *  smallest = slots + (descending ? SortSlot((SortBatch - 1) << lowBit) : 0);
    const int direction = descending ? -1 : 1;
#pragma unroll
    for (int i = 0; i < SortBatch; ++i)
    {
      smallest[direction * SortSlot(i << lowBit)] = batch[i];
    }
  }
}

/** Sorts 2^log2Count entries, at least one batch. Includes the barriers before and after. */
template <typename TEntry>
__device__ __forceinline__ void
BlockSort(TEntry * entries, int log2Count)
{
  const int count = 1 << log2Count;
  SortRound(entries, count, SortStagesPerRound, 0, [](TEntry(&batch)[SortBatch]) {
    MergeBatch<2>(batch);
    MergeBatch<4>(batch);
    MergeBatch<8>(batch);
    MergeBatch<SortBatch>(batch);
  });
  for (int level = SortStagesPerRound + 1; level <= log2Count; ++level)
  {
    // The last round of a level may repeat stages, which changes nothing.
    for (int bits = level; bits > 0; bits -= SortStagesPerRound)
    {
      SortRound(entries, count, level, std::max(0, bits - SortStagesPerRound), [](TEntry(&batch)[SortBatch]) {
        MergeBatch<SortBatch>(batch);
      });
    }
  }
  __syncthreads();
}
} // namespace cudafilters::internal

#endif
