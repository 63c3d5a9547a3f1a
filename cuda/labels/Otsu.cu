// The threshold is chosen on the device, so that a chain never waits for the host.
#include "cuda/labels/Otsu.h"

#include "cuda/labels/OtsuBins.cuh"

namespace cudafilters::internal
{
namespace
{
constexpr int MostSharedBins = 8192;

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
      int        counts[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i)
      {
        counts[i] = counted == nullptr ? 1 : counted[first + std::min(i * ItemThreads, last)];
      }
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
        if (i * ItemThreads <= last && counts[i] != 0)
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
