#include "cuda/linear/Linear.h"

#include "cuda/linear/LongWindow.h"
#include "cuda/linear/RunningSums.cuh"
#include "cuda/linear/Window.cuh"
#include "cuda/pixel/Fold.h"

namespace cudafilters::internal
{
namespace
{
/** A number of pixels to divide by. Since that is an integer, one correction of the product with its reciprocal gives
 * the correctly rounded quotient, unless a step overflows or underflows. No dividend may be -0. */
struct Count
{
  double value;
  double reciprocal = 1 / value;

  /** For finite sums of floats or integers. */
  __device__ void
  DivideModerate(SpanOf<double> & dividends) const
  {
#pragma unroll
    for (double & dividend : dividends)
    {
      const double estimate = dividend * reciprocal;
      dividend = std::fma(std::fma(-estimate, value, dividend), reciprocal, estimate);
    }
  }

  __device__ __forceinline__ void
  Divide(SpanOf<double> & dividends) const
  {
    bool areModerate = value > 0;
#pragma unroll
    for (const double dividend : dividends)
    {
      areModerate = areModerate && std::abs(dividend) < 0x1p900 && (std::abs(dividend) > 0x1p-900 || dividend == 0);
    }
    if (areModerate)
    {
      DivideModerate(dividends);
      return;
    }
#pragma unroll
    for (double & dividend : dividends)
    {
      dividend /= value;
    }
  }
};

/** Divides sums by the number of a window's pixels that lie in [begin, end). */
struct Divisor
{
  Int3  radius;
  bool  cropped;
  Int3  begin;
  Int3  end;
  Count whole;

  __device__ void
  DivideExactSums(SpanOf<double> & sums, const Int3 & origin) const
  {
    cropped ? DivideCropped(sums, origin) : whole.DivideModerate(sums);
  }

  __device__ void
  Divide(SpanOf<double> & sums, const Int3 & origin) const
  {
    cropped ? DivideCropped(sums, origin) : whole.Divide(sums);
  }

  __device__ void
  DivideCropped(SpanOf<double> & sums, const Int3 & origin) const
  {
    const Int3 first =
      Int3{ Opaque(origin.x), Opaque(origin.y), origin.z } + RowSpanOffset(); // Or loops would keep the counts.
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      const Int3 at = first + Int3{ i };
      sums[i] /= Volume(Convert<double>(Min(at + radius + Int3{ 1, 1, 1 }, end) - Max(at - radius, begin)));
    }
  }
};

struct PlainSums
{
  SpanOf<double> sums{};

  __device__ void
  Fold(std::int64_t /*tap*/, const SpanOf<double> & samples)
  {
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      sums[i] += samples[i];
    }
  }
};

__device__ __forceinline__ SpanOf<double>
OrderedMeans(const Pixels & input, const Int3 & origin, const Window & window, const Divisor & divisor)
{
  PlainSums terms;
  window.Fold(input, origin, terms);
  divisor.Divide(terms.sums, origin);
  return terms.sums;
}

__global__ void
__launch_bounds__(MostTileThreads, ResidentTiles)
  OrderedMeanKernel(Pixels input, Pixels output, Tiling tiling, Window window, Divisor divisor)
{
  StoreRowSpans(OrderedMeans(input, tiling.Origin(), window, divisor), output, tiling.Origin(), window.tile.outputs);
}

/** Running sums take differences, which may be this many times a window's largest sum. */
constexpr double Headroom = 2;

/** The sums of the windows' columns, for the span that runs down from `at`. */
template <typename T>
__device__ __forceinline__ SpanOf<double>
ColumnSums(const Pixels & input, int radius, const Int3 & at, ExactnessTest<T> & test, const double * before = nullptr)
{
  const Column<T> column(input, at - Int3{ 0, radius });
  const auto      enter = [&](int i) { return static_cast<double>(test.Include(column[i])); };
  const auto      leave = [&](int i) { return static_cast<double>(column[i]); };

  // Where the compiler knows the height, it loads each pixel once.
  return radius == 1   ? RunningSums(3, enter, leave)
         : radius == 2 ? RunningSums(5, enter, leave)
                       : RunningSums(2 * radius + 1, enter, leave, before);
}

/** Adds those of the plane that enters the window, and subtracts those of the one that leaves. */
template <typename T>
__device__ __forceinline__ void
MoveThroughPlanes(const Pixels &     input,
                  const Int3 &       radius,
                  const Int3 &       at,
                  int                step,
                  ExactnessTest<T> & test,
                  double *           cells)
{
#pragma unroll 1
  for (int sign = 1; sign >= (step > 2 * radius.z ? -1 : 1); sign -= 2)
  {
    const SpanOf<double> sums =
      ColumnSums(input, radius.y, at + Int3{ 0, 0, sign > 0 ? radius.z : -radius.z - 1 }, test);
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      cells[i] = std::fma(static_cast<double>(sign), sums[i], step > 0 ? cells[i] : 0);
    }
  }
}

/** A block marches through its tile, along y or through the planes. Once sums of reals may be inexact, it goes on in
 * ITK's order. Shared memory holds the table of sums, an ExactnessTest and a table for the output. */
template <typename T, bool VThroughPlanes>
__global__ void
__launch_bounds__(MostTileThreads, ResidentTiles)
  RunningMeanKernel(Pixels input, Pixels output, Tiling tiling, int length, Window window, Divisor divisor)
{
  constexpr int    axis = VThroughPlanes ? 2 : 1;
  const Int3       radius = window.radius * Int3{ 1, 1, VThroughPlanes ? 1 : 0 };
  const Int3       first = tiling.Origin();
  const int        end = std::min(first[axis] + length, output.end[axis]);
  const int        width = window.tile.outputs;
  double * const   afterTable = SharedMemory<double>() + (width + 2 * radius.x) * ColumnPitch;
  ExactnessTest<T> test(reinterpret_cast<unsigned int *>(afterTable));

  bool isExact = test.MayHold(input, first);
  Int3 origin = first - Int3{ 0, 0, 2 * radius.z };
#pragma unroll 1
  for (int step = 0; origin[axis] < end; ++step, origin[axis] += VThroughPlanes ? 1 : Span)
  {
    if (isExact)
    {
      ForEachTableColumn(origin, width, radius.x, [&](double * cells, const Int3 & at) {
        if constexpr (VThroughPlanes)
        {
          MoveThroughPlanes(input, radius, at, step, test, cells);
        }
        else
        {
          const SpanOf<double> sums = ColumnSums(input, radius.y, at, test, step > 0 ? &cells[Span - 1] : nullptr);
#pragma unroll
          for (int i = 0; i < Span; ++i)
            cells[i] = sums[i];
        }
      });
    }
    if (origin.z < first.z)
    {
      continue;
    }
    isExact = isExact && test.Holds(Headroom * Volume(Convert<double>(WindowSize(radius))));
    SpanOf<double> means{};
    if (!isExact)
    {
      means = OrderedMeans(input, origin, window, divisor);
    }
    else if (ThreadIndex() < width)
    {
      const auto sample = [row = TableRow<double>(SharedMemory<double>())](int i) { return row[i]; };
      means = RunningSums(2 * radius.x + 1, sample, sample);
      divisor.DivideExactSums(means, origin);
    }
    StoreRowSpans(means, output, origin, width, afterTable + 1);
  }
}

struct Moments : PlainSums
{
  SpanOf<double> squares{};

  __device__ void
  Fold(std::int64_t tap, const SpanOf<double> & samples)
  {
    PlainSums::Fold(tap, samples);
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      squares[i] += samples[i] * samples[i];
    }
  }
};

__global__ void
__launch_bounds__(MostTileThreads, ResidentTiles - 1)
  NoiseKernel(Pixels input, Pixels output, Tiling tiling, Window window, Count count, Count freedom)
{
  const Int3 origin = tiling.Origin();
  Moments    moments;
  window.Fold(input, origin, moments);
  SpanOf<double> deviations;
#pragma unroll
  for (int i = 0; i < Span; ++i)
  {
    deviations[i] = moments.sums[i] * moments.sums[i];
  }
  count.Divide(deviations);
#pragma unroll
  for (int i = 0; i < Span; ++i)
  {
    deviations[i] = moments.squares[i] - deviations[i];
  }
  freedom.Divide(deviations);
#pragma unroll
  for (double & deviation : deviations)
  {
    deviation = std::sqrt(deviation);
  }
  StoreRowSpans(deviations, output, origin, window.tile.outputs);
}

double
OrderedCost(const Extent & radius)
{
  return 60 + 3 * Volume(Convert<double>(WindowSize(radius)));
}

template <typename T>
void
LaunchRunningMean(const Operands & operands, const Int3 & radius, int mostColumns, const Divisor & divisor)
{
  const Window window(radius, TileWidth(operands.output, 2 * radius.x, mostColumns));

  // A block first reads a window's length without output, so its tile should be longer than that.
  const Int3 tile = radius.z > 0 ? Int3{ window.tile.outputs, Span, 12 * radius.z }
                                 : Int3{ window.tile.outputs, RoundUp(std::min(2 * radius.y + 1, 8 * Span), Span), 1 };
  LaunchOnTiles(
    radius.z > 0 ? RunningMeanKernel<T, true> : RunningMeanKernel<T, false>,
    operands,
    tile,
    window.tile.threads,
    std::max(TableBytes(tile.x + 2 * radius.x + 1) + SizeOf(operands.output.format.type) * ColumnPitch * tile.x,
             std::is_integral_v<T> ? 0 : window.SharedBytes()),
    radius.z > 0 ? tile.z : tile.y,
    window,
    divisor);
}

template <typename T>
Launcher
PrepareMean(const Extent & radius, WindowEdge edge, const Plan & input, const DeviceLimits & limits)
{
  const Region         domain = input->domain;
  constexpr int        digits = std::numeric_limits<std::conditional_t<std::is_integral_v<T>, T, float>>::digits;
  constexpr bool       hasRunningSums = digits < std::numeric_limits<double>::digits;
  const Triple<double> taps = Convert<double>(WindowSize(radius));
  const auto           room = static_cast<int>(limits.sharedMemoryPerBlock / TableBytes(1)) - 1;
  const int            mostColumns = room / 2 + static_cast<int>(radius.x); // The output's table has no halo.
  const bool           runs = std::ldexp(Headroom * Volume(taps), digits - std::numeric_limits<double>::digits) <= 1 &&
                              taps.x + 4 * Span <= mostColumns;
  const bool           isAlwaysExact = runs && std::is_integral_v<T>;
  if (!HasColumnsAlong(1, input) || (!isAlwaysExact && IsLongWindow(radius, limits)))
  {
    return PrepareLongWindow({ LongWindow::Result::Mean, radius, edge == WindowEdge::Crop ? domain : Region{} });
  }

  Launcher launcher{ runs ? "running sums" : "ordered window sums",
                     isAlwaysExact ? 80 + taps.x + taps.y : OrderedCost(radius),
                     { 1, Span, runs ? radius.z + 1 : 1 } };
  launcher.enqueue = [=](const Operands & operands) {
    const Region  counted = domain.CroppedTo(operands.input.region);
    const Divisor divisor{ Convert<int>(radius),
                           edge == WindowEdge::Crop,
                           Convert<int>(counted.begin - operands.output.region.begin),
                           Convert<int>(counted.end - operands.output.region.begin),
                           { Volume(taps) } };
    if (!runs)
    {
      LaunchOnWindows(OrderedMeanKernel, operands, radius, divisor);
    }
    else if constexpr (hasRunningSums)
    {
      LaunchRunningMean<T>(operands, divisor.radius, mostColumns, divisor);
    }
  };
  return launcher;
}
} // namespace

Plan
Mean(const Plan & input, const Extent & radius, WindowEdge edge, PixelType type)
{
  Step step = StepAfter(edge == WindowEdge::Crop ? Pad(input, radius, { Border::Kind::Constant }) : input, radius);
  step.format.type = type;
  step.domain = input->domain;
  step.doubleOperations = input->format.type == PixelType::Float64 ? Volume(Convert<double>(WindowSize(radius))) : 0;
  step.prepare = [radius, edge, type, input, inputType = input->format.type](const DeviceLimits & limits) {
    const Launcher launcher =
      VisitPixelType(inputType, [&](auto zero) { return PrepareMean<decltype(zero)>(radius, edge, input, limits); });
    return edge == WindowEdge::Clamp ? Folded(launcher, input->domain.Size(), radius, {}, inputType, type) : launcher;
  };
  return ToPlan(step);
}

Plan
Noise(const Plan & input, const Extent & radius, PixelType type)
{
  const auto enqueue = [radius](const Operands & operands) {
    const double count = Volume(Convert<double>(WindowSize(radius)));
    LaunchOnWindows(NoiseKernel, operands, radius, Count{ count }, Count{ count - 1 });
  };
  Step step = StepAfter(input, radius);
  step.format.type = type;
  step.doubleOperations = 2 * Volume(Convert<double>(WindowSize(radius)));
  step.prepare = [enqueue, radius, type, input](const DeviceLimits & limits) {
    return !HasColumnsAlong(1, input) || IsLongWindow(radius, limits)
             ? PrepareLongWindow({ LongWindow::Result::Deviation, radius })
             : Folded({ "ordered window moments", 2 * OrderedCost(radius), { 1, Span, 1 }, enqueue },
                      input->domain.Size(),
                      radius,
                      {},
                      input->format.type,
                      type);
  };
  return ToPlan(step);
}
} // namespace cudafilters::internal
