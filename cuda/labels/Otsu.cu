// The threshold is chosen on the device, so that a chain never waits for the host. The arithmetic is ITK's.
#include "cuda/labels/Otsu.h"

#include "cuda/labels/Bits.cuh"

namespace cudafilters::internal
{
namespace
{
constexpr int MostSharedBins = 8192;

/** Real numbers as integers in the same order. */
__host__ __device__ inline Wide
KeyOfReal(double value)
{
  return KeyRange::Between(value, value).upper;
}

__host__ __device__ inline double
RealOfKey(Wide key)
{
  const Wide bits = KeyMap<Wide>(PixelType::Float64).Decode(key);
  double     value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

/** itk::Math::FloatAlmostEqual, for `low <= high`. */
__host__ __device__ inline bool
IsAlmostEqual(double low, double high, Wide steps)
{
  return high - low <= 0.1 * std::numeric_limits<double>::epsilon() || KeyOfReal(high) - KeyOfReal(low) <= steps;
}

struct Samples
{
  static constexpr int Batch = 8;

  const std::byte *    pixels;
  PixelType            type;
  const std::uint8_t * counted;
  std::int64_t         count;

  /** Visits the calling thread's share of the counted pixels, as `double`. */
  template <typename TVisit>
  __device__ void
  ForEach(TVisit visit) const
  {
    for (std::int64_t first = std::int64_t{ blockIdx.x } * ItemThreads * Batch + ThreadIndex(); first < count;
         first += GridThreads() * Batch)
    {
      const auto last = static_cast<int>(std::min<std::int64_t>(count - first, ItemThreads * Batch)) - 1;
      double     values[Batch];
      VisitPixelType(type, [&](auto zero) {
#pragma unroll
        for (int i = 0; i < Batch; ++i)
        {
          values[i] = static_cast<double>(
            reinterpret_cast<const decltype(zero) *>(pixels)[first + std::min(i * ItemThreads, last)]);
        }
      });
#pragma unroll
      for (int i = 0; i < Batch; ++i)
      {
        if (i * ItemThreads <= last && (counted == nullptr || counted[first + i * ItemThreads] != 0))
        {
          visit(values[i]);
        }
      }
    }
  }
};

/** Finds the lowest and the highest value, as keys from KeyOfReal. NaNs do not count. */
__global__ void
__launch_bounds__(ItemThreads) FindBounds(Samples samples, KeyRange * bounds)
{
  double low = RealOfKey(bounds->lower);
  double high = RealOfKey(bounds->upper);
  samples.ForEach([&](double value) {
    low = value < low ? value : low;
    high = value > high ? value : high;
  });
  for (int distance = WarpSize / 2; distance > 0; distance /= 2)
  {
    low = std::min(low, __shfl_xor_sync(FullWord, low, distance));
    high = std::max(high, __shfl_xor_sync(FullWord, high, distance));
  }
  if (ThreadIndex() % WarpSize == 0)
  {
    atomicMin(&bounds->lower, KeyOfReal(low));
    atomicMax(&bounds->upper, KeyOfReal(high));
  }
}

/** The bins of itk::Statistics::Histogram, which computes their width in `float`. */
class Bins
{
public:
  __host__ __device__ Bins(const KeyRange & bounds, const OtsuRule & rule)
    : m_Count(static_cast<int>(rule.bins))
    , m_Lower(RealOfKey(bounds.lower))
    , m_Upper(RealOfKey(bounds.upper))
  {
    if (rule.spansValues)
    {
      const double margin = (m_Upper - m_Lower) / m_Count / 100;
      m_DropsOutliers = std::numeric_limits<double>::max() - m_Upper > margin;
      m_Upper = m_DropsOutliers ? m_Upper + margin : m_Upper;
    }
    m_Width = (static_cast<float>(m_Upper) - static_cast<float>(m_Lower)) / static_cast<float>(m_Count);
    m_PerUnit = 1 / m_Width;
  }

  __host__ __device__ double
  BeginOf(int bin) const
  {
    return m_Lower + static_cast<float>(bin) * m_Width;
  }

  __host__ __device__ double
  EndOf(int bin) const
  {
    return bin == m_Count - 1 ? m_Upper : BeginOf(bin + 1);
  }

  __host__ __device__ double
  MiddleOf(int bin) const
  {
    return (BeginOf(bin) + EndOf(bin)) / 2;
  }

  /** Negative for a value that is left out. */
  __host__ __device__ int
  BinOf(double value) const
  {
    const float place = static_cast<float>(value - m_Lower) * m_PerUnit;
    if (place >= 0 && place < static_cast<float>(m_Count))
    {
      // The card converts slowly. Adding this rounds to an integer, which is then the lowest bits.
      constexpr float shift = 0x1.8p23F;
      const float     shifted = place - 0.5F + shift;
      if (const float guess = shifted - shift;
          m_Lower + guess * m_Width <= value && value < m_Lower + (guess + 1) * m_Width && value < m_Upper)
      {
        int bits = 0;
        std::memcpy(&bits, &shifted, sizeof(bits));
        return bits & (OtsuRule::MostBins - 1);
      }
    }
    return Search(value);
  }

private:
  /** ITK's binary search. Where bin edges coincide or are NaN, the order of its comparisons decides the bin. */
  __host__ __device__ int
  Search(double value) const
  {
    if (value < BeginOf(0))
    {
      return m_DropsOutliers ? -1 : 0;
    }
    if (value >= m_Upper)
    {
      return !m_DropsOutliers || IsAlmostEqual(m_Upper, value, 4) ? m_Count - 1 : -1;
    }
    for (int low = 0, high = m_Count - 1, bin = m_Count / 2; low <= high; bin = low + (high - low) / 2)
    {
      if (value < BeginOf(bin))
      {
        high = bin - 1;
      }
      else if (value > BeginOf(bin) && !(value < EndOf(bin)))
      {
        low = bin + 1;
      }
      else
      {
        return bin;
      }
    }
    return -1;
  }

  int    m_Count;
  double m_Lower;
  double m_Upper;
  float  m_Width = 0;
  float  m_PerUnit = 0;
  bool   m_DropsOutliers = true;
};

__global__ void
__launch_bounds__(ItemThreads) CountSamples(Samples samples, const KeyRange * bounds, OtsuRule rule, Wide * counts)
{
  const int      sharedBins = static_cast<int>(std::min<std::int64_t>(rule.bins, +MostSharedBins));
  unsigned int * shared = SharedMemory<unsigned int>();
  for (int bin = ThreadIndex(); bin < sharedBins; bin += ItemThreads)
  {
    shared[bin] = 0;
  }
  __syncthreads();

  const Bins bins(*bounds, rule);
  samples.ForEach([&](double value) {
    if (const int bin = std::isnan(value) ? -1 : bins.BinOf(value); bin >= sharedBins)
    {
      atomicAdd(&counts[bin], Wide{ 1 });
    }
    else if (bin >= 0)
    {
      atomicAdd(&shared[bin], 1U);
    }
  });
  __syncthreads();

  for (int bin = ThreadIndex(); bin < sharedBins; bin += ItemThreads)
  {
    if (shared[bin] != 0)
    {
      atomicAdd(&counts[bin], Wide{ shared[bin] });
    }
  }
}

/** Who shares the work of ChooseBin. `From` gives every lane the value of one. */
struct OneLane
{
  static constexpr int Count = 1;
  int                  own = 0;

  static constexpr double
  From(int /*lane*/, double value)
  {
    return value;
  }
};

struct WarpLanes
{
  static constexpr int Count = WarpSize;
  int                  own;

  __device__ static double
  From(int lane, double value)
  {
    return __shfl_sync(FullWord, value, lane);
  }
};

/** The last bin of the dark class. Each lane takes a bin, and all of them follow the recurrences together. */
template <typename TLanes>
__host__ __device__ int
ChooseBin(const Bins & bins, const Wide * counts, int binCount, const TLanes & lanes)
{
  const auto countOf = [&](int bin) { return bin < binCount ? static_cast<double>(counts[bin]) : 0; };
  double     sum = 0;
  double     all = 0;
  for (int first = 0; first < binCount; first += lanes.Count)
  {
    const double count = countOf(first + lanes.own);
    const double mass = bins.MiddleOf(first + lanes.own) * count;
    for (int lane = 0; lane < std::min(+lanes.Count, binCount - first); ++lane)
    {
      sum += lanes.From(lane, mass);
      all += lanes.From(lane, count);
    }
  }
  sum = sum / all * all; // ITK keeps the mean.

  int    best = 0;
  double largest = 0;
  double dark = 0;
  double darkMean = 0;
  for (int first = 0; first < binCount - 1; first += lanes.Count)
  {
    const int    splits = std::min(+lanes.Count, binCount - 1 - first);
    const double middle = bins.MiddleOf(first + lanes.own);
    const double count = countOf(first + lanes.own);
    double       ownDark = 0;
    double       ownMean = 0;
    for (int lane = 0; lane < splits; ++lane)
    {
      const double darkSum = darkMean * dark + lanes.From(lane, middle * count);
      dark += lanes.From(lane, count);
      darkMean = dark == 0 ? 0 : first + lane == 0 ? lanes.From(0, middle) : darkSum / dark;
      ownDark = lane == lanes.own ? dark : ownDark;
      ownMean = lane == lanes.own ? darkMean : ownMean;
    }
    const double bright = all - ownDark;
    const double brightMean = bright == 0 ? 0 : (sum - ownMean * ownDark) / bright;
    const double ownVariance = (ownDark * (ownMean * ownMean) + bright * (brightMean * brightMean)) / all;
    for (int lane = 0; lane < splits; ++lane)
    {
      if (const double variance = lanes.From(lane, ownVariance);
          first + lane == 0 || (variance > largest && !IsAlmostEqual(largest, variance, 1)))
      {
        best = first + lane;
        largest = variance;
      }
    }
  }
  return best;
}

struct OtsuMemory
{
  KeyRange * bounds;
  KeyRange * dark;
  Wide *     counts;
  BitMask    mask;

  OtsuMemory(Scratch & scratch, std::int64_t pixels, std::int64_t bins)
    : bounds(scratch.Take<KeyRange>(1))
    , dark(scratch.Take<KeyRange>(1))
    , counts(scratch.Take<Wide>(bins))
    , mask(scratch, pixels)
  {}
};

__global__ void
ChooseThreshold(OtsuMemory memory, OtsuRule rule, PixelType type, PixelValue * threshold)
{
  const Bins bins(*memory.bounds, rule);
  const int  bin = ChooseBin(bins, memory.counts, static_cast<int>(rule.bins), WarpLanes{ ThreadIndex() });
  if (ThreadIndex() > 0)
  {
    return;
  }
  const double real = rule.takesMiddleOfBin ? bins.MiddleOf(bin) : bins.EndOf(bin);
  VisitPixelType(type, [&](auto zero) {
    using T = decltype(zero);
    const auto value = CastPixel<T>(real);
    *memory.dark = KeyRange::Between(std::numeric_limits<T>::lowest(), value);
    *threshold = {};
    std::memcpy(&threshold->bits, &value, sizeof(value));
  });
}

/** The type's whole range, or with `spansValues` the initial value for FindBounds. */
KeyRange
FirstBounds(PixelType type, bool spansValues)
{
  return VisitPixelType(type, [&](auto zero) {
    const auto lowest = static_cast<double>(std::numeric_limits<decltype(zero)>::lowest());
    const auto highest = static_cast<double>(std::numeric_limits<decltype(zero)>::max());
    return spansValues ? KeyRange{ KeyOfReal(highest), KeyOfReal(lowest) }
                       : KeyRange{ KeyOfReal(lowest - 0.5), KeyOfReal(highest + 0.5) };
  });
}

void
EnqueueOtsu(const Operands & operands, const OtsuMemory & memory, const OtsuRule & rule)
{
  const Stream    stream = operands.stream;
  const PixelType type = operands.input.format.type;
  const auto *    counted = operands.otherInputs.empty() ? nullptr : operands.otherInputs.front().data;
  const Samples   samples{
    operands.input.data, type, reinterpret_cast<const std::uint8_t *>(counted), PixelCount(operands.input)
  };
  const std::int64_t blocks = Count{ samples.count }.ResidentBlocks(ItemThreads * Samples::Batch);
  const std::size_t  sharedBytes = std::min<std::int64_t>(rule.bins, MostSharedBins) * sizeof(unsigned int);

  FillItems(stream, { 1 }, memory.bounds, FirstBounds(type, rule.spansValues));
  if (rule.spansValues)
  {
    Launch(FindBounds, { blocks, ItemThreads }, stream, samples, memory.bounds);
  }
  FillItems(stream, { rule.bins }, memory.counts, Wide{});
  Launch(CountSamples, { blocks, ItemThreads, sharedBytes }, stream, samples, memory.bounds, rule, memory.counts);
  Launch(ChooseThreshold, { 1, WarpSize }, stream, memory, rule, type, static_cast<PixelValue *>(operands.findings));
  PackPixels(stream, operands.input, memory.dark, memory.mask);
  PaintPixels(stream, memory.mask, { nullptr, rule.inside }, { nullptr, rule.outside }, operands.output);
}

void
CheckThreshold(PixelValue threshold, PixelType type)
{
  VisitPixelType(type, [&](auto zero) {
    if (static_cast<double>(threshold.As<decltype(zero)>()) == -std::numeric_limits<double>::infinity())
    {
      throw BadPixels("the mask selects no pixels, or their values exceed the range of float");
    }
  });
}

Bins
BinsOf(const OtsuHistogram & histogram)
{
  const OtsuRule rule{ static_cast<std::int64_t>(histogram.counts.size()), SizeOf(histogram.type) > 1, false, {}, {} };
  const KeyRange first = FirstBounds(histogram.type, rule.spansValues);
  const KeyRange values{ std::min(first.lower, KeyOfReal(histogram.lowest)),
                         std::max(first.upper, KeyOfReal(histogram.highest)) };
  return { rule.spansValues ? values : first, rule };
}
} // namespace

void
OtsuHistogram::Add(const std::byte * pixels, std::int64_t count)
{
  const Bins bins = BinsOf(*this);
  VisitPixelType(type, [&](auto zero) {
    std::for_each_n(reinterpret_cast<const decltype(zero) *>(pixels), count, [&](auto pixel) {
      if (const int bin = bins.BinOf(static_cast<double>(pixel)); bin >= 0)
      {
        ++counts[bin];
      }
    });
  });
}

PixelValue
OtsuHistogram::Threshold() const
{
  const Bins              bins = BinsOf(*this);
  const std::vector<Wide> wide(counts.begin(), counts.end());
  const double            real = bins.EndOf(ChooseBin(bins, wide.data(), static_cast<int>(wide.size()), OneLane{}));
  const PixelValue        threshold =
    VisitPixelType(type, [real](auto zero) { return PixelValue::Of(CastPixel<decltype(zero)>(real)); });
  CheckThreshold(threshold, type);
  return threshold;
}

Plan
Otsu(const Plan &                    input,
     const Plan &                    counted,
     PixelType                       type,
     const OtsuRule &                rule,
     std::function<void(PixelValue)> onThreshold)
{
  if (rule.bins < 2 || rule.bins > OtsuRule::MostBins)
  {
    throw GpuUnavailable("the GPU takes 2 to 2^20 bins");
  }
  const PixelType inputType = input->format.type;
  Step            step = StepAfter(input);
  step.format.type = type;
  if (counted)
  {
    step.inputs.push_back(counted);
  }
  step.findings = { sizeof(PixelValue),
                    [inputType, onThreshold = std::move(onThreshold)](const FindingsReader & findings) {
                      const auto threshold = findings.Get<PixelValue>();
                      CheckThreshold(threshold, inputType);
                      onThreshold(threshold);
                    },
                    counted && IsFloatingPoint(inputType) };
  return GlobalStep(
    step,
    "histogram",
    [rule, pixels = Volume(input->domain.Size())](Scratch & scratch) { return OtsuMemory(scratch, pixels, rule.bins); },
    [rule](const Operands & operands, const OtsuMemory & memory) { EnqueueOtsu(operands, memory, rule); });
}
} // namespace cudafilters::internal
