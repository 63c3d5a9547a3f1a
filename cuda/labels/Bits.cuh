#ifndef cudafilters_Bits_cuh
#define cudafilters_Bits_cuh

#include "cuda/device/Items.cuh"
#include "cuda/device/Keys.cuh"
#include "cuda/labels/Labels.h"

/** Masks with one bit for each pixel, in memory order and without gaps between rows. */
namespace cudafilters::internal
{
using BitWord = unsigned int;

constexpr int     WordBits = 32;
constexpr BitWord FullWord = ~0U;

constexpr std::int64_t
WordsFor(std::int64_t bits)
{
  return DivideUp<std::int64_t>(bits, WordBits);
}

/** The lowest `count` bits, for any count. */
constexpr BitWord
LowBits(std::int64_t count)
{
  return count <= 0 ? 0 : count >= WordBits ? FullWord : (1U << count) - 1;
}

__device__ inline int
LowestBit(BitWord word)
{
  return __ffs(static_cast<int>(word)) - 1;
}

__device__ inline int
HighestBit(BitWord word)
{
  return WordBits - 1 - __clz(static_cast<int>(word));
}

template <typename TVisit>
__device__ void
ForEachBit(BitWord word, TVisit visit)
{
  for (; word != 0; word &= word - 1)
  {
    visit(LowestBit(word));
  }
}

/** The last word's spare bits are zero. */
struct BitMask
{
  std::int64_t wordCount;
  BitWord *    words;

  BitMask(Scratch & scratch, std::int64_t bits)
    : wordCount(WordsFor(bits))
    , words(scratch.Take<BitWord>(wordCount))
  {}

  __device__ bool
  Has(std::int64_t bit) const
  {
    return (words[bit >> 5] >> (bit & 31) & 1) != 0;
  }

  /** The bits from `first` on. Those beyond either end are zero. */
  __device__ BitWord
  From(std::int64_t first) const
  {
    const auto at = [this](std::int64_t word) { return word >= 0 && word < wordCount ? Wide{ words[word] } : 0; };
    return static_cast<BitWord>((at(first >> 5) | at((first >> 5) + 1) << WordBits) >> (first & 31));
  }
};

/** A mask that numbers its set bits, once Rank has run. */
struct RankedMask : BitMask
{
  static constexpr int GroupWords = 2048;

  std::uint16_t * beforeWord; // Within its group.
  Wide *          beforeGroup;
  Wide *          total;

  RankedMask(Scratch & scratch, std::int64_t bits)
    : BitMask(scratch, bits)
    , beforeWord(scratch.Take<std::uint16_t>(wordCount))
    , beforeGroup(scratch.Take<Wide>(DivideUp<std::int64_t>(wordCount, GroupWords)))
    , total(scratch.Take<Wide>(1))
  {}

  /** The number of the last set bit at or before this one, counting from zero. */
  template <typename TIndex>
  __device__ TIndex
  NumberAt(Wide bit) const
  {
    const Wide word = bit / WordBits;
    return static_cast<TIndex>(beforeGroup[word / GroupWords]) + beforeWord[word] +
           __popc(words[word] << (WordBits - 1 - bit % WordBits)) - 1;
  }
};

/** Numbers the set bits among the first `bits`, a count that may be known only on the device. CUB 2.8's DeviceScan
 * needs it on the host. On an H100 that takes 13 and 21 microseconds for 2^24 and 2^27 bits, and this 12 and 26. */
void
Rank(Stream stream, const RankedMask & mask, const Count & bits);

/** Writes `valueOf(bit)` for each set bit of a ranked mask, in their order, and then `last`. */
template <typename TValue, typename TValueOf>
void
ListMarks(Stream             stream,
          const RankedMask & marks,
          std::int64_t       bits,
          TValue *           list,
          TValue             last,
          const TValueOf &   valueOf)
{
  ForEachItem(stream, { WordsFor(bits) }, [=] __device__(std::int64_t word) {
    ForEachBit(marks.words[word], [&](int bit) {
      const auto marked = static_cast<unsigned int>(word * WordBits + bit);
      list[marks.NumberAt<unsigned int>(marked)] = valueOf(marked);
    });
    if (word == 0)
    {
      list[*marks.total] = last;
    }
  });
}

struct Itself
{
  __device__ unsigned int
  operator()(unsigned int number) const
  {
    return number;
  }
};

constexpr int PackedWordsPerWarp = 8;

template <typename TIsSet>
__global__ void
__launch_bounds__(ItemThreads) PackKernel(Count count, BitWord * words, TIsSet isSet)
{
  const std::int64_t end = count.Get();
  const int          lane = ThreadIndex() % WarpSize;
  for (std::int64_t first = (GridIndex() - lane) * PackedWordsPerWarp; first < end;
       first += GridThreads() * PackedWordsPerWarp)
  {
    // All loads go out before the first vote.
    const auto last = static_cast<int>(std::min<std::int64_t>(end - first, PackedWordsPerWarp * WordBits)) - 1;
    bool       votes[PackedWordsPerWarp];
#pragma unroll
    for (int i = 0; i < PackedWordsPerWarp; ++i)
    {
      votes[i] = isSet(first + std::min(i * WordBits + lane, last));
    }
    BitWord own = 0;
#pragma unroll
    for (int i = 0; i < PackedWordsPerWarp; ++i)
    {
      const BitWord word = __ballot_sync(FullWord, votes[i]);
      own = lane == i ? word : own;
    }
    if (lane * WordBits <= last)
    {
      words[first / WordBits + lane] = own & LowBits(last + 1 - lane * WordBits);
    }
  }
}

template <typename TIsSet>
void
PackBits(Stream stream, const Count & count, const BitMask & mask, const TIsSet & isSet)
{
  Launch(PackKernel<TIsSet>,
         { count.Blocks(ItemThreads * PackedWordsPerWarp), ItemThreads },
         stream,
         count,
         mask.words,
         isSet);
}

/** The pixels whose keys lie from `lower` to `upper`. */
struct KeyRange
{
  Wide lower;
  Wide upper;

  /** Zeros of both signs are equal, and nothing equals a NaN. */
  template <typename T>
  __host__ __device__ static KeyRange
  Between(T lower, T upper)
  {
    const auto keyOf = [](T value) {
      BitsOf<T> bits;
      std::memcpy(&bits, &value, sizeof(bits));
      return Wide{ KeyMap<BitsOf<T>>(PixelTypeOf<T>()).Encode(bits) };
    };
    return lower <= upper
             ? KeyRange{ keyOf(lower == 0 ? static_cast<T>(-0.0) : lower), keyOf(upper == 0 ? T{} : upper) }
             : KeyRange{ 1, 0 };
  }
};

void
PackPixels(Stream stream, const View & image, const PixelChoice & choice, const BitMask & mask);

/** For a range that lies on the device. */
void
PackPixels(Stream stream, const View & image, const KeyRange * range, const BitMask & mask);

/** The source of output values: an image of the output's type, or a constant if `pixels` is null. */
struct Paint
{
  const std::byte * pixels = nullptr;
  PixelValue        constant{};
};

void
PaintPixels(Stream stream, const BitMask & mask, const Paint & whereSet, const Paint & elsewhere, const View & output);

/** Which of a word's pixels lie at either end of each axis. */
struct Ends
{
  Triple<BitWord> low;
  Triple<BitWord> high;

  /** The pixels that have a neighbour in this direction. */
  __device__ BitWord
  Inside(const Int3 & direction) const
  {
    const auto beyond = [&](int axis) {
      return direction[axis] < 0 ? low[axis] : direction[axis] > 0 ? high[axis] : 0;
    };
    return ~(beyond(0) | beyond(1) | beyond(2));
  }

  __device__ BitWord
  Faces(int dimension) const
  {
    return low.x | high.x | (dimension > 1 ? low.y | high.y : 0) | (dimension > 2 ? low.z | high.z : 0);
  }
};

/** The shape of the image behind a mask. */
struct Raster
{
  Extent size;

  constexpr Extent
  Strides() const
  {
    return { 1, size.x, size.x * size.y };
  }

  constexpr std::int64_t
  OffsetOf(const Extent & direction) const
  {
    return direction.x + size.x * (direction.y + size.y * direction.z);
  }

  constexpr Index
  IndexOf(std::int64_t pixel) const
  {
    return { pixel % size.x, pixel / size.x % size.y, pixel / size.x / size.y };
  }

  /** For the word that begins with this pixel. */
  __device__ Ends
  EndsFrom(std::int64_t first) const
  {
    Ends ends{};
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
    {
      const std::int64_t stride = Strides()[axis];
      const std::int64_t period = stride * size[axis];
      for (std::int64_t begin = -(first % period); begin < WordBits; begin += period)
      {
        ends.low[axis] |= LowBits(begin + stride) & ~LowBits(begin);
        ends.high[axis] |= LowBits(begin + period) & ~LowBits(begin + period - stride);
      }
    }
    return ends;
  }
};

/** The bits of a whole image's pixels, where only their equality matters. */
struct LabelPixels
{
  const std::byte * data = nullptr;
  PixelType         type{};

  LabelPixels() = default;
  explicit LabelPixels(const View & image)
    : data(image.data)
    , type(image.format.type)
  {}

  __host__ __device__ Wide
  operator[](std::int64_t pixel) const
  {
    return VisitPixelBits(type,
                          [&](auto zero) { return Wide{ reinterpret_cast<const decltype(zero) *>(data)[pixel] }; });
  }
};
} // namespace cudafilters::internal

#endif
