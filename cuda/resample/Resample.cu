// The most common resamplings, which have a kernel of their own: linear transforms with the three cheap interpolators.
#include "cuda/resample/Resample.h"

#include "cuda/device/Stencil.cuh"
#include "cuda/resample/Interpolators.cuh"
#include "cuda/resample/Places.cuh"
#include "cuda/resample/SampleAnywhere.h"

namespace cudafilters::internal
{
namespace
{
constexpr int ResampleWarps = 4;
constexpr int RowsPerWarp = 16;

/** What a launch needs besides its interpolator. */
struct Sampling
{
  const RowPath * paths;

  /** Of the launch's first column in the whole output, and that output's width. */
  int    firstColumn;
  double width;

  Cover      cover;
  PixelValue outside;
};

template <typename TInterpolator>
constexpr Int3 ResampleTile{ WarpSize * TInterpolator::Columns, ResampleWarps * RowsPerWarp, 1 };

template <int VDimension, typename TInterpolator>
__global__ void
__launch_bounds__(ResampleWarps * WarpSize, TInterpolator::LeastBlocks)
  ResampleKernel(TInterpolator interpolator, Pixels output, Tiling tiling, Sampling sampling)
{
  constexpr int columns = TInterpolator::Columns;
  const Int3    origin = tiling.Origin();
  const int     x = origin.x + ThreadIndex() % WarpSize;
  double        shares[columns];
#pragma unroll
  for (int column = 0; column < columns; ++column)
  {
    shares[column] = (sampling.firstColumn + x + column * WarpSize) / sampling.width;
  }

  const RowPath * paths = sampling.paths + std::int64_t{ origin.z } * output.end.y;
  const auto      pathOf = [&](int y) { return paths[std::min(y, output.end.y - 1)]; };
  const int       end = std::min(origin.y + ResampleWarps * RowsPerWarp, output.end.y);
  int             y = origin.y + ThreadIndex() / WarpSize;
#pragma unroll 1
  for (RowPath path = pathOf(y); y < end; y += ResampleWarps)
  {
    using Loaded = decltype(interpolator({}));
    Loaded       loaded[columns];
    unsigned int inside = 0;
#pragma unroll
    for (int column = 0; column < columns; ++column)
    {
      const Point place = path.start + Point{ shares[column], shares[column], shares[column] } * path.length;
      const bool  isInside = sampling.cover.Has<VDimension>(place);
      inside = Opaque(inside | (isInside ? 1U << column : 0));
      loaded[column] = columns > 1 || isInside ? interpolator(place) : Loaded{};
    }
    path = pathOf(y + ResampleWarps);

    decltype(Loaded{}.Value()) values[columns];
#pragma unroll
    for (int column = 0; column < columns; ++column)
    {
      values[column] = loaded[column].Value();
    }
    VisitPixelType(output.type, [&](auto zero) {
      using T = decltype(zero);
      const auto outside = BitCast<T>(static_cast<BitsOf<T>>(sampling.outside.bits));
      T * const  pixels = output.Row<T>(y, origin.z) + x;
#pragma unroll
      for (int column = 0; column < columns; ++column)
      {
        const T sample = SaturateSample<T>(values[column]);
        const T pixel = (inside >> column & 1) != 0 ? sample : outside;
        if (x + column * WarpSize < output.end.x)
          pixels[std::ptrdiff_t{ column } * WarpSize] = pixel;
      }
    });
  }
}

template <int VDimension>
void
EnqueueSamples(const Operands & operands, Interpolation interpolation, const Sampling & sampling)
{
  const auto launch = [&](auto interpolator) {
    const Tiling tiling(operands.output.region.Size(), ResampleTile<decltype(interpolator)>);
    Launch(ResampleKernel<VDimension, decltype(interpolator)>,
           { tiling.Blocks(), ResampleWarps * WarpSize },
           operands.stream,
           interpolator,
           Pixels(operands.output),
           tiling,
           sampling);
  };
  if (interpolation == Interpolation::CubicSpline)
  {
    launch(CubicSpline<VDimension>{ Samples<double>(operands.input) });
    return;
  }
  VisitPixelType(operands.input.format.type, [&](auto zero) {
    using T = decltype(zero);
    interpolation == Interpolation::Nearest ? launch(NearestSample<T, VDimension>{ Samples<T>(operands.input) })
                                            : launch(LinearBlend<T, VDimension>{ Samples<T>(operands.input) });
  });
}

/** `source` is the input, or its spline's coefficients. */
Plan
SampleAlongRows(const Plan & source, const Resampling & resampling)
{
  const Interpolation interpolation = resampling.interpolator.kind;
  const bool          isSpline = interpolation == Interpolation::CubicSpline;
  Launcher            launcher{ AlgorithmOf(interpolation), isSpline ? 600.0 : 100.0 };
  launcher.SetTable(resampling.steps);
  launcher.scratchBytes = RowPathBytes;
  launcher.enqueue = [resampling, interpolation, domain = source->domain](Operands operands) {
    const Region & whole = resampling.output.region;
    Sampling       sampling{ static_cast<const RowPath *>(operands.scratch),
                             static_cast<int>(operands.output.region.begin.x - whole.begin.x),
                             static_cast<double>(whole.Size().x),
                             Cover(domain),
                             resampling.outside.front() };
    if (operands.input.region.IsEmpty()) // No place is inside, so any memory will do for the samples.
    {
      operands.input = View::Planar(operands.scratch, operands.input.format, { {}, { 1, 1, 1 } });
      sampling.cover.high = sampling.cover.low;
    }
    EnqueueRowPaths(operands, whole, resampling.steps.size());
    VisitDimension(resampling.dimension,
                   [&](auto dimension) { EnqueueSamples<dimension>(operands, interpolation, sampling); });
  };
  return ToPlan(ResamplingStep(source, resampling, isSpline ? 4 : 1), launcher);
}
} // namespace

Plan
Resample(const Plan & input, const Resampling & resampling)
{
  const Region &      domain = input->domain;
  const Interpolation interpolation = resampling.interpolator.kind;
  const bool          isSpline = interpolation == Interpolation::CubicSpline;
  CheckCoordinates(resampling.output.region, resampling.steps, domain, isSpline ? 0x1p23 : 0x1p30);
  for (int axis = 0; isSpline && axis < resampling.dimension; ++axis)
  {
    if (domain.Size()[axis] == 2 || (domain.Size()[axis] == 1 && domain.begin[axis] != 0))
    {
      throw GpuUnavailable("ITK's B-spline reads beyond an axis of two pixels, or of one whose index is not zero");
    }
  }
  return resampling.warps.empty() && resampling.outside.size() == 1 && interpolation <= Interpolation::CubicSpline
           ? SampleAlongRows(isSpline ? SplineCoefficients(input) : input, resampling)
           : SampleAnywhere(input, resampling);
}
} // namespace cudafilters::internal
