#ifndef cudafilters_Interpolators_cuh
#define cudafilters_Interpolators_cuh

#include "cuda/device/Pixels.cuh"
#include "cuda/exact/Libm.cuh"

/** ITK's interpolators. They take a place among the image's own indices; for one outside the image they read some of
 * its pixels, and give nonsense. So the cheap ones need no branches. Each returns what it has loaded, and leaves the
 * arithmetic to `Value`, so that the loads of several pixels are in flight at once.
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
  unsigned int rowStride; // An axis has at most 2^30 pixels.
  std::int64_t planeStride;

  explicit Samples(const View & view)
    : data(reinterpret_cast<const T *>(view.data))
    , first(Convert<int>(view.region.begin))
    , last(Convert<int>(view.region.end - Extent{ 1, 1, 1 }))
    , rowStride(static_cast<unsigned int>(view.stride.y))
    , planeStride(view.stride.z)
  {}

  __device__ int
  Clamp(int axis, int index) const
  {
    return std::max(first[axis], std::min(index, last[axis]));
  }

  /** Of an index along one axis. */
  __device__ std::uint64_t
  Offset(int axis, int index) const
  {
    const std::uint64_t steps = static_cast<unsigned int>(index - first[axis]);
    return axis == 0 ? steps : axis == 1 ? steps * rowStride : steps * planeStride;
  }
};

/** ITK's rounding on x86-64: half of the integer nearest to `2 * place + bias`. */
__device__ inline int
RoundWithBias(double place, double bias)
{
  return static_cast<int>(BitCast<std::uint64_t>(std::fma(2.0, place, bias) + RoundingShift) >> 1);
}

/** ITK's cast for resampling, which passes through `double`. */
template <typename T, typename TFrom>
__device__ T
SaturateSample(TFrom sample)
{
  using Limits = std::numeric_limits<T>;
  const auto value = static_cast<double>(sample);
  if constexpr (std::is_same_v<T, TFrom> && std::is_integral_v<T> && sizeof(T) < sizeof(double))
  {
    return sample;
  }
  else if constexpr (std::is_floating_point_v<T>)
  {
    const auto rounded = static_cast<T>(value);
    return sizeof(T) < sizeof(double) && std::isinf(rounded) ? std::copysign(Limits::max(), rounded) : rounded;
  }
  else
  {
    return value <= static_cast<double>(Limits::lowest()) ? Limits::lowest()
           : value >= static_cast<double>(Limits::max())  ? Limits::max()
                                                          : CastPixel<T>(value);
  }
}

template <typename T>
struct Finished
{
  T value;

  __device__ T
  Value() const
  {
    return value;
  }
};

template <typename T, int VDimension>
struct NearestSample
{
  /** How many pixels of a row a thread makes. */
  static constexpr int Columns = 4;

  /** On a multiprocessor. Left to itself, the compiler saves registers by waiting for one load after another. */
  static constexpr int LeastBlocks = 8;

  Samples<T> samples;

  __device__ Finished<T>
  operator()(const Point & place) const
  {
    std::uint64_t offset = 0;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      offset += samples.Offset(axis, samples.Clamp(axis, RoundWithBias(place[axis], 0.5)));
    }
    return { __ldg(samples.data + offset) };
  }
};

template <typename T, int VDimension>
struct LinearBlend
{
  static constexpr int Columns = 2;
  static constexpr int LeastBlocks = 8;

  Samples<T> samples;

  struct Corners
  {
    T values[1 << VDimension];

    /** ITK skips an axis where this is not positive, which matters beside an infinity. */
    Point shares;

    template <int VAxis = VDimension - 1>
    __device__ double
    Value(int corner = 0) const
    {
      if constexpr (VAxis < 0)
      {
        return static_cast<double>(values[corner]);
      }
      else
      {
        const double low = Value<VAxis - 1>(corner);
        const double step = (Value<VAxis - 1>(corner + (1 << VAxis)) - low) * shares[VAxis];
        return shares[VAxis] > 0 ? low + step : low;
      }
    }
  };

  __device__ Corners
  operator()(const Point & place) const
  {
    Corners       corners{};
    std::uint64_t offset = 0;
    Triple<bool>  hasNext;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      const int base = samples.Clamp(axis, RoundWithBias(place[axis], -0.5));
      offset += samples.Offset(axis, base);
      hasNext[axis] = base < samples.last[axis];
      corners.shares[axis] = hasNext[axis] ? place[axis] - base : 0;
    }
#pragma unroll
    for (int z = 0; z < VDimension - 1; ++z)
    {
      const T * plane = Opaque(samples.data + offset + (z > 0 && hasNext.z ? samples.planeStride : 0));
#pragma unroll
      for (int y = 0; y < 2; ++y)
      {
        const T * row = Opaque(plane + (y > 0 && hasNext.y ? samples.rowStride : 0));
        corners.values[4 * z + 2 * y] = __ldg(row);
        corners.values[4 * z + 2 * y + 1] = __ldg(row + (hasNext.x ? 1U : 0U));
      }
    }
    return corners;
  }
};

template <int VDimension>
struct CubicSpline
{
  static constexpr int Columns = 1;
  static constexpr int LeastBlocks = 5;
  static constexpr int Taps = 4;

  /** The coefficients. Taps pass the ends of this part only where those are the image's. */
  Samples<double> samples;

  struct Support
  {
    int    indices[Taps];
    double weights[Taps];
  };

  __device__ Support
  SupportAlong(int axis, double place) const
  {
    const int   first = samples.first[axis];
    const int   last = samples.last[axis];
    const float floor = std::floor(static_cast<float>(place));
    const int   base =
      static_cast<int>(std::fmin(std::fmax(floor, static_cast<float>(first - 1)), static_cast<float>(last)));
    const double w = place - base;

    Support support{};
    auto & [indices, weights] = support;
    weights[3] = 1.0 / 6 * w * w * w;
    weights[0] = 1.0 / 6 + 0.5 * w * (w - 1) - weights[3];
    weights[2] = w + weights[0] - 2 * weights[3];
    weights[1] = 1 - weights[0] - weights[2] - weights[3];
#pragma unroll
    for (int tap = 0; tap < Taps; ++tap)
    {
      const int mirrored = first + std::abs(base - 1 + tap - first);
      indices[tap] = std::max(last - std::abs(last - mirrored), first);
    }
    return support;
  }

  __device__ Finished<double>
  operator()(const Point & place) const
  {
    const Support x = SupportAlong(0, place.x);
    const Support y = SupportAlong(1, place.y);
    const Support z = VDimension == 3 ? SupportAlong(2, place.z) : Support{ {}, { 1 } };
    const auto    sum = [&](auto columnOf) {
      double total = 0;
#pragma unroll
      for (int k = 0; k < (VDimension == 3 ? Taps : 1); ++k)
      {
        const double * plane = Opaque(samples.data + samples.Offset(0, x.indices[0]) +
                                      (VDimension == 3 ? samples.Offset(2, z.indices[k]) : 0));
#pragma unroll
        for (int j = 0; j < Taps; ++j)
        {
          const double * row = plane + samples.Offset(1, y.indices[j]);
#pragma unroll
          for (int i = 0; i < Taps; ++i)
            total += x.weights[i] * y.weights[j] * z.weights[k] * __ldg(row + columnOf(i));
        }
      }
      return total;
    };

    // Away from the ends, a row's taps need no addresses of their own.
    const bool isStraight = x.indices[Taps - 1] - x.indices[0] == Taps - 1;
    return { isStraight ? sum([](int i) { return i; }) : sum([&](int i) { return x.indices[i] - x.indices[0]; }) };
  }
};
} // namespace cudafilters::internal

#endif
