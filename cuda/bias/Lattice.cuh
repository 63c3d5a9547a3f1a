#ifndef cudafilters_Lattice_cuh
#define cudafilters_Lattice_cuh

#include "cuda/bias/Bias.h"
#include "cuda/device/Items.cuh"

namespace cudafilters::internal
{
/** SplineAxes, as kernels see it. */
struct Lattice
{
  Int3               controls;
  Int3               taps;
  const SplineSpan * x;
  const SplineSpan * y;
  const SplineSpan * z;

  Lattice() = default;
  Lattice(const SplineAxes & axes, const SplineSpan * spans, const Extent & size)
    : controls(axes.controls)
    , taps(axes.taps)
    , x(spans)
    , y(spans + size.x)
    , z(spans + size.x + size.y)
  {}

  /** ITK sums along z first, and along x last. */
  __device__ float
  ValueAt(const Int3 & at, const float * values) const
  {
    const SplineSpan & alongX = x[at.x];
    const SplineSpan & alongY = y[at.y];
    const SplineSpan & alongZ = z[at.z];
    const int          plane = controls.x * controls.y;
    const float *      corner = values + alongZ.first * plane + alongY.first * controls.x + alongX.first;
    const auto         sum = [](const SplineSpan & span, int count, auto termAt) {
      float total = 0;
#pragma unroll
      for (int tap = 0; tap < MostSplineTaps; ++tap)
      {
        if (tap < count)
        {
          total += termAt(tap) * static_cast<float>(span.weights[tap]);
        }
      }
      return total;
    };
    return sum(alongX, taps.x, [&](int i) {
      return sum(alongY, taps.y, [&](int j) {
        return sum(alongZ, taps.z, [&](int k) { return corner[k * plane + j * controls.x + i]; });
      });
    });
  }

  /** Of one of a pixel's control points, in the fit. */
  __device__ float
  WeightAt(const Int3 & at, const Int3 & tap) const
  {
    const auto inPlane = static_cast<float>(static_cast<float>(x[at.x].weights[tap.x]) * y[at.y].weights[tap.y]);
    return static_cast<float>(inPlane * z[at.z].weights[tap.z]);
  }

  __device__ Int3
  FirstControlAt(const Int3 & at) const
  {
    return { x[at.x].first, y[at.y].first, z[at.z].first };
  }
};
} // namespace cudafilters::internal

#endif
