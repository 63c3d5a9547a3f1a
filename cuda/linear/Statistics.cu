#include "cuda/linear/Linear.h"

#include "cuda/linear/LongWindow.h"
#include "cuda/linear/Sliding.cuh"
#include "cuda/pixel/Fold.h"

namespace cudafilters::internal
{
namespace
{
/** Divides sums by the number of a window's pixels that lie in [begin, end). */
struct Divisor
{
  Int3   radius;
  bool   cropped;
  Int3   begin;
  Int3   end;
  double reciprocal; // Of a whole window's count.

  /** For finite sums of floats or integers. With an integer divisor, one correction of the product
   * with the reciprocal gives the correctly rounded quotient. */
  __device__ void
  DivideExactSums(SpanValues & sums, const Int3 & origin) const
  {
    if (cropped)
    {
      Divide(sums, origin);
      return;
    }
    const double whole = Volume(Convert<double>(WindowSize(radius)));
#pragma unroll
    for (double & sum : sums)
    {
      const double estimate = sum * reciprocal;
      sum = std::fma(std::fma(-estimate, whole, sum), reciprocal, estimate);
    }
  }

  __device__ void
  Divide(SpanValues & sums, const Int3 & origin) const
  {
    const double whole = Volume(Convert<double>(WindowSize(radius)));
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      const Int3 at = origin + RowSpanOffset() + Int3{ i };
      sums[i] /=
        cropped ? Volume(Convert<double>(Min(at + radius + Int3{ 1, 1, 1 }, end) - Max(at - radius, begin))) : whole;
    }
  }
};

/** The range of exponents among a tile's nonzero floats. If it is narrow enough, every partial sum
 * of a window is exact in double, and so the order of the additions cannot matter. */
class ExponentRange
{
public:
  /** Every thread of the block must construct one. The range starts empty. */
  __device__ explicit ExponentRange(unsigned int * shared)
    : m_Shared(shared)
  {
    if (ThreadIndex() == 0)
    {
      m_Shared[0] = m_Smallest;
      m_Shared[1] = m_Largest;
    }
    __syncthreads();
  }

  __device__ float
  Include(float value)
  {
    const unsigned int magnitude = __float_as_uint(value) << 1;
    m_Smallest = std::min(m_Smallest, magnitude - 1); // Zero wraps, and so never counts.
    m_Largest = std::max(m_Largest, magnitude);
    return value;
  }

  __device__ void
  Publish() const
  {
    atomicMin(&m_Shared[0], m_Smallest);
    atomicMax(&m_Shared[1], m_Largest);
  }

  /** For the whole block, after a barrier that follows Publish. */
  __device__ bool
  AreSumsExact(double samples) const
  {
    constexpr int notFinite = 255;
    constexpr int spareDigits = std::numeric_limits<double>::digits - std::numeric_limits<float>::digits;
    const auto    smallest = static_cast<int>(m_Shared[0] >> 24);
    const auto    largest = static_cast<int>(m_Shared[1] >> 24);
    const int     digitsForCarries = spareDigits - std::max(0, largest - smallest);
    return largest != notFinite && digitsForCarries >= 0 && samples <= (1 << digitsForCarries);
  }

private:
  unsigned int * m_Shared;
  unsigned int   m_Smallest = ~0U;
  unsigned int   m_Largest = 0;
};

/** Stands in for ExponentRange where the pixel type alone makes sums exact. */
struct AnyInteger
{
  __device__ explicit AnyInteger(unsigned int * /*shared*/) {}
  template <typename T>
  __device__ static T
  Include(T value)
  {
    return value;
  }
  __device__ static void
  Publish()
  {}
  __device__ static bool
  AreSumsExact(double /*samples*/)
  {
    return true;
  }
};

template <typename T>
__device__ __forceinline__ void
StoreOrderedMeans(const Pixels &  input,
                  const Pixels &  output,
                  const Int3 &    origin,
                  int             tileWidth,
                  const Window &  window,
                  const Divisor & divisor)
{
  PlainSums terms;
  FoldWindow<T>(input, origin, window, terms);
  divisor.Divide(terms.sums, origin);
  StoreRowSpans(terms.sums, output, origin, tileWidth);
}

/** Running sums take differences, which may be this many times a window's largest sum. */
constexpr double Headroom = 2;

/** The sums of an odd number of `taps` from each position of a span on. `enter(i)` is called once for
 * every sample, and `leave(i)` for those that drop out again. */
template <typename TEnter, typename TLeave>
__device__ __forceinline__ void
RunningSums(int taps, TEnter enter, TLeave leave, SpanValues & sums)
{
#pragma unroll
  for (int i = 1; i < Span; ++i)
  {
    sums[i] = enter(taps - 1 + i) - leave(i - 1);
  }
  sums[0] = enter(0);
#pragma unroll 2
  for (int tap = 1; tap < taps; tap += 2)
  {
    sums[0] += enter(tap) + enter(tap + 1);
  }
#pragma unroll
  for (int i = 1; i < Span; ++i)
  {
    sums[i] += sums[i - 1];
  }
}

/** Running sums along all axes. A block goes through `tile.z` planes. For each it adds the 2-D sums of the plane that
 * enters the window, and subtracts those of the plane that leaves. Once float sums may be inexact, it goes on in ITK's
 * order. A window of one plane needs no such loop, and then half the registers. */
template <typename T, bool VMarches>
__global__ void
__launch_bounds__(TileThreads, VMarches ? 2 : 4)
  RunningMeanKernel(Pixels input, Pixels output, Tiling tiling, Int3 tile, Window window, Divisor divisor)
{
  const Int3     radius = window.radius * Int3{ 1, 1, VMarches ? 1 : 0 };
  const Int3     taps = WindowSize(radius);
  const Int3     first = tiling.Origin();
  const int      end = VMarches ? std::min(first.z + tile.z, output.end.z) : first.z + 1;
  const double * row = SharedMemory<double>() + RowSpanOffset().y * TablePitch(taps.x) + RowSpanOffset().x;
  std::conditional_t<std::is_integral_v<T>, AnyInteger, ExponentRange> range(SharedMemory<unsigned int>() +
                                                                             TableBytes(taps.x) / sizeof(unsigned int));

  SpanValues totals{};
  Int3       origin = first - Int3{ 0, 0, 2 * radius.z };
  for (; origin.z < end; ++origin.z)
  {
    FillTableByColumns(origin, tile.x, radius.x, [&](const Int3 & at, SpanValues & values) {
      const Column<T> ahead(input, at + Int3{ 0, -radius.y, radius.z });
      const auto      enter = [&](int i) { return static_cast<double>(range.Include(ahead[i])); };
      RunningSums(taps.y, enter, [&](int i) { return static_cast<double>(ahead[i]); }, values);
      if (VMarches && origin.z > first.z)
      {
        const auto behind = [column = Column<T>(input, at - Int3{ 0, radius.y, radius.z + 1 })](int i) {
          return static_cast<double>(column[i]);
        };
        SpanValues leaving;
        RunningSums(taps.y, behind, behind, leaving);
#pragma unroll
        for (int i = 0; i < Span; ++i)
          values[i] -= leaving[i];
      }
    });
    range.Publish();
    __syncthreads();
    if (!range.AreSumsExact(Headroom * Volume(Convert<double>(taps))))
    {
      break;
    }

    SpanValues means{};
    if (RowSpanOffset().x < tile.x)
    {
      const auto sample = [row](int i) { return row[i]; };
      RunningSums(taps.x, sample, sample, means);
    }
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      means[i] = totals[i] += means[i];
    }
    if (origin.z >= first.z)
    {
      divisor.DivideExactSums(means, origin);
      StoreRowSpans(means, output, origin, tile.x);
    }
    if constexpr (!VMarches)
    {
      return;
    }
    __syncthreads();
  }

  if constexpr (!std::is_integral_v<T>)
  {
    for (origin.z = std::max(origin.z, first.z); origin.z < end; ++origin.z)
    {
      StoreOrderedMeans<T>(input, output, origin, tile.x, window, divisor);
    }
  }
}

template <typename T>
__global__ void
__launch_bounds__(TileThreads)
  OrderedMeanKernel(Pixels input, Pixels output, Tiling tiling, Int3 tile, Window window, Divisor divisor)
{
  StoreOrderedMeans<T>(input, output, tiling.Origin(), tile.x, window, divisor);
}

struct Moments : PlainSums
{
  SpanValues squares{};

  __device__ void
  Fold(std::int64_t tap, const double * samples)
  {
    PlainSums::Fold(tap, samples);
#pragma unroll
    for (int i = 0; i < Span; ++i)
    {
      squares[i] += samples[i] * samples[i];
    }
  }
};

template <typename T>
__global__ void
__launch_bounds__(TileThreads) NoiseKernel(Pixels input, Pixels output, Tiling tiling, Window window)
{
  const Int3   origin = tiling.Origin();
  const double count = Volume(Convert<double>(WindowSize(window.radius)));
  Moments      moments;
  FoldWindow<T>(input, origin, window, moments);
  SpanValues deviations;
#pragma unroll
  for (int i = 0; i < Span; ++i)
  {
    deviations[i] = std::sqrt((moments.squares[i] - moments.sums[i] * moments.sums[i] / count) / (count - 1));
  }
  StoreRowSpans(deviations, output, origin);
}

double
OrderedCost(const Extent & radius)
{
  return 60 + 3 * Volume(Convert<double>(WindowSize(radius)));
}

template <typename T>
Launcher
PrepareMean(const Extent & radius, WindowEdge edge, const Region & domain, const DeviceLimits & limits)
{
  const Window         window(radius);
  const Triple<double> taps = Convert<double>(WindowSize(radius));
  Launcher             launcher{ "ordered window sums", OrderedCost(radius), { 1, TileHeight, 1 } };
  auto                 kernel = OrderedMeanKernel<T>;
  std::size_t          sharedBytes = window.SharedBytes();

  if constexpr (sizeof(T) <= 4)
  {
    const std::size_t tableBytes = TableBytes(WindowSize(window.radius).x) + 2 * sizeof(unsigned int);
    const bool        mayBeExact = std::ldexp(Headroom * Volume(taps), std::numeric_limits<T>::digits) <=
                                   std::ldexp(1.0, std::numeric_limits<double>::digits);
    if (mayBeExact && tableBytes <= limits.sharedMemoryPerBlock)
    {
      launcher.algorithm = "running sums";
      launcher.granule.z = radius.z + 1;
      kernel = radius.z > 0 ? RunningMeanKernel<T, true> : RunningMeanKernel<T, false>;
      if constexpr (std::is_integral_v<T>)
      {
        launcher.cost = 80 + taps.x + 3 * taps.y;
        sharedBytes = 0;
      }
      sharedBytes = std::max(sharedBytes, tableBytes);
    }
  }

  const bool mayAddInOrder = kernel == OrderedMeanKernel<T> || !std::is_integral_v<T>;
  if (mayAddInOrder && IsLongWindow(radius, limits))
  {
    return PrepareLongWindow({ LongWindow::Result::Mean, radius, edge == WindowEdge::Crop ? domain : Region{} });
  }

  launcher.enqueue = [=](const Operands & operands) {
    const View &  output = operands.output;
    const Region  counted = domain.CroppedTo(operands.input.region);
    const Divisor divisor{ window.radius,
                           edge == WindowEdge::Crop,
                           Convert<int>(counted.begin - output.region.begin),
                           Convert<int>(counted.end - output.region.begin),
                           1 / Volume(taps) };
    // A block first reads a window's depth of planes without output, so its tile should be several times deeper.
    const Int3 tile =
      kernel == OrderedMeanKernel<T>
        ? Int3{ TileWidth, TileHeight, 1 }
        : Int3{ TileWidthFor(output, window.radius.x, 0.25), TileHeight, std::max(1, 12 * window.radius.z) };
    const Tiling tiling = TilesOf(output, tile.x, tile.z);
    Launch(kernel,
           { tiling.Blocks(), TileThreads, sharedBytes },
           operands.stream,
           Pixels(operands.input, output),
           Pixels(output),
           tiling,
           tile,
           window,
           divisor);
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
  step.prepare =
    [radius, edge, type, domain = input->domain, inputType = input->format.type](const DeviceLimits & limits) {
      const Launcher launcher =
        VisitPixelType(inputType, [&](auto zero) { return PrepareMean<decltype(zero)>(radius, edge, domain, limits); });
      return edge == WindowEdge::Clamp ? Folded(launcher, domain.Size(), radius, {}, inputType, type) : launcher;
    };
  return ToPlan(step);
}

Plan
Noise(const Plan & input, const Extent & radius, PixelType type)
{
  const auto enqueue = [window = Window(radius)](const Operands & operands) {
    const Tiling tiling = TilesOf(operands.output);
    const auto   kernel =
      VisitPixelType(operands.input.format.type, [](auto zero) { return NoiseKernel<decltype(zero)>; });
    Launch(kernel,
           { tiling.Blocks(), TileThreads, window.SharedBytes() },
           operands.stream,
           Pixels(operands.input, operands.output),
           Pixels(operands.output),
           tiling,
           window);
  };
  Step step = StepAfter(input, radius);
  step.format.type = type;
  step.doubleOperations = 2 * Volume(Convert<double>(WindowSize(radius)));
  step.prepare =
    [enqueue, radius, type, size = input->domain.Size(), inputType = input->format.type](const DeviceLimits & limits) {
      return IsLongWindow(radius, limits)
               ? PrepareLongWindow({ LongWindow::Result::Deviation, radius })
               : Folded({ "ordered window moments", 2 * OrderedCost(radius), { 1, TileHeight, 1 }, enqueue },
                        size,
                        radius,
                        {},
                        inputType,
                        type);
    };
  return ToPlan(step);
}
} // namespace cudafilters::internal
