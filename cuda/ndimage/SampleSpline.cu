#include "cuda/device/PerPixel.cuh"
#include "cuda/labels/Bits.cuh"
#include "cuda/ndimage/AxisSamples.cuh"

namespace cudafilters::internal
{
namespace
{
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
