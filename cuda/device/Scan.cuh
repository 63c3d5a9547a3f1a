#ifndef cudafilters_Scan_cuh
#define cudafilters_Scan_cuh

#include "cuda/device/Items.cuh"

#include <cub/warp/warp_scan.cuh>

namespace cudafilters::internal
{
constexpr int ItemWarps = ItemThreads / WarpSize;

struct BlockSums
{
  /** The sum over the block's earlier threads. */
  Wide before;
  Wide total;
};

/** An exclusive prefix sum over a block of any size; cub::BlockScan needs that size at compile time. `sumsOfWarps` is
 * shared memory with room for a sum for each warp. A barrier must lie between two calls. */
__device__ inline BlockSums
SumOverBlock(Wide value, Wide * sumsOfWarps)
{
  const int warp = ThreadIndex() / WarpSize;
  Wide      sum = 0;

  cub::WarpScan<Wide>::TempStorage unused; // A whole warp scans with shuffles, and needs no shared memory.
  cub::WarpScan<Wide>(unused).InclusiveSum(value, sum);
  if (ThreadIndex() % WarpSize == WarpSize - 1)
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
