#ifndef cudafilters_AxisSamples_cuh
#define cudafilters_AxisSamples_cuh

#include "cuda/device/Items.cuh"
#include "cuda/ndimage/Ndimage.h"

/** Which pixels of one axis a spline reads at a place, and their weights. */
namespace cudafilters::internal
{
/** `period * trunc(times)`, in integers that wrap as those of x86-64 do. */
__device__ inline double
WholePeriods(std::int64_t period, double times, std::int64_t more = 0)
{
  return static_cast<double>(
    static_cast<std::int64_t>(static_cast<Wide>(period) * (static_cast<Wide>(Truncate<std::int64_t>(times)) + more)));
}

/** Moves a coordinate from beyond the line onto it, or to -1 for the constant. */
__device__ __noinline__ inline double
FoldOntoLine(double place, int length, SampleMode mode)
{
  const bool isBelow = place < 0;
  if (mode == SampleMode::Constant)
  {
    return -1;
  }
  if (mode == SampleMode::Nearest || length <= 1)
  {
    return isBelow ? 0 : length - 1;
  }
  const std::int64_t period = mode == SampleMode::Wrap ? length - 1
                              : mode == SampleMode::GridWrap
                                ? length
                                : std::int64_t{ 2 } * length - (mode == SampleMode::Mirror ? 2 : 0);
  const auto         real = static_cast<double>(period);
  const bool         wraps = mode == SampleMode::Wrap || mode == SampleMode::GridWrap;
  if (!isBelow)
  {
    place -= WholePeriods(period, place / real);
    return wraps || !(place >= length) ? place : mode == SampleMode::Mirror ? real - place : real - place - 1;
  }
  if (wraps)
  {
    return place + WholePeriods(period, (mode == SampleMode::Wrap ? -place : -1 - place) / real, 1);
  }
  place += mode == SampleMode::Mirror || place < -real ? WholePeriods(period, -place / real) : 0;
  if (mode == SampleMode::Mirror)
  {
    return place <= 1 - length ? place + real : -place;
  }
  return place < -length ? place + real : (place > -1e-15 ? 1e-15 : -place) - 1;
}

/** The pixel for a sample beyond the line, or -1 for the constant. The clamp stops where SciPy would leave its array.
 */
__device__ inline int
PixelBeyond(std::int64_t sample, int length, SampleMode mode)
{
  if (mode == SampleMode::GridConstant)
  {
    return -1;
  }
  const bool   mirrors = mode == SampleMode::Constant || mode == SampleMode::Wrap;
  const double place = FoldOntoLine(static_cast<double>(sample), length, mirrors ? SampleMode::Mirror : mode);
  return std::clamp(Truncate<int>(place), 0, length - 1);
}

struct SampledAxis
{
  int length;
  int stride;

  /** From `low` to just below `high`, no sample lies beyond the line. */
  double low;
  double high;
};

/** The samples along one axis. */
template <int VOrder>
struct AxisSamples
{
  /** Negative for the constant. Except in mode GridConstant, that is then the whole result. */
  int    offsets[VOrder + 1];
  double weights[VOrder + 1];

  /** All but the last of the B-spline's values, for a place that lies `x` after the middle sample. */
  __device__ void
  Weigh(double x)
  {
    const double rest = 1 - x;
    const double half = 0.5 - x;
    if constexpr (VOrder == 1)
    {
      weights[0] = rest;
    }
    else if constexpr (VOrder == 2)
    {
      weights[0] = 0.5 * half * half;
      weights[1] = 0.75 - x * x;
    }
    else if constexpr (VOrder == 3)
    {
      const auto near = [](double d) { return (d * d * (d - 2) * 3 + 4) / 6; };
      weights[0] = rest * rest * rest / 6;
      weights[1] = near(x);
      weights[2] = near(rest);
    }
    else if constexpr (VOrder == 4)
    {
      const auto next = [](double d) { return d * (d * (d * (5 - d) / 6 - 1.25) + 5.0 / 24) + 55.0 / 96; };
      weights[0] = half * half * (half * half) / 24;
      weights[1] = next(1 + x);
      weights[2] = x * x * (x * x * 0.25 - 0.625) + 115.0 / 192;
      weights[3] = next(rest);
    }
    else if constexpr (VOrder == 5)
    {
      const auto near = [](double d) { return d * d * (d * d * (0.25 - d / 12) - 0.5) + 0.55; };
      const auto next = [](double d) { return d * (d * (d * (d * (d / 24 - 0.375) + 1.25) - 1.75) + 0.625) + 0.425; };
      weights[0] = rest * (rest * rest) * (rest * rest) / 120;
      weights[1] = next(x + 1);
      weights[2] = near(x);
      weights[3] = near(rest);
      weights[4] = next(rest + 1);
    }
  }

  /** Sets the weights, and returns the place of the middle sample. */
  __device__ double
  WeighAt(double place)
  {
    const double middle = std::floor(VOrder % 2 == 1 ? place : place + 0.5);
    Weigh(place - middle);
    weights[VOrder] = 1;
#pragma unroll
    for (int i = 0; i < VOrder; ++i)
    {
      weights[VOrder] -= weights[i];
    }
    return middle;
  }

  __device__ __noinline__ static AxisSamples
  NearEdge(double place, int length, int stride, SampleMode mode)
  {
    AxisSamples samples{ { -1 }, {} };
    if (mode != SampleMode::Nearest && mode != SampleMode::GridConstant)
    {
      place = place < 0 || place > length - 1 ? FoldOntoLine(place, length, mode) : place;
      if (!(place > -1))
      {
        return samples;
      }
    }
    const auto first = static_cast<Wide>(Truncate<std::int64_t>(samples.WeighAt(place))) - VOrder / 2;
#pragma unroll
    for (int i = 0; i <= VOrder; ++i)
    {
      const Wide sample = first + i;
      const int  pixel = sample < static_cast<Wide>(length)
                           ? static_cast<int>(sample)
                           : PixelBeyond(static_cast<std::int64_t>(sample), length, mode);
      samples.offsets[i] = pixel >= 0 ? pixel * stride : -1;
    }
    return samples;
  }

  __device__ static AxisSamples
  At(double place, const SampledAxis & axis, SampleMode mode)
  {
    if (const bool isInner = axis.low <= place && place < axis.high; !isInner)
    {
      return NearEdge(place, axis.length, axis.stride, mode);
    }
    AxisSamples samples;
    const int   first = static_cast<int>(samples.WeighAt(place)) - VOrder / 2;
#pragma unroll
    for (int i = 0; i <= VOrder; ++i)
    {
      samples.offsets[i] = (first + i) * axis.stride;
    }
    return samples;
  }

  /** Negative if any sample is the constant. */
  __device__ int
  AllOffsets() const
  {
    int any = 0;
#pragma unroll
    for (const int offset : offsets)
    {
      any |= offset;
    }
    return any;
  }
};
} // namespace cudafilters::internal

#endif
