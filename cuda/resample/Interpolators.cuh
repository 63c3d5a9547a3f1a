#ifndef cudafilters_Interpolators_cuh
#define cudafilters_Interpolators_cuh

#include "cuda/device/Pixels.cuh"
#include "cuda/exact/Libm.cuh"

/** ITK's interpolators. They take a place among the image's own indices, and have no branches, so that the loads of
 * several pixels are in flight together. For a place outside the image they read some pixels of it, and give nonsense.
 */
namespace cudafilters::internal
{
/** The part of a planar image that a launch holds. It has all the pixels that any place in the image needs. */
template <typename T>
struct Samples
{
  const T *    data;
  Int3         first;
  Int3         last;
  std::int64_t rowStride;
  std::int64_t planeStride;

  explicit Samples(const View & view)
    : data(reinterpret_cast<const T *>(view.data))
    , first(Convert<int>(view.region.begin))
    , last(Convert<int>(view.region.end - Extent{ 1, 1, 1 }))
    , rowStride(view.stride.y)
    , planeStride(view.stride.z)
  {}

  __device__ int
  Clamp(int axis, int index) const
  {
    return std::max(first[axis], std::min(index, last[axis]));
  }

  __device__ std::int64_t
  Offset(int axis, int index) const
  {
    const auto steps = static_cast<unsigned int>(index - first[axis]);
    return axis == 0 ? steps : steps * (axis == 1 ? rowStride : planeStride);
  }

  __device__ double
  operator[](std::int64_t offset) const
  {
    return static_cast<double>(__ldg(data + offset));
  }
};

/** ITK's rounding on x86-64: half of the integer nearest to `2 * place + bias`. */
__device__ inline int
RoundWithBias(double place, double bias)
{
  return static_cast<int>(BitCast<std::uint64_t>(std::fma(2.0, place, bias) + RoundingShift) >> 1);
}

template <typename T, int VDimension>
struct NearestSample
{
  static constexpr int Columns = 4;
  static constexpr int Rows = 2;

  Samples<T> samples;

  __device__ double
  operator()(const Point & place) const
  {
    std::int64_t offset = 0;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      offset += samples.Offset(axis, samples.Clamp(axis, RoundWithBias(place[axis], 0.5)));
    }
    return samples[offset];
  }
};

template <typename T, int VDimension>
struct LinearBlend
{
  static constexpr int Columns = 2;
  static constexpr int Rows = 2;

  Samples<T> samples;

  __device__ double
  operator()(const Point & place) const
  {
    std::int64_t offset = 0;
    Point        shares;
    Triple<bool> blends;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      const int base = samples.Clamp(axis, RoundWithBias(place[axis], -0.5));
      offset += samples.Offset(axis, base);
      shares[axis] = place[axis] - base;
      blends[axis] = shares[axis] > 0 && base < samples.last[axis];
    }
    return Blend<VDimension - 1>(offset, shares, blends);
  }

  template <int VAxis>
  __device__ double
  Blend(std::int64_t offset, const Point & shares, const Triple<bool> & blends) const
  {
    if constexpr (VAxis < 0)
    {
      return samples[offset];
    }
    else
    {
      const std::int64_t step = VAxis == 0 ? 1 : VAxis == 1 ? samples.rowStride : samples.planeStride;
      const double       low = Blend<VAxis - 1>(offset, shares, blends);
      const double       high = Blend<VAxis - 1>(offset + (blends[VAxis] ? step : 0), shares, blends);
      return blends[VAxis] ? low + (high - low) * shares[VAxis] : low;
    }
  }
};

template <int VDimension>
struct CubicSpline
{
  static constexpr int Columns = 1;
  static constexpr int Rows = 1;
  static constexpr int Taps = 4;

  /** The coefficients. Taps pass the ends of this part only where those are the image's. */
  Samples<double> samples;

  __device__ double
  operator()(const Point & place) const
  {
    double       weights[VDimension][Taps];
    std::int64_t offsets[VDimension][Taps];
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      const int   first = samples.first[axis];
      const int   last = samples.last[axis];
      const float floor = std::floor(static_cast<float>(place[axis]));
      const int   base =
        static_cast<int>(std::fmin(std::fmax(floor, static_cast<float>(first - 1)), static_cast<float>(last)));
      const double w = place[axis] - base;
      double (&weight)[Taps] = weights[axis];
      weight[3] = 1.0 / 6 * w * w * w;
      weight[0] = 1.0 / 6 + 0.5 * w * (w - 1) - weight[3];
      weight[2] = w + weight[0] - 2 * weight[3];
      weight[1] = 1 - weight[0] - weight[2] - weight[3];
#pragma unroll
      for (int tap = 0; tap < Taps; ++tap)
      {
        const int index = first + std::abs(base - 1 + tap - first);
        offsets[axis][tap] = samples.Offset(axis, std::max(last - std::abs(last - index), first));
      }
    }

    double sum = 0;
#pragma unroll
    for (int tap = 0; tap < (VDimension == 3 ? 64 : 16); ++tap)
    {
      const Int3   at{ tap % Taps, tap / Taps % Taps, tap / Taps / Taps };
      double       weight = weights[0][at.x] * weights[1][at.y];
      std::int64_t row = offsets[1][at.y];
      if constexpr (VDimension == 3)
      {
        weight *= weights[2][at.z];
        row += offsets[2][at.z];
      }
      sum += weight * samples[row + offsets[0][at.x]];
    }
    return sum;
  }
};
} // namespace cudafilters::internal

#endif
