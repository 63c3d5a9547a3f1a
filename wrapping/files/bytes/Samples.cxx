#include "wrapping/files/bytes/Samples.h"

#include "cuda/runtime/System.h"
#include "itkByteSwapper.h"

#include <algorithm>
#include <cmath>

namespace cudafilters::files
{
namespace
{
struct Walk
{
  std::size_t size;
  std::size_t stride;
};

/** Fills `to` densely; the last walk is the slowest. */
template <typename T>
T *
Gather(const T * from, T * to, const Walk * first, const Walk * last)
{
  for (std::size_t i = 0; i < last->size; ++i, from += last->stride)
  {
    if (first == last)
    {
      *to++ = *from;
    }
    else
    {
      to = Gather(from, to, first, last - 1);
    }
  }
  return to;
}
} // namespace

Endian
NativeEndian()
{
  return itk::ByteSwapper<int>::SystemIsBigEndian() ? Endian::Big : Endian::Little;
}

std::uint64_t
FromBytes(std::string_view bytes, Endian endian)
{
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
  {
    number = number << 8 | static_cast<std::uint8_t>(bytes[endian == Endian::Big ? i : bytes.size() - 1 - i]);
  }
  return number;
}

std::string
ToBytes(std::uint64_t number, std::size_t bytes, Endian endian)
{
  std::string result(bytes, '\0');
  for (std::size_t i = 0; i < bytes; ++i, number >>= 8)
  {
    result[endian == Endian::Little ? i : bytes - 1 - i] = static_cast<char>(number & 0xFF);
  }
  return result;
}

Block
AllocateBytes(std::size_t bytes)
{
  return { MapPages(bytes), [bytes](std::byte * pages) { UnmapPages(pages, bytes); } };
}

Block
CopyOf(std::string_view bytes)
{
  Block copy = AllocateBytes(bytes.size());
  std::memcpy(copy.get(), bytes.data(), bytes.size());
  return copy;
}

void
SwapBytes(void * samples, std::size_t count, std::size_t sampleBytes, Endian endian)
{
  if (endian != NativeEndian() && sampleBytes > 1)
  {
    for (auto * sample = static_cast<std::byte *>(samples); count-- > 0; sample += sampleBytes)
    {
      std::reverse(sample, sample + sampleBytes);
    }
  }
}

PixelType
IntegerType(std::size_t bits, bool isSigned)
{
  using T = PixelType;
  return bits <= 8    ? (isSigned ? T::Int8 : T::UInt8)
         : bits <= 16 ? (isSigned ? T::Int16 : T::UInt16)
         : bits <= 32 ? (isSigned ? T::Int32 : T::UInt32)
                      : (isSigned ? T::Int64 : T::UInt64);
}

void
MapSamples(const Samples & from, const Samples & to, std::size_t count, const LinearMap & map)
{
  if (from.type == to.type && map.IsIdentity())
  {
    std::memmove(to.data, from.data, count * SizeOf(to.type));
    return;
  }

  // Passing through a batch of doubles needs a loop for each type, not for each pair.
  std::array<double, 1024> batch{};
  for (std::size_t begin = 0; begin < count; begin += batch.size())
  {
    const std::size_t size = std::min(batch.size(), count - begin);
    VisitPixelType(from.type, [&](auto zero) {
      const auto * samples = static_cast<const decltype(zero) *>(from.data) + begin;
      std::transform(samples, samples + size, batch.data(), map);
    });
    VisitPixelType(to.type, [&](auto zero) {
      using T = decltype(zero);
      std::transform(batch.data(), batch.data() + size, static_cast<T *>(to.data) + begin, [](double value) {
        return static_cast<T>(std::is_integral_v<T> ? value + std::copysign(0.5, value) : value);
      });
    });
  }
}

Range
RangeOf(const Samples & samples, std::size_t count)
{
  return VisitPixelType(samples.type, [&](auto zero) {
    const auto * first = static_cast<const decltype(zero) *>(samples.data);
    Range        range{ HUGE_VAL, -HUGE_VAL };
    std::for_each(first, first + count, [&](double value) { // A NaN loses both comparisons.
      range = { std::min(range.least, value), std::max(range.greatest, value) };
    });
    return range;
  });
}

void
UnpackBits(const void * packed, int bits, const Samples & to, std::size_t count)
{
  const std::uint64_t mask = (std::uint64_t{ 1 } << bits) - 1;
  const std::uint64_t sign = IsSigned(to.type) ? mask / 2 + 1 : 0;
  VisitPixelBits(to.type, [&](auto zero) {
    const auto *  next = static_cast<const std::uint8_t *>(packed);
    std::uint64_t window = 0;
    int           held = 0;
    std::generate_n(static_cast<decltype(zero) *>(to.data), count, [&] {
      for (; held < bits; held += 8)
      {
        window = window << 8 | *next++;
      }
      held -= bits;
      return static_cast<decltype(zero)>(((window >> held & mask) ^ sign) - sign);
    });
  });
}

std::string
PackBits(const std::uint8_t * samples, std::size_t count, int bits)
{
  std::string packed((count * bits + 7) / 8, '\0');
  for (std::size_t bit = 0; bit < count * bits; ++bit)
  {
    const int value = samples[bit / bits] >> (bits - 1 - bit % bits) & 1;
    packed[bit / 8] = static_cast<char>(packed[bit / 8] | value << (7 - bit % 8));
  }
  return packed;
}

Block
Permuted(const Block &                    samples,
         PixelType                        type,
         const std::vector<std::size_t> & sizes,
         const std::vector<std::size_t> & order)
{
  std::vector<std::size_t> strides{ 1 };
  for (const std::size_t size : sizes)
  {
    strides.push_back(strides.back() * size);
  }
  std::vector<Walk> walks;
  for (const std::size_t axis : order)
  {
    if (sizes[axis] > 1)
    {
      walks.push_back({ sizes[axis], strides[axis] });
    }
  }
  if (std::is_sorted(walks.begin(), walks.end(), [](const Walk & a, const Walk & b) { return a.stride < b.stride; }))
  {
    return samples;
  }

  Block result = AllocateBytes(strides.back() * SizeOf(type));
  VisitPixelBits(type, [&](auto zero) {
    using T = decltype(zero);
    Gather(
      reinterpret_cast<const T *>(samples.get()), reinterpret_cast<T *>(result.get()), &walks.front(), &walks.back());
  });
  return result;
}

Block
Unpermuted(const Block &                    samples,
           PixelType                        type,
           const std::vector<std::size_t> & sizes,
           const std::vector<std::size_t> & order)
{
  std::vector<std::size_t> permutedSizes;
  std::vector<std::size_t> back(order.size());
  for (const std::size_t axis : order)
  {
    back[axis] = permutedSizes.size();
    permutedSizes.push_back(sizes[axis]);
  }
  return Permuted(samples, type, permutedSizes, back);
}
} // namespace cudafilters::files
