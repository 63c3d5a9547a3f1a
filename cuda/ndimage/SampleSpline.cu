#include "cuda/device/PerPixel.cuh"
#include "cuda/labels/Bits.cuh"
#include "cuda/ndimage/Ndimage.h"

namespace cudafilters::internal
{
namespace
{
/** `period * trunc(times)`, in integers that wrap as those of x86-64 do. */
__device__ double
WholePeriods(std::int64_t period, double times, std::int64_t more = 0)
{
  return static_cast<double>(
    static_cast<std::int64_t>(static_cast<Wide>(period) * (static_cast<Wide>(Truncate<std::int64_t>(times)) + more)));
}

/** Moves a coordinate from beyond the line onto it, or to -1 for the constant. */
__device__ __noinline__ double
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
__device__ int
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

struct SplineValue
{
  double value;
  bool   rounds;

  template <typename T>
  __device__ T
  To() const
  {
    if constexpr (std::is_integral_v<T>)
    {
      constexpr auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
      constexpr auto highest = static_cast<double>(std::numeric_limits<T>::max());
      const double   shifted = value > 0 ? value + 0.5 : std::is_signed_v<T> ? value - 0.5 : 0;
      if (rounds)
      {
        return shifted > highest ? std::numeric_limits<T>::max() : CastPixel<T>(shifted < lowest ? lowest : shifted);
      }
    }
    return CastPixel<T>(value);
  }
};

template <int VOrder>
struct Spline
{
  using Samples = AxisSamples<VOrder>;

  LabelPixels         image;
  Triple<SampledAxis> axes;
  SplineSampling      sampling;

  Spline(const View & input, const SplineSampling & given)
    : image(input)
    , sampling(given)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      const auto length = static_cast<int>(input.region.Size()[axis]);
      axes[axis] = {
        length, static_cast<int>(input.stride[axis]), VOrder >> 1, static_cast<double>(length - 1 - (VOrder >> 1))
      };
    }
  }

  /** `index` is the output pixel's. */
  __device__ Samples
  SamplesAt(int axis, double place, int index) const
  {
    if (axis == 2 && sampling.dimension == 2)
    {
      return { { std::min(index, axes.z.length - 1) * axes.z.stride }, { 1 } };
    }
    return Samples::At(place + sampling.margin, axes[axis], sampling.mode);
  }

  template <typename T>
  __device__ static double
  SampleAt(const LabelPixels & image, unsigned int offset)
  {
    return static_cast<double>(reinterpret_cast<const T *>(image.data)[offset]);
  }

  template <typename T>
  __device__ double
  Sum(const Samples & x, const Samples & y, const Samples & z) const
  {
    double sum = 0;
#pragma unroll
    for (int k = 0; k <= VOrder; ++k)
    {
      if (k > 0 && sampling.dimension == 2)
      {
        break;
      }
#pragma unroll
      for (int j = 0; j <= VOrder; ++j)
      {
#pragma unroll
        for (int i = 0; i <= VOrder; ++i)
        {
          const double value = SampleAt<T>(image, x.offsets[i] + y.offsets[j] + z.offsets[k]);
          sum += VOrder == 0 ? value : value * z.weights[k] * y.weights[j] * x.weights[i];
        }
      }
    }
    return sum;
  }

  /** The same where some samples are the constant. As a call, it keeps its loops' arrays out of the usual path. */
  __device__ __noinline__ static double
  SumWithConstant(LabelPixels image, int planes, double constant, Samples x, Samples y, Samples z)
  {
    double sum = 0;
#pragma unroll 1
    for (int row = 0; row < planes * (VOrder + 1); ++row)
    {
      const int j = row % (VOrder + 1);
      const int k = row / (VOrder + 1);
#pragma unroll 1
      for (int i = 0; i <= VOrder; ++i)
      {
        const bool   isConstant = (x.offsets[i] | y.offsets[j] | z.offsets[k]) < 0;
        const double value = isConstant ? constant : VisitPixelType(image.type, [&](auto zero) {
          return SampleAt<decltype(zero)>(image, x.offsets[i] + y.offsets[j] + z.offsets[k]);
        });
        sum += VOrder == 0 ? value : value * z.weights[k] * y.weights[j] * x.weights[i];
      }
    }
    return sum;
  }

  __device__ double
  operator()(Samples x, Samples y, Samples z) const
  {
    if ((x.AllOffsets() | y.AllOffsets() | z.AllOffsets()) < 0)
    {
      return sampling.mode != SampleMode::GridConstant
               ? sampling.constant
               : SumWithConstant(image, sampling.dimension == 2 ? 1 : VOrder + 1, sampling.constant, x, y, z);
    }
    if constexpr (VOrder > 1)
    {
      return Sum<double>(x, y, z);
    }
    else
    {
      return VisitPixelType(image.type, [&](auto zero) { return Sum<decltype(zero)>(x, y, z); });
    }
  }
};

/** Each axis is zoomed by itself, so the samples for each of its pixels are in a table. */
template <int VOrder>
struct ZoomedSpline
{
  Spline<VOrder>                spline;
  Triple<AxisSamples<VOrder> *> tables;

  __device__ SplineValue
  operator()(const Int3 & at) const
  {
    return { spline(tables.x[at.x], tables.y[at.y], tables.z[at.z]), spline.sampling.rounds };
  }
};

template <int VOrder>
struct WarpedSpline
{
  Spline<VOrder> spline;
  Int3           firstPixel;
  AffinePlaces   affine;

  /** If these have data, they take the place of `affine`. */
  Triple<Pixels> listed{};

  __device__ SplineValue
  operator()(const Int3 & at) const
  {
    const Point index = Convert<double>(firstPixel + at);
    const Point place = listed.x.data == nullptr ? affine.offset + index.z * affine.columns.z +
                                                     index.y * affine.columns.y + index.x * affine.columns.x
                                                 : VisitPixelType(listed.x.type, [&](auto zero) {
                                                     using T = decltype(zero);
                                                     const auto read = [&](const Pixels & pixels) {
                                                       return static_cast<double>(pixels.Row<T>(at.y, at.z)[at.x]);
                                                     };
                                                     return Point{ read(listed.x), read(listed.y), read(listed.z) };
                                                   });
    return { spline(spline.SamplesAt(0, place.x, 0),
                    spline.SamplesAt(1, place.y, 0),
                    spline.SamplesAt(2, place.z, firstPixel.z + at.z)),
             spline.sampling.rounds };
  }
};

template <int VOrder>
void
EnqueueSamples(const Operands & operands, const Spline<VOrder> & spline, const ZoomPlaces & places)
{
  const Int3   size = Convert<int>(operands.output.region.Size());
  const Int3   first = Convert<int>(operands.output.region.begin);
  auto * const table = static_cast<AxisSamples<VOrder> *>(operands.scratch);
  ForEachItem(operands.stream, { size.x + size.y + size.z }, [=] __device__(std::int64_t item) {
    const int axis = item < size.x ? 0 : item < size.x + size.y ? 1 : 2;
    const int index = first[axis] + static_cast<int>(item) - Int3{ 0, size.x, size.x + size.y }[axis];
    table[item] =
      spline.SamplesAt(axis, (index + places.shift[axis] + places.center) * places.zoom[axis] - places.center, index);
  });
  const ZoomedSpline<VOrder> zoomed{ spline, { table, table + size.x, table + size.x + size.y } };
  LaunchPerPixel<(VOrder < 2 ? 4 : 1)>(operands.output, operands.stream, zoomed);
}

template <int VOrder>
void
EnqueueSamples(const Operands & operands, const Spline<VOrder> & spline, const AffinePlaces & places)
{
  WarpedSpline<VOrder> warped{ spline, Convert<int>(operands.output.region.begin), places };
  for (int axis = 0; axis < 3 && !operands.otherInputs.empty(); ++axis)
  {
    warped.listed[axis] = Pixels(operands.otherInputs[std::min(axis, spline.sampling.dimension - 1)], operands.output);
  }
  LaunchPerPixel<(VOrder < 2 ? 2 : 1)>(operands.output, operands.stream, warped);
}

template <int VOrder = 0, typename TPlaces>
void
EnqueueSamplesOfOrder(const Operands & operands, const SplineSampling & sampling, const TPlaces & places)
{
  if (sampling.order == VOrder)
  {
    EnqueueSamples(operands, Spline<VOrder>(operands.input, sampling), places);
  }
  else if constexpr (VOrder < 5)
  {
    EnqueueSamplesOfOrder<VOrder + 1>(operands, sampling, places);
  }
}

template <typename TPlaces>
Plan
SampleStep(const Plan &           input,
           const SplineSampling & sampling,
           const TPlaces &        places,
           const Plans &          listed,
           const Extent &         size,
           PixelType              type)
{
  if (Volume(input->domain.Size()) > std::numeric_limits<int>::max())
  {
    throw GpuUnavailable("the GPU samples splines of fewer than 2^31 pixels");
  }
  const double samples = std::pow(sampling.order + 1, sampling.dimension);
  Step         step = StepAfter(sampling.order > 1 ? Cast(input, PixelType::Float64) : input);
  step.inputs.insert(step.inputs.end(), listed.begin(), listed.end());
  step.wholeInputs = 1;
  step.domain = { {}, size };
  step.format.type = type;
  step.doubleOperations = 30 + 4 * samples;
  Launcher launcher{ "spline samples", 150 + 10 * samples };
  launcher.enqueue = [=](const Operands & operands) { EnqueueSamplesOfOrder(operands, sampling, places); };
  if constexpr (std::is_same_v<TPlaces, ZoomPlaces>)
  {
    launcher.scratchBytes = [](const Extent & part) { return sizeof(AxisSamples<5>) * (part.x + part.y + part.z); };
  }
  return ToPlan(step, launcher);
}
} // namespace

Plan
SampleSpline(const Plan &           input,
             const SplineSampling & sampling,
             const ZoomPlaces &     places,
             const Extent &         size,
             PixelType              type)
{
  return SampleStep(input, sampling, places, {}, size, type);
}

Plan
SampleSpline(const Plan &           input,
             const SplineSampling & sampling,
             const AffinePlaces &   places,
             const Extent &         size,
             PixelType              type)
{
  return SampleStep(input, sampling, places, {}, size, type);
}

Plan
SampleSpline(const Plan & input, const SplineSampling & sampling, const Plans & places, PixelType type)
{
  return SampleStep(input, sampling, AffinePlaces{}, places, places.front()->domain.Size(), type);
}
} // namespace cudafilters::internal
