// ITK adds to its bins in `float`, so the order counts. A stable sort puts the shares of each bin together.
#include "cuda/bias/Samples.cuh"
#include "cuda/device/Keys.cuh"
#include "cuda/exact/Chains.cuh"

namespace cudafilters::internal
{
namespace
{
/** ITK tries a value for the minimum only if it is no new maximum. The least of those is the least that does not exceed
 * the value just before it. */
void
EnqueueRange(Stream stream, const BiasSamples & samples, HistogramMemory::Range * range)
{
  const std::int64_t threads = Count{ samples.count }.ResidentBlocks(8 * std::int64_t{ ItemThreads }) * ItemThreads;
  const KeyMap<unsigned int> keys(PixelType::Float32);
  FillItems(stream, { 1 }, range, {});
  ForEachItem(stream, { threads }, [=] __device__(std::int64_t first) {
    HistogramMemory::Range own{};
    for (std::int64_t sample = first; sample < samples.count; sample += threads)
    {
      const float        value = samples.CorrectedAt(sample);
      const unsigned int key = keys.Encode(BitCast<unsigned int>(value));
      own.highest = std::max(own.highest, key);
      own.lowest = sample > 0 && value <= samples.CorrectedAt(sample - 1) ? std::max(own.lowest, ~key) : own.lowest;
      own.nonFinite |= std::isfinite(value) ? 0 : 1;
    }
    RaiseTo(&range->highest, own.highest);
    RaiseTo(&range->lowest, own.lowest);
    RaiseTo(&range->nonFinite, own.nonFinite);
  });
}

/** Share 2i goes to the bin of sample i, and share 2i + 1 to the next. One more bin takes those that count nowhere. */
struct BinOfShare
{
  BiasSamples samples;
  BinScale    scale;

  __device__ unsigned int
  operator()(unsigned int share) const
  {
    const BinScale::Place place = scale(samples.CorrectedAt(share / 2));
    const bool            counts = place.bin < scale.bins - 1 || (place.bin == scale.bins - 1 && place.offset == 0);
    return counts ? place.bin + share % 2 : scale.bins;
  }
};

/** ITK adds `1 - offset` in `double`. Only in the first bin can `float` not hold that, so its terms are the offsets. */
struct FirstBinSum
{
  float total = 0;

  __device__ void
  Add(float offset)
  {
    total = static_cast<float>(total + (1.0 - offset));
  }
};

struct BinChain
{
  const float *        terms;
  const unsigned int * sharesBefore;
  float *              count;
  std::int64_t         length = 0;

  __device__ BinChain
  operator[](unsigned int bin) const
  {
    return { terms + sharesBefore[bin], nullptr, count + bin, sharesBefore[bin + 1] - sharesBefore[bin] };
  }

  __device__ std::array<float, 1>
  TermsOf(unsigned int item) const
  {
    return { terms[item] };
  }

  template <typename TSum>
  __device__ void
  Store(int /*lane*/, const TSum & sum) const
  {
    *count = sum.total;
  }
};
} // namespace

BiasHistogram
CountSamples(Stream stream, const BiasSamples & samples, int bins, HistogramMemory memory)
{
  EnqueueRange(stream, samples, memory.range);
  const HistogramMemory::Range range = Fetch(stream, memory.range);
  const KeyMap<unsigned int>   keys(PixelType::Float32);
  const auto                   lowest = BitCast<float>(keys.Decode(~range.lowest));
  const BinScale scale{ lowest,
                        (BitCast<float>(keys.Decode(range.highest)) - lowest) / static_cast<float>(bins - 1),
                        static_cast<unsigned int>(bins) };
  if (range.nonFinite != 0 || !std::isnormal(scale.width))
  {
    throw GpuUnavailable("the pixels that count are not finite, or all equal");
  }

  const std::int64_t   count = 2 * samples.count;
  const BinOfShare     binOf{ samples, scale };
  unsigned int * const unsorted = memory.shares;
  ForEachItem(
    stream, { count }, [=] __device__(std::int64_t share) { unsorted[share] = static_cast<unsigned int>(share); });
  EnqueueStableSort(
    stream, memory.shares, memory.spare, count, bins < Digits ? Digits - 1 : Digits * Digits - 1, memory.radix, binOf);

  auto * const terms = reinterpret_cast<float *>(memory.spare);
  ForEachItem(stream, { count + 1 }, [=] __device__(std::int64_t position) {
    const unsigned int bin = position < count ? binOf(memory.shares[position]) : scale.bins;
    for (unsigned int begun = position > 0 ? binOf(memory.shares[position - 1]) + 1 : 0; begun <= bin; ++begun)
    {
      memory.sharesBefore[begun] = static_cast<unsigned int>(position);
    }
    if (position < count)
    {
      const float offset = scale(samples.CorrectedAt(memory.shares[position] / 2)).offset;
      terms[position] = bin == 0 || memory.shares[position] % 2 == 1 ? offset : 1 - offset;
    }
  });
  EnqueueChains<FirstBinSum>(stream, BinChain{ terms, memory.sharesBefore, memory.counts }, 1, count);
  EnqueueChains<PlainSum<float>>(
    stream, BinChain{ terms, memory.sharesBefore + 1, memory.counts + 1 }, bins - 1, count);
  return { lowest, scale.width, Fetch(stream, memory.counts, bins) };
}
} // namespace cudafilters::internal
