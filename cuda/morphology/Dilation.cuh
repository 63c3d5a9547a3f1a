#ifndef cudafilters_Dilation_cuh
#define cudafilters_Dilation_cuh

#include "cuda/device/Keys.cuh"
#include "cuda/morphology/Stack.cuh"

/** What the kernels for flat elements share. */
namespace cudafilters::internal
{
template <typename TLanes>
struct Dilation
{
  TLanes                lanes;
  typename TLanes::Bits boundary;

  /** The key that results start from. Zero for integers. */
  typename TLanes::Word floor;
};
} // namespace cudafilters::internal

#endif
