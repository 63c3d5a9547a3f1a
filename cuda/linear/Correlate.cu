#include "cuda/linear/Linear.h"

#include "cuda/device/PerPixel.cuh"
#include "cuda/linear/LongWindow.h"
#include "cuda/linear/Sliding.cuh"
#include "cuda/pixel/Fold.h"

namespace cudafilters::internal
{
namespace
{
template <typename T>
__global__ void
__launch_bounds__(TileThreads)
  WindowKernel(Pixels input, Pixels output, Tiling tiling, Window window, const double * weights)
{
  const Int3   origin = tiling.Origin();
  WeightedSums terms{ weights };
  FoldWindow<T>(input, origin, window, terms);
  StoreRowSpans(terms.sums, output, origin);
}

template <typename T>
__global__ void
__launch_bounds__(TileThreads, 3)
  ColumnKernel(Pixels input, Pixels output, Tiling tiling, int radius, const double * weights)
{
  const Int3 at = tiling.Origin() + Int3{ ThreadIndex() % TileWidth, ThreadIndex() / TileWidth * Span };
  if (!output.Has(at))
  {
    return;
  }
  const WeightedSums terms = CorrelateColumn<T>(input, at, weights, radius);
  VisitPixelType(output.type, [&](auto zero) {
    auto * pixel = output.Row<decltype(zero)>(at.y, at.z) + at.x;
#pragma unroll
    for (int i = 0; i < Span; ++i)
      if (at.y + i < output.end.y)
        pixel[i * output.stride.y] = CastPixel<decltype(zero)>(terms.sums[i]);
  });
}

constexpr int ShortRadius = (Span - 1) / 2;

struct FusedShape
{
  Int3 radius;
  int  tileWidth;
};

/** A pass along y, cast to the output's type, then one along x. `weights` holds both in that order. If the compiler
 * knows that neither window is longer than one span, it saves enough registers for another resident block. */
template <typename T, bool VShort>
__global__ void
__launch_bounds__(TileThreads, VShort ? 4 : 3)
  FusedKernel(Pixels input, Pixels output, Tiling tiling, FusedShape shape, const double * weights)
{
  const Int3 origin = tiling.Origin();
  const Int3 radius = VShort ? Min(shape.radius, Int3{ ShortRadius, ShortRadius }) : shape.radius;
  const Int3 taps = WindowSize(radius);
  FillTableByColumns(origin, shape.tileWidth, radius.x, [&](const Int3 & at, SpanValues & values) {
    const WeightedSums terms = CorrelateColumn<T>(input, at, weights, radius.y);
    VisitPixelType(output.type, [&](auto zero) {
#pragma unroll
      for (int i = 0; i < Span; ++i)
        values[i] = static_cast<double>(CastPixel<decltype(zero)>(terms.sums[i]));
    });
  });
  __syncthreads();
  WeightedSums terms{ weights + taps.y };
  if (RowSpanOffset().x < shape.tileWidth)
  {
    SlideAlongTable(taps.x, TablePitch(taps.x), terms);
  }
  StoreRowSpans(terms.sums, output, origin, shape.tileWidth);
}

/** The three kernels take the same arguments but for the shape of their window. */
template <typename TShape>
void
LaunchWeighted(void (*kernel)(Pixels, Pixels, Tiling, TShape, const double *),
               const Operands & operands,
               const TShape &   shape,
               std::size_t      sharedBytes,
               int              tileWidth = TileWidth)
{
  const Tiling tiling = TilesOf(operands.output, tileWidth);
  Launch(kernel,
         { tiling.Blocks(), TileThreads, sharedBytes },
         operands.stream,
         Pixels(operands.input, operands.output),
         Pixels(operands.output),
         tiling,
         shape,
         static_cast<const double *>(operands.table));
}

Launcher
WeightedLauncher(const char * algorithm, const std::vector<double> & weights)
{
  Launcher launcher{ algorithm, 40 + 5 * static_cast<double>(weights.size()), { 1, TileHeight, 1 } };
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
        const LineSumAt<T> sum{
          Pixels(operands.input, operands.output), axis, radius, static_cast<const double *>(operands.table)
        };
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
      launcher.granule = SwapAxes(Extent{ 1, Span, 1 }, 1, axis);
      launcher.block = SwapAxes(launcher.block, 1, axis);
      launcher.enqueue = [axis, radius = static_cast<int>(weights.radius[axis])](const Operands & operands) {
        LaunchWeighted(ColumnKernel<T>, operands.Transposed(1, axis), radius, 0);
      };
      return launcher;
    }
  }
  Launcher launcher = WeightedLauncher("weighted window", weights.values);
  launcher.enqueue = [window = Window(weights.radius)](const Operands & operands) {
    LaunchWeighted(WindowKernel<T>, operands, window, window.SharedBytes());
  };
  return launcher;
}

bool
CanFuse(const SeparablePass & first, const SeparablePass & second)
{
  return IsAlong(1, first.weights) && IsAlong(0, second.weights) && first.border.kind == Border::Kind::Clamp &&
         second.border.kind == Border::Kind::Clamp &&
         TableBytes(static_cast<int>(second.weights.values.size())) <= DefaultSharedBytes;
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
      VisitPixelType(operands.input.format.type, [&](auto zero) {
        const int tileWidth = TileWidthFor(operands.output, radius.x, 0.1);
        LaunchWeighted(std::max(radius.x, radius.y) <= ShortRadius ? FusedKernel<decltype(zero), true>
                                                                   : FusedKernel<decltype(zero), false>,
                       operands,
                       FusedShape{ radius, tileWidth },
                       TableBytes(WindowSize(radius).x),
                       tileWidth);
      });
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
  step.prepare =
    [weights, type, isNarrow = IsNarrow(input), size = input->domain.Size(), inputType = input->format.type](
      const DeviceLimits & limits) {
      if (IsLongWindow(weights.radius, limits))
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
    if (i + 1 < passes.size() && !IsNarrow(plan) && CanFuse(passes[i], passes[i + 1]))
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
