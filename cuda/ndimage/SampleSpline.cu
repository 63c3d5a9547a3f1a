#include "cuda/device/PerPixel.cuh"
#include "cuda/ndimage/Columns.cuh"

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
__device__ __noinline__ int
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

/** The samples along one axis. */
template <int VOrder>
struct AxisSamples
{
  int    pixels[VOrder + 1];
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

  /** False if the result is the constant. */
  __device__ bool
  Find(double place, int length, SampleMode mode)
  {
    if (mode != SampleMode::Nearest && mode != SampleMode::GridConstant)
    {
      place = place < 0 || place > length - 1 ? FoldOntoLine(place, length, mode) : place;
      if (!(place > -1))
      {
        return false;
      }
    }
    const double middle = std::floor(VOrder % 2 == 1 ? place : place + 0.5);
    Weigh(place - middle);
    weights[VOrder] = 1;
#pragma unroll
    for (int i = 0; i < VOrder; ++i)
    {
      weights[VOrder] -= weights[i];
    }

    const bool isInside = middle >= VOrder / 2 && middle < length - (VOrder - VOrder / 2);
#pragma unroll
    for (int i = 0; i <= VOrder; ++i)
    {
      pixels[i] = (isInside ? static_cast<int>(middle) : 0) - VOrder / 2 + i;
    }
    if (!isInside)
    {
#pragma unroll
      for (int & pixel : pixels)
      {
        const Wide sample = static_cast<Wide>(Truncate<std::int64_t>(middle)) + pixel;
        pixel = sample < static_cast<Wide>(length) ? static_cast<int>(sample)
                                                   : PixelBeyond(static_cast<std::int64_t>(sample), length, mode);
      }
    }
    return true;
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

/** Where the output's pixels lie. It takes the first kind that is set. */
struct SamplePlaces
{
  Triple<Pixels> listed{};
  bool           isAffine = false;
  AffinePlaces   affine{};
  ZoomPlaces     zoom{};
  Int3           firstPixel{};

  __device__ Point
  operator()(const Int3 & at, int dimension) const
  {
    if (listed.x.data != nullptr)
    {
      return { ValueAt(listed.x, at), ValueAt(listed.y, at), dimension == 3 ? ValueAt(listed.z, at) : 0 };
    }
    const Point index = Convert<double>(firstPixel + at);
    const Point center{ zoom.center, zoom.center, zoom.center };
    return isAffine
             ? affine.offset + index.z * affine.columns.z + index.y * affine.columns.y + index.x * affine.columns.x
             : (index + zoom.shift + center) * zoom.zoom - center;
  }
};

template <int VOrder>
struct SplineAt
{
  Pixels         input;
  SplineSampling sampling;
  SamplePlaces   places;

  using Samples = AxisSamples<VOrder>;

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
        const T * row = input.Row<T>(y.pixels[j], z.pixels[k]);
#pragma unroll
        for (int i = 0; i <= VOrder; ++i)
        {
          const double value =
            (x.pixels[i] | y.pixels[j] | z.pixels[k]) < 0 ? sampling.constant : static_cast<double>(row[x.pixels[i]]);
          sum += VOrder == 0 ? value : value * z.weights[k] * y.weights[j] * x.weights[i];
        }
      }
    }
    return sum;
  }

  __device__ SplineValue
  operator()(const Int3 & at) const
  {
    const Point place = places(at, sampling.dimension);
    const auto  find = [&](Samples & samples, int axis) {
      return samples.Find(place[axis] + sampling.margin, input.end[axis], sampling.mode);
    };
    Samples x;
    Samples y;
    Samples z{ { std::min(places.firstPixel.z + at.z, input.end.z - 1) }, { 1 } };
    if (!find(x, 0) || !find(y, 1) || (sampling.dimension == 3 && !find(z, 2)))
    {
      return { sampling.constant, sampling.rounds };
    }
    if constexpr (VOrder > 1)
    {
      return { Sum<double>(x, y, z), sampling.rounds };
    }
    else
    {
      return { VisitPixelType(input.type, [&](auto zero) { return Sum<decltype(zero)>(x, y, z); }), sampling.rounds };
    }
  }
};

template <int VOrder = 0>
void
EnqueueSamples(const Operands & operands, const SplineSampling & sampling, const SamplePlaces & places)
{
  if (sampling.order == VOrder)
  {
    LaunchPerPixel<1>(operands.output, operands.stream, SplineAt<VOrder>{ Pixels(operands.input), sampling, places });
  }
  else if constexpr (VOrder < 5)
  {
    EnqueueSamples<VOrder + 1>(operands, sampling, places);
  }
}

Plan
SampleStep(const Plan &           input,
           const SplineSampling & sampling,
           const SamplePlaces &   given,
           const Plans &          listed,
           const Extent &         size,
           PixelType              type)
{
  const double samples = std::pow(sampling.order + 1, sampling.dimension);
  Step         step = StepAfter(sampling.order > 1 ? Cast(input, PixelType::Float64) : input);
  step.inputs.insert(step.inputs.end(), listed.begin(), listed.end());
  step.wholeInputs = 1;
  step.domain = { {}, size };
  step.format.type = type;
  step.doubleOperations = 30 + 4 * samples;
  const auto enqueue = [=](const Operands & operands) {
    SamplePlaces places = given;
    places.firstPixel = Convert<int>(operands.output.region.begin);
    for (std::size_t axis = 0; axis < operands.otherInputs.size(); ++axis)
    {
      places.listed[static_cast<int>(axis)] = Pixels(operands.otherInputs[axis], operands.output);
    }
    EnqueueSamples(operands, sampling, places);
  };
  return ToPlan(step, { "spline samples", 150 + 10 * samples, { 1, 1, 1 }, enqueue });
}
} // namespace

Plan
SampleSpline(const Plan &           input,
             const SplineSampling & sampling,
             const ZoomPlaces &     places,
             const Extent &         size,
             PixelType              type)
{
  return SampleStep(input, sampling, { {}, false, {}, places }, {}, size, type);
}

Plan
SampleSpline(const Plan &           input,
             const SplineSampling & sampling,
             const AffinePlaces &   places,
             const Extent &         size,
             PixelType              type)
{
  return SampleStep(input, sampling, { {}, true, places }, {}, size, type);
}

Plan
SampleSpline(const Plan & input, const SplineSampling & sampling, const Plans & places, PixelType type)
{
  return SampleStep(input, sampling, {}, places, places.front()->domain.Size(), type);
}
} // namespace cudafilters::internal
