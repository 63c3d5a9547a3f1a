#include "cuda/linear/Linear.h"

#include "cuda/linear/Sliding.cuh"

namespace cudafilters::internal
{
namespace
{
/** Divides sums by the number of a window's pixels that lie in [begin, end). */
struct Divisor
{
  Int3 radius;
  bool cropped;
  Int3 begin;
  Int3 end;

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
  /** Every thread of the block must call this, with its range empty. */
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

  __device__ void
  Include(float value)
  {
    const unsigned int magnitude = __float_as_uint(value) << 1;
    m_Smallest = std::min(m_Smallest, magnitude - 1); // Zero wraps, and so never counts.
    m_Largest = std::max(m_Largest, magnitude);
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
  __device__ static void
  Include(T /*value*/)
  {}
  __device__ static void
  Publish()
  {}
  __device__ static bool
  AreSumsExact(double /*samples*/)
  {
    return true;
  }
};

/** Sums along z, y and then x. A tile of floats that turns out to need ITK's order starts again. */
template <typename T>
__global__ void
__launch_bounds__(TileThreads)
  SeparableMeanKernel(Pixels input, Pixels output, Tiling tiling, Window window, Divisor divisor)
{
  const Int3                                                           origin = tiling.Origin();
  const Int3                                                           radius = window.radius;
  const Int3                                                           taps = WindowSize(radius);
  std::conditional_t<std::is_integral_v<T>, AnyInteger, ExponentRange> range(SharedMemory<unsigned int>() +
                                                                             TableBytes(taps.x) / sizeof(unsigned int));

  FillTableByColumns(origin, radius.x, [&](const Int3 & at, SpanValues & values) {
    const auto sumPlanes = [&](int first, int count, double * samples) {
#pragma unroll
      for (int i = 0; i < Span; ++i)
        samples[i] = 0;
      for (int dz = -radius.z; dz <= radius.z && count > 0; ++dz)
      {
        ReadColumn<T>(input, at + Int3{ 0, first - radius.y, dz }, count, [&](int i, T pixel) {
          range.Include(pixel);
          samples[i] += static_cast<double>(pixel);
        });
      }
    };
    PlainSums column;
    Slide(taps.y, sumPlanes, column);
    std::memcpy(values, column.sums, sizeof(values));
  });
  range.Publish();
  __syncthreads();

  PlainSums terms;
  if (range.AreSumsExact(Volume(Convert<double>(taps))))
  {
    SlideAlongTable(taps.x, TablePitch(taps.x), terms);
  }
  else
  {
    FoldWindow<T>(input, origin, window, terms);
  }
  divisor.Divide(terms.sums, origin);
  StoreRowSpans(terms.sums, output, origin);
}

template <typename T>
__global__ void
__launch_bounds__(TileThreads)
  OrderedMeanKernel(Pixels input, Pixels output, Tiling tiling, Window window, Divisor divisor)
{
  const Int3 origin = tiling.Origin();
  PlainSums  terms;
  FoldWindow<T>(input, origin, window, terms);
  divisor.Divide(terms.sums, origin);
  StoreRowSpans(terms.sums, output, origin);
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
    const bool        mayBeExact =
      std::ldexp(Volume(taps), std::numeric_limits<T>::digits) <= std::ldexp(1.0, std::numeric_limits<double>::digits);
    if (mayBeExact && tableBytes <= limits.sharedMemoryPerBlock)
    {
      launcher.algorithm = "separable sums";
      kernel = SeparableMeanKernel<T>;
      if constexpr (std::is_integral_v<T>)
      {
        launcher.cost = 60 + 3 * (taps.x + taps.y) + 2 * (taps.y + Span) * taps.z;
        sharedBytes = 0;
      }
      sharedBytes = std::max(sharedBytes, tableBytes);
    }
  }

  launcher.enqueue = [=](const Operands & operands) {
    const View &  output = operands.output;
    const Region  counted = domain.CroppedTo(operands.input.region);
    const Divisor divisor{ window.radius,
                           edge == WindowEdge::Crop,
                           Convert<int>(counted.begin - output.region.begin),
                           Convert<int>(counted.end - output.region.begin) };
    const Tiling  tiling = TilesOf(output);
    Launch(kernel,
           { tiling.Blocks(), TileThreads, sharedBytes },
           operands.stream,
           Pixels(operands.input, output),
           Pixels(output),
           tiling,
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
  step.prepare = [radius, edge, domain = input->domain, inputType = input->format.type](const DeviceLimits & limits) {
    return VisitPixelType(inputType,
                          [&](auto zero) { return PrepareMean<decltype(zero)>(radius, edge, domain, limits); });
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
  step.prepare = [enqueue, radius](const DeviceLimits &) {
    return Launcher{ "ordered window moments", 2 * OrderedCost(radius), { 1, TileHeight, 1 }, enqueue };
  };
  return ToPlan(step);
}
} // namespace cudafilters::internal
