#ifndef cudafilters_Dilation_cuh
#define cudafilters_Dilation_cuh

#include "cuda/device/Keys.cuh"
#include "cuda/morphology/QuadStack.cuh"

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

/** A thread's rows of four words. */
template <typename TWord, int VRows>
struct Patch
{
  Quad<TWord> rows[VRows];

  __device__ TWord
  operator()(int row, int i) const
  {
    return rows[row].values[i];
  }

  /** Sets every word to `function(row, i)`. */
  template <typename TFunction>
  __device__ void
  Assign(TFunction function)
  {
#pragma unroll
    for (int row = 0; row < VRows; ++row)
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        rows[row].values[i] = function(row, i);
      }
  }
};

/** Stores the first `rows` of each lane, the lanes `laneRows` apart. */
template <typename TLanes, int VRows>
__device__ void
StorePatch(const TLanes &                              lanes,
           const Patch<typename TLanes::Word, VRows> & patch,
           const Pixels &                              output,
           const Int3 &                                at,
           int                                         laneRows,
           int                                         rows = VRows)
{
  using Stack = QuadStack<typename TLanes::Bits, VRows, TLanes::Count>;
  typename Stack::Quads pixels;
#pragma unroll
  for (int row = 0; row < VRows; ++row)
  {
    lanes.ToPixels(patch.rows[row], pixels[row]);
  }
  Stack(output, at, laneRows, rows).Store(output, pixels);
}
} // namespace cudafilters::internal

#endif
