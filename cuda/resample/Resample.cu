#include "cuda/resample/Resample.h"

#include "cuda/device/Items.cuh"
#include "cuda/device/Stencil.cuh"
#include "cuda/resample/Interpolators.cuh"

/** ITK maps only the two ends of each row of the whole output, and spreads the row's pixels between them. A first
 * kernel does the former, into the scratch. */
namespace cudafilters::internal
{
namespace
{
constexpr int ResampleWarps = 4;
constexpr int RowsPerWarp = 16;

struct alignas(16) RowPath
{
  Point start;
  Point length;
};

/** What a launch needs besides its interpolator. */
struct Sampling
{
  const RowPath * paths;

  /** Of the launch's first column in the whole output, and that output's width. */
  int    firstColumn;
  double width;

  /** The input covers the places from `low` up to, but not including, `high`. */
  Point      low;
  Point      high;
  PixelValue outside;
};

/** ITK's cast for resampling, which passes through `double`. */
template <typename T, typename TFrom>
__device__ T
Saturate(TFrom sample)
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
      bool        isInside = true;
#pragma unroll
      for (int axis = 0; axis < VDimension; ++axis)
      {
        isInside &= place[axis] >= sampling.low[axis];
        isInside &= place[axis] < sampling.high[axis];
      }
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
        const T sample = Saturate<T>(values[column]);
        const T pixel = (inside >> column & 1) != 0 ? sample : outside;
        if (x + column * WarpSize < output.end.x)
          pixels[std::ptrdiff_t{ column } * WarpSize] = pixel;
      }
    });
  }
}

void
EnqueueRowPaths(const Operands & operands, const Region & whole, std::size_t stepCount)
{
  const Region & part = operands.output.region;
  const auto *   steps = static_cast<const AffineStep *>(operands.table);
  auto *         paths = static_cast<RowPath *>(operands.scratch);
  ForEachItem(operands.stream, { part.Size().y * part.Size().z }, [=] __device__(std::int64_t row) {
    const auto placeOf = [&](std::int64_t x) {
      const Index index{ x, part.begin.y + row % part.Size().y, part.begin.z + row / part.Size().y };
      return ApplyInTurn(steps, stepCount, Convert<double>(index));
    };
    const Point start = placeOf(whole.begin.x);
    paths[row] = { start, placeOf(whole.end.x) - start };
  });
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

/** The straight map that the affine steps round. */
GridMap
MapOf(const Resampling & resampling)
{
  const auto placeOf = [&](const Index & index) {
    return ApplyInTurn(resampling.steps.data(), resampling.steps.size(), Convert<double>(index));
  };
  const Region & region = resampling.output.region;
  GridMap        map{ placeOf(region.begin), {} };
  for (int axis = 0; axis < 3; ++axis)
  {
    const Point span = placeOf(region.begin + Along<std::int64_t>(axis) * region.Size()) - placeOf(region.begin);
    for (int to = 0; to < 3; ++to)
    {
      map.axes[axis][to] = span[to] / static_cast<double>(region.Size()[axis]);
      map.origin[to] -= map.axes[axis][to] * static_cast<double>(region.begin[axis]);
    }
  }
  return map;
}

/** Beyond these sizes an index overflows, or rounding shifts a place by a good part of a pixel. */
void
CheckCoordinates(const Region & input, const Resampling & resampling)
{
  const auto farthest = [](const Point & point) {
    return std::fabs(point.x) + std::fabs(point.y) + std::fabs(point.z);
  };
  const auto extentOf = [&](const Region & region) {
    return farthest(Convert<double>(Max(Index{} - region.begin, region.end)));
  };

  // The largest number on the way, and what the later affine steps can make of its rounding.
  double size = extentOf(resampling.output.region);
  bool   fits =
    size < 0x1p30 && extentOf(input) < (resampling.interpolation == Interpolation::CubicSpline ? 0x1p23 : 0x1p30);
  for (const AffineStep & step : resampling.steps)
  {
    const double stretch = std::max({ farthest(step.matrix.x), farthest(step.matrix.y), farthest(step.matrix.z) });
    size = (size + farthest(step.center)) * stretch + farthest(step.start) + farthest(step.offset);
    fits = fits && std::isfinite(farthest(step.matrix.x + step.matrix.y + step.matrix.z));
  }
  if (!fits || !(size < 0x1p46))
  {
    throw GpuUnavailable("the grids' coordinates are too large for the GPU, or not finite");
  }
}
} // namespace

Plan
Resample(const Plan & input, const Resampling & resampling)
{
  const Region & domain = input->domain;
  const bool     isSpline = resampling.interpolation == Interpolation::CubicSpline;
  CheckCoordinates(domain, resampling);
  for (int axis = 0; isSpline && axis < resampling.dimension; ++axis)
  {
    if (domain.Size()[axis] == 2 || (domain.Size()[axis] == 1 && domain.begin[axis] != 0))
    {
      throw GpuUnavailable("ITK's B-spline reads beyond an axis of two pixels, or of one whose index is not zero");
    }
  }

  constexpr const char * names[]{ "nearest samples", "linear samples", "spline samples" };
  Launcher               launcher{ names[static_cast<int>(resampling.interpolation)], isSpline ? 600.0 : 100.0 };
  launcher.SetTable(resampling.steps);
  launcher.scratchBytes = [](const Extent & size) { return sizeof(RowPath) * size.y * size.z; };
  launcher.enqueue = [resampling, domain](Operands operands) {
    const Region & whole = resampling.output.region;
    const Point    half{ 0.5, 0.5, 0.5 };
    Sampling       sampling{ static_cast<const RowPath *>(operands.scratch),
                             static_cast<int>(operands.output.region.begin.x - whole.begin.x),
                             static_cast<double>(whole.Size().x),
                             Convert<double>(domain.begin) - half,
                             Convert<double>(domain.end) - half,
                             resampling.outside };
    if (operands.input.region.IsEmpty()) // No place is inside, so any memory will do for the samples.
    {
      operands.input = View::Planar(operands.scratch, operands.input.format, { {}, { 1, 1, 1 } });
      sampling.high = sampling.low;
    }
    EnqueueRowPaths(operands, whole, resampling.steps.size());
    VisitDimension(resampling.dimension,
                   [&](auto dimension) { EnqueueSamples<dimension>(operands, resampling.interpolation, sampling); });
  };

  const std::int64_t reach = isSpline ? 4 : 1;
  Step               step = StepAfter(isSpline ? SplineCoefficients(input) : input,
                                      StencilReach(resampling.dimension) * Extent{ reach, reach, reach });
  step.format.type = resampling.type;
  step.domain = resampling.output.region;
  step.spacing = resampling.output.spacing;
  step.placement = resampling.output.placement;
  step.toInputs = MapOf(resampling);
  return ToPlan(step, launcher);
}
} // namespace cudafilters::internal
