#ifndef cudafilters_emulator_warp_scan_cuh
#define cudafilters_emulator_warp_scan_cuh

#include <cuda_runtime.h>

/** The part of CUB that the kernels use, for the emulated device. */
namespace cub
{
template <typename T>
struct WarpScan
{
  struct TempStorage
  {};

  explicit WarpScan(TempStorage & /*storage*/) {}

  void
  InclusiveSum(T input, T & output) const
  {
    output = input;
    for (unsigned int distance = 1; distance < 32; distance *= 2)
    {
      const T earlier = __shfl_up_sync(~0U, output, distance);
      output += threadIdx.x % 32 >= distance ? earlier : 0;
    }
  }
};
} // namespace cub

#endif
