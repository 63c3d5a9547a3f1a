#include "cuda/labels/Bits.cuh"

#include "cuda/device/Scan.cuh"

namespace cudafilters::internal
{
namespace
{
/** Each block numbers the set bits within one group of words, and leaves the group's count in `beforeGroup`. */
__global__ void
__launch_bounds__(ItemThreads) RankWords(RankedMask mask, Count bits)
{
  constexpr int      share = RankedMask::GroupWords / ItemThreads;
  const std::int64_t end = WordsFor(bits.Get());
  const std::int64_t first = GridIndex() * share;
  if (std::int64_t{ blockIdx.x } * RankedMask::GroupWords >= end)
  {
    return;
  }
  int counts[share];
  int own = 0;
#pragma unroll
  for (int i = 0; i < share; ++i)
  {
    counts[i] = first + i < end ? __popc(mask.words[first + i]) : 0;
    own += counts[i];
  }
  Wide before = SumOverBlock(own, SharedMemory<Wide>()).before;
#pragma unroll
  for (int i = 0; i < share; ++i)
  {
    if (first + i < end)
    {
      mask.beforeWord[first + i] = static_cast<std::uint16_t>(before);
    }
    before += counts[i];
  }
  if (ThreadIndex() == ItemThreads - 1)
  {
    mask.beforeGroup[blockIdx.x] = before;
  }
}

/** A single block turns the groups' counts into their exclusive prefix sums. */
__global__ void
__launch_bounds__(ItemThreads) RankGroups(RankedMask mask, Count bits)
{
  const auto         groups = DivideUp<std::int64_t>(WordsFor(bits.Get()), RankedMask::GroupWords);
  const auto         share = DivideUp<std::int64_t>(groups, ItemThreads);
  const std::int64_t begin = ThreadIndex() * share;
  const std::int64_t end = std::min(begin + share, groups);
  Wide               own = 0;
  for (std::int64_t group = begin; group < end; ++group)
  {
    own += mask.beforeGroup[group];
  }
  Wide before = SumOverBlock(own, SharedMemory<Wide>()).before;
  for (std::int64_t group = begin; group < end; ++group)
  {
    const Wide count = mask.beforeGroup[group];
    mask.beforeGroup[group] = before;
    before += count;
  }
  if (ThreadIndex() == ItemThreads - 1)
  {
    *mask.total = before;
  }
}

/** Sets the bits of the pixels within a range. That is `*found` on the device, or `given` if the pointer is null. */
template <typename TBits>
void
PackRange(Stream stream, const View & image, KeyRange given, const KeyRange * found, bool isInverted, BitMask mask)
{
  const auto *        pixels = reinterpret_cast<const TBits *>(image.data);
  const KeyMap<TBits> keys(image.format.type);
  PackBits(stream, { PixelCount(image) }, mask, [=] __device__(std::int64_t pixel) {
    const KeyRange range = found != nullptr ? *found : given;
    const TBits    key = keys.Encode(pixels[pixel]);
    return (static_cast<TBits>(range.lower) <= key && key <= static_cast<TBits>(range.upper)) != isInverted;
  });
}

template <typename TBits>
void
PaintAs(Stream stream, BitMask mask, Paint whereSet, Paint elsewhere, const View & output)
{
  MakePixels<TBits>(stream, output, [=] __device__(std::int64_t pixel) {
    const auto valueOf = [pixel](const Paint & paint) {
      return paint.pixels != nullptr ? reinterpret_cast<const TBits *>(paint.pixels)[pixel]
                                     : static_cast<TBits>(paint.constant.bits);
    };
    const TBits set = valueOf(whereSet);
    const TBits other = valueOf(elsewhere);
    return mask.Has(pixel) ? set : other;
  });
}
} // namespace

void
Rank(Stream stream, const RankedMask & mask, const Count & bits)
{
  const auto groups = DivideUp<std::int64_t>(WordsFor(bits.most), RankedMask::GroupWords);
  Launch(RankWords, { groups, ItemThreads, ItemWarps * sizeof(Wide) }, stream, mask, bits);
  Launch(RankGroups, { 1, ItemThreads, ItemWarps * sizeof(Wide) }, stream, mask, bits);
}

void
PackPixels(Stream stream, const View & image, const PixelChoice & choice, const BitMask & mask)
{
  VisitPixelType(image.format.type, [&](auto zero) {
    using T = decltype(zero);
    const KeyRange range = KeyRange::Between(choice.interval.lower.As<T>(), choice.interval.upper.As<T>());
    PackRange<BitsOf<T>>(stream, image, range, nullptr, choice.isInverted, mask);
  });
}

void
PackPixels(Stream stream, const View & image, const KeyRange * range, const BitMask & mask)
{
  VisitPixelBits(image.format.type,
                 [&](auto zero) { PackRange<decltype(zero)>(stream, image, {}, range, false, mask); });
}

void
PaintPixels(Stream stream, const BitMask & mask, const Paint & whereSet, const Paint & elsewhere, const View & output)
{
  VisitPixelBits(output.format.type,
                 [&](auto zero) { PaintAs<decltype(zero)>(stream, mask, whereSet, elsewhere, output); });
}
} // namespace cudafilters::internal
