#ifndef cudafilters_Scan_cuh
#define cudafilters_Scan_cuh

#include "cuda/device/Items.cuh"

namespace cudafilters::internal
{
constexpr int ItemWarps = ItemThreads / WarpSize;

struct BlockSums
{
  /** Over the block's earlier threads. */
  Wide before;
  Wide total;
};

/** `sumsOfWarps` is shared memory with a sum for each warp. A barrier must lie between two calls. */
__device__ inline BlockSums
SumOverBlock(Wide value, Wide * sumsOfWarps)
{
  const int lane = ThreadIndex() % WarpSize;
  const int warp = ThreadIndex() / WarpSize;
  Wide      sum = value;
  for (int distance = 1; distance < WarpSize; distance *= 2)
  {
    const Wide earlier = __shfl_up_sync(~0U, sum, distance);
    sum += lane >= distance ? earlier : 0;
  }
  if (lane == WarpSize - 1)
  {
    sumsOfWarps[warp] = sum;
  }
  __syncthreads();
  BlockSums sums{ sum - value, 0 };
  for (int other = 0; other < ThreadCount() / WarpSize; ++other)
  {
    sums.before += other < warp ? sumsOfWarps[other] : 0;
    sums.total += sumsOfWarps[other];
  }
  return sums;
}
} // namespace cudafilters::internal

#endif
