#include "cuda/linear/Linear.h"

#include "cuda/device/PerPixel.cuh"
#include "cuda/linear/LongWindow.h"
#include "cuda/linear/Window.cuh"
#include "cuda/pixel/Fold.h"

namespace cudafilters::internal
{
namespace
{
__global__ void
__launch_bounds__(MostTileThreads, ResidentTiles)
  WindowKernel(Pixels input, Pixels output, Tiling tiling, Window window, const double * weights)
{
  const Int3   origin = tiling.Origin();
  WeightedSums terms{ weights };
  window.Fold(input, origin, terms);
  StoreRowSpans(terms.sums, output, origin, window.tile.outputs);
}

/** The weighted sums of the span that runs down from `at`. */
template <typename T>
__device__ __forceinline__ SpanOf<double>
CorrelateColumn(const Pixels & input, const Int3 & at, const double * weights, int radius)
{
  WeightedSums terms{ weights };
  Slide(2 * radius + 1, Column<T>(input, at - Int3{ 0, radius }), terms);
  return terms.sums;
}

constexpr int ColumnThreads = 128;

template <typename T>
__global__ void
__launch_bounds__(ColumnThreads, sizeof(T) <= sizeof(float) ? 5 : 4)
  ColumnKernel(Pixels input, Pixels output, Tiling tiling, int radius, const double * weights)
{
  const Int3 at = tiling.Origin() + Int3{ ThreadIndex() };
  if (!output.Has(at))
  {
    return;
  }
  const SpanOf<double> sums = CorrelateColumn<T>(input, at, weights, radius);
  VisitPixelType(output.type, [&](auto zero) {
    SpanOf<decltype(zero)> pixels{};
#pragma unroll
    for (int i = 0; i < Span; ++i)
      pixels[i] = CastPixel<decltype(zero)>(sums[i]);
    StoreColumnSpan(pixels, output, at);
  });
}

/** A pass along y, cast to the output's type, then one along x. `weights` holds both in that order. */
template <typename T>
__global__ void
__launch_bounds__(MostTileThreads, sizeof(T) <= sizeof(float) ? ResidentTiles : ResidentTiles - 1)
  FusedKernel(Pixels input, Pixels output, Tiling tiling, int tileWidth, Int3 radius, const double * weights)
{
  const Int3 origin = tiling.Origin();
  const Int3 taps = WindowSize(radius);
  ForEachTableColumn(origin, tileWidth, radius.x, [&](double * cells, const Int3 & at) {
    const SpanOf<double> sums = CorrelateColumn<T>(input, at, weights, radius.y);
    VisitPixelType(output.type, [&](auto zero) {
#pragma unroll
      for (int i = 0; i < Span; ++i)
        cells[i] = static_cast<double>(CastPixel<decltype(zero)>(sums[i]));
    });
  });
  __syncthreads();
  WeightedSums terms{ weights + taps.y };
  if (ThreadIndex() < tileWidth)
  {
    Slide(
      taps.x,
      [](int first, int /*count*/) { return TableRow<double>(SharedMemory<double>() + first * ColumnPitch); },
      terms);
  }
  StoreRowSpans(terms.sums, output, origin, tileWidth);
}

constexpr int MostFusedColumns = DefaultSharedBytes / TableBytes(1);

const double *
WeightsOf(const Operands & operands)
{
  return static_cast<const double *>(operands.table);
}

Launcher
WeightedLauncher(const char * algorithm, const std::vector<double> & weights)
{
  Launcher launcher{ algorithm, 40 + 5 * static_cast<double>(weights.size()), { 1, Span, 1 } };
  launcher.SetTable(weights);
  return launcher;
}

template <typename T>
struct LineSumAt
{
  Pixels         input;
  int            axis;
  int            radius;
  const double * weights;

  __device__ double
  operator()(const Int3 & at) const
  {
    const T *          center = &input.At<T>(at);
    const int          lowest = input.begin[axis] - at[axis];
    const int          highest = input.end[axis] - 1 - at[axis];
    const std::int64_t stride = input.stride[axis];
    double             sum = 0;
#pragma unroll 4
    for (int offset = -radius; offset <= radius; ++offset)
    {
      sum +=
        weights[offset + radius] * static_cast<double>(center[std::min(std::max(offset, lowest), highest) * stride]);
    }
    return sum;
  }
};

/** Whether tiles would be so empty that one thread for each pixel is faster, although such threads share no loads. */
bool
IsNarrow(const Plan & image)
{
  return TileFill(image->domain.Size()) < 1.0 / 4;
}

bool
IsAlong(int axis, const Weights & weights)
{
  return Volume(WindowSize(weights.radius)) == WindowSize(weights.radius)[axis];
}

template <typename T>
Launcher
Prepare(const Weights & weights, bool isNarrow)
{
  for (const int axis : { 0, 1, 2 })
  {
    if (isNarrow && IsAlong(axis, weights))
    {
      Launcher launcher = WeightedLauncher("pass pixel by pixel", weights.values);
      launcher.enqueue = [axis, radius = static_cast<int>(weights.radius[axis])](const Operands & operands) {
        const LineSumAt<T> sum{ Pixels(operands.input, operands.output), axis, radius, WeightsOf(operands) };
        LaunchPerPixel<1>(operands.output, operands.stream, sum);
      };
      return launcher;
    }
  }
  for (const int axis : { 1, 2 })
  {
    if (IsAlong(axis, weights))
    {
      Launcher launcher = WeightedLauncher("column pass", weights.values);
      launcher.granule = SwapAxes(Extent{ 1, Span / 2, 1 }, 1, axis); // Thicker bands would delay the download.
      launcher.block = SwapAxes(launcher.block, 1, axis);
      launcher.enqueue = [axis, radius = static_cast<int>(weights.radius[axis])](const Operands & operands) {
        LaunchOnTiles(ColumnKernel<T>,
                      operands.Transposed(1, axis),
                      { ColumnThreads, Span, 1 },
                      ColumnThreads,
                      0,
                      radius,
                      WeightsOf(operands));
      };
      return launcher;
    }
  }
  Launcher launcher = WeightedLauncher("weighted window", weights.values);
  launcher.enqueue = [radius = weights.radius](const Operands & operands) {
    LaunchOnWindows(WindowKernel, operands, radius, WeightsOf(operands));
  };
  return launcher;
}

bool
CanFuse(const SeparablePass & first, const SeparablePass & second)
{
  return IsAlong(1, first.weights) && IsAlong(0, second.weights) && first.border.kind == Border::Kind::Clamp &&
         second.border.kind == Border::Kind::Clamp && second.weights.values.size() <= MostFusedColumns * 2 / 3;
}

Plan
Fuse(const Plan & input, const Weights & alongY, const Weights & alongX, PixelType type)
{
  std::vector<double> weights = alongY.values;
  weights.insert(weights.end(), alongX.values.begin(), alongX.values.end());

  Step step = StepAfter(input, alongX.radius + alongY.radius);
  step.format.type = type;
  step.doubleOperations = 2 * static_cast<double>(weights.size());
  step.prepare = [weights, radius = Convert<int>(step.reach)](const DeviceLimits &) {
    Launcher launcher = WeightedLauncher("fused separable passes", weights);
    launcher.enqueue = [radius](const Operands & operands) {
      const TileWidth tile(operands.output, 2 * radius.x, MostFusedColumns);
      LaunchOnTiles(VisitPixelType(operands.input.format.type, [](auto zero) { return FusedKernel<decltype(zero)>; }),
                    operands,
                    { tile.outputs, Span, 1 },
                    tile.threads,
                    TableBytes(tile.outputs + 2 * radius.x),
                    tile.outputs,
                    radius,
                    WeightsOf(operands));
    };
    return launcher;
  };
  return ToPlan(step);
}
} // namespace

Plan
Correlate(const Plan & input, const Weights & weights, const Border & border, PixelType type)
{
  Step step =
    StepAfter(border.kind == Border::Kind::Clamp ? input : Pad(input, weights.radius, border), weights.radius);
  step.format.type = type;
  step.domain = input->domain;
  step.doubleOperations = 2 * static_cast<double>(weights.values.size());
  step.prepare = [weights,
                  type,
                  isNarrow = IsNarrow(input),
                  hasColumns = HasColumnsAlong(IsAlong(2, weights) ? 2 : 1, input),
                  size = input->domain.Size(),
                  inputType = input->format.type](const DeviceLimits & limits) {
    if (!hasColumns || IsLongWindow(weights.radius, limits))
    {
      Launcher launcher = PrepareLongWindow({ LongWindow::Result::WeightedSum, weights.radius });
      launcher.SetTable(weights.values);
      return launcher;
    }
    const Launcher launcher =
      VisitPixelType(inputType, [&](auto zero) { return Prepare<decltype(zero)>(weights, isNarrow); });
    const bool isLine = IsAlong(0, weights) || IsAlong(1, weights) || IsAlong(2, weights);
    return isLine ? launcher : Folded(launcher, size, weights.radius, {}, inputType, type);
  };
  return ToPlan(step);
}

Plan
CorrelateInTurn(const Plan & input, const std::vector<SeparablePass> & passes, PixelType type)
{
  Plan plan = input;
  for (std::size_t i = 0; i < passes.size(); ++i)
  {
    if (i + 1 < passes.size() && !IsNarrow(plan) && HasColumnsAlong(1, plan) && CanFuse(passes[i], passes[i + 1]))
    {
      plan = Fuse(plan, passes[i].weights, passes[i + 1].weights, type);
      ++i;
    }
    else
    {
      plan = Correlate(plan, passes[i].weights, passes[i].border, type);
    }
  }
  return Cast(plan, type);
}
} // namespace cudafilters::internal
