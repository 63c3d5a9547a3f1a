#include "cuda/resample/Places.cuh"

#include "cuda/device/Stencil.cuh"
#include "cuda/resample/AnySamples.cuh"

namespace cudafilters::internal
{
namespace
{
template <int VDimension>
struct FieldShift
{
  FieldSamples<double> field;
  Cover                cover;

  __device__ Point
  operator()(const Point & place) const
  {
    return cover.Has<VDimension>(place) ? field.Blend<VDimension>(place, FieldEdge::Weighs) : Point{};
  }
};

/** Two loads get one. */
struct alignas(16) SplineNode
{
  Point shift;
};

template <int VDimension>
struct SplineShift
{
  static constexpr int Taps = 4;

  const SplineNode * nodes;
  Int3               counts;

  /** ITK's kernel for a distance, with its division by 6 as Markstein's three operations, which round alike. */
  __device__ static double
  Weight(double distance)
  {
    const double size = std::fabs(distance);
    const double square = size * size;
    const double sixfold = size < 1   ? 4 - 6 * square + 3 * square * size
                           : size < 2 ? 8 - 12 * size + 6 * square - square * size
                                      : 0;
    const double rough = sixfold * (1.0 / 6);
    return std::fma(std::fma(-6.0, rough, sixfold), 1.0 / 6, rough);
  }

  __device__ Point
  operator()(Point place) const
  {
    Int3   first;
    double weights[3][Taps]{ {}, {}, { 1 } };
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      // ITK takes the last face as inside, and moves a place that lies on it inwards.
      const auto end = BitCast<std::int64_t>(static_cast<double>(counts[axis] - 2));
      const auto bits = BitCast<std::int64_t>(place[axis]);
      if (!(place[axis] >= 1) || bits > end + 4)
      {
        return {};
      }
      place[axis] = bits >= end - 4 ? BitCast<double>(end - 6) : place[axis];
      first[axis] = RoundWithBias(place[axis] + 0.5 - 1.5, -0.5);
      double distance = place[axis] - first[axis];
#pragma unroll
      for (int tap = 0; tap < Taps; ++tap, distance -= 1)
      {
        weights[axis][tap] = Weight(distance);
      }
    }

    Point shift;
#pragma unroll
    for (int z = 0; z < (VDimension == 3 ? Taps : 1); ++z)
    {
#pragma unroll
      for (int y = 0; y < Taps; ++y)
      {
        const SplineNode * row = nodes + (std::int64_t{ first.z + z } * counts.y + first.y + y) * counts.x + first.x;
#pragma unroll
        for (int x = 0; x < Taps; ++x)
        {
          const SplineNode node = row[x];
          shift = shift + weights[0][x] * weights[1][y] * weights[2][z] * node.shift;
        }
      }
    }
    return shift;
  }
};

/** Without earlier points, the pixels' own indices pass the steps. */
template <int VDimension, typename TShift>
void
EnqueueWarp(const Operands & operands, const PointPixels & earlier, std::size_t stepCount, const TShift & shiftAt)
{
  const auto *      steps = static_cast<const AffineStep *>(operands.table);
  const PointPixels output(operands.output, operands.output);
  const Index       first = operands.output.region.begin;
  ForEachPixel(operands.stream, operands.output.region.Size(), [=] __device__(const Int3 & at) {
    const Point start =
      earlier.pixels.data != nullptr ? earlier.Get<VDimension>(at) : Convert<double>(first + Convert<std::int64_t>(at));
    const Point point = ApplyInTurn(steps, stepCount - 1, start);
    const Point moved = point + shiftAt(steps[stepCount - 1](point));
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      output.At(at, axis) = moved[axis];
    }
  });
}

/** `earlier` is null for the first warp. */
Plan
PassWarp(const Plan & earlier, const Warp & warp, int dimension, const Grid & grid)
{
  std::vector<AffineStep> steps = warp.before;
  steps.push_back(warp.toIndices);
  const Region domain = warp.field ? warp.field->domain : Region{ {}, warp.nodeCounts };
  CheckCoordinates(grid.region, steps, domain);

  Step step{ {}, { PixelType::Float64, dimension }, grid.region, grid.spacing };
  step.placement = grid.placement;
  step.doubleOperations = warp.field ? 120 : 600;
  step.serialSeconds = (warp.field ? 60e-9 : 250e-9) / 16;
  if (warp.field)
  {
    step.inputs.push_back(warp.field);
    step.wholeInputs = earlier ? 1 : 0;
    step.reach = earlier ? Extent{} : StencilReach(dimension);
    step.toInputs = earlier ? std::nullopt : std::optional(MapOf(steps, grid.region));
  }
  if (earlier)
  {
    step.inputs.push_back(earlier);
  }

  Launcher launcher{ warp.field ? "displacements" : "B-spline transform", 2 * step.doubleOperations };
  launcher.mixesChannels = true;
  launcher.SetTable(steps);
  std::vector<SplineNode> nodes(warp.nodes.size());
  std::transform(
    warp.nodes.begin(), warp.nodes.end(), nodes.begin(), [](const Point & shift) { return SplineNode{ shift }; });
  launcher.enqueue = [=,
                      offset = AppendToTable(launcher, nodes),
                      count = steps.size(),
                      hasField = warp.field != nullptr,
                      isFirst = !earlier](const Operands & operands) {
    const PointPixels points =
      isFirst ? PointPixels() : PointPixels(hasField ? operands.otherInputs.front() : operands.input, operands.output);
    VisitDimension(dimension, [&](auto axes) {
      hasField
        ? EnqueueWarp<axes>(
            operands, points, count, FieldShift<axes>{ FieldSamples<double>(operands.input), Cover(domain) })
        : EnqueueWarp<axes>(operands,
                            points,
                            count,
                            SplineShift<axes>{ InTable<SplineNode>(operands, offset), Convert<int>(domain.end) });
    });
  };
  return ToPlan(step, launcher);
}
} // namespace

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

GridMap
MapOf(const std::vector<AffineStep> & steps, const Region & region)
{
  const auto placeOf = [&](const Index & index) {
    return ApplyInTurn(steps.data(), steps.size(), Convert<double>(index));
  };
  GridMap map{ placeOf(region.begin), {} };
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

void
CheckCoordinates(const Region & output, const std::vector<AffineStep> & steps, const Region & input, double longestAxis)
{
  const auto farthest = [](const Point & point) {
    return std::fabs(point.x) + std::fabs(point.y) + std::fabs(point.z);
  };
  const auto extentOf = [&](const Region & region) {
    return farthest(Convert<double>(Max(Index{} - region.begin, region.end)));
  };

  // The largest number on the way, and what the later affine steps can make of its rounding.
  double size = extentOf(output);
  bool   fits = size < 0x1p30 && extentOf(input) < longestAxis;
  for (const AffineStep & step : steps)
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

Plan
WarpedPoints(const Resampling & resampling)
{
  Plan points;
  for (const Warp & warp : resampling.warps)
  {
    points = PassWarp(points, warp, resampling.dimension, resampling.output);
  }
  return points;
}
} // namespace cudafilters::internal
