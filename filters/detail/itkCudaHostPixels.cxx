#include "detail/itkCudaHostPixels.h"

#include "itkMultiThreaderBase.h"

#include <mutex>

namespace cudafilters::internal
{
namespace
{
/** Calls `visit(first, count)` for stretches of samples that together make up the image, from several threads. */
template <typename T, typename TVisit>
void
ForEachStretch(const View & image, TVisit visit)
{
  constexpr std::int64_t longest = 1 << 18;
  const Extent           size = image.region.Size();
  const std::int64_t     width = size.x * image.format.channels;
  const bool             isDense = image.stride.y == width && image.stride.z == width * size.y;
  const std::int64_t     rowLength = isDense ? width * size.y * size.z : width;
  const std::int64_t     perRow = DivideUp(rowLength, longest);
  const std::int64_t     count =
    image.data == nullptr || image.region.IsEmpty() ? 0 : perRow * (isDense ? 1 : size.y * size.z);
  const auto visitOne = [&](std::int64_t number) {
    const std::int64_t row = number / perRow;
    const std::int64_t begin = number % perRow * longest;
    const std::byte *  first = image.AddressOf(image.region.begin + Index{ 0, row % size.y, row / size.y });
    visit(reinterpret_cast<const T *>(first) + begin, std::min(longest, rowLength - begin));
  };
  if (count > 1)
  {
    itk::MultiThreaderBase::New()->ParallelizeArray(0, count, visitOne, nullptr);
  }
  else if (count == 1)
  {
    visitOne(0);
  }
}

/** Tests the bit patterns, since compilers can vectorize that. */
template <typename T>
SpecialValues
FindSpecialValuesOf(const View & image)
{
  using Bits = BitsOf<T>;
  constexpr Bits sign = Bits{ 1 } << (8 * sizeof(T) - 1);
  const auto     infinity = static_cast<Bits>(PixelValue::Of(std::numeric_limits<T>::infinity()).bits);

  std::atomic<Bits> found{ 0 };
  ForEachStretch<T>(image, [&](const T * values, std::int64_t count) {
    Bits flags = 0;
    for (std::int64_t i = 0; i < count; ++i)
    {
      Bits bits = 0;
      std::memcpy(&bits, values + i, sizeof(bits));
      flags |= ((bits & ~sign) > infinity ? 1 : 0) | ((bits & ~sign) == infinity ? 2 : 0) | (bits == 0 ? 4 : 0) |
               (bits == sign ? 8 : 0);
    }
    found |= flags;
  });
  return { (found & 1) != 0, (found & 2) != 0, (found & 12) == 12, (found & 8) != 0 };
}
} // namespace

SpecialValues
FindSpecialValues(const View & image)
{
  if (image.data == nullptr && IsFloatingPoint(image.format.type))
  {
    return { true, true, true, true };
  }
  return image.format.type == PixelType::Float32   ? FindSpecialValuesOf<float>(image)
         : image.format.type == PixelType::Float64 ? FindSpecialValuesOf<double>(image)
                                                   : SpecialValues{};
}

std::pair<long double, long double>
FindRange(const View & image)
{
  return VisitPixelType(image.format.type, [&](auto zero) {
    using T = decltype(zero);
    using Limits = std::numeric_limits<T>;
    std::pair<long double, long double> range{ Limits::max(), Limits::lowest() };
    if (image.data == nullptr)
    {
      return std::pair(range.second, range.first);
    }
    std::mutex mutex;
    ForEachStretch<T>(image, [&](const T * values, std::int64_t count) {
      T lowest = Limits::max();
      T highest = Limits::lowest();
      for (std::int64_t i = 0; i < count; ++i)
      {
        const bool counts = Limits::is_integer || std::isfinite(values[i]);
        lowest = counts && values[i] < lowest ? values[i] : lowest;
        highest = counts && values[i] > highest ? values[i] : highest;
      }
      const std::lock_guard lock(mutex);
      range = { std::min<long double>(range.first, lowest), std::max<long double>(range.second, highest) };
    });
    return range;
  });
}

double
FindQuantum(const View & image)
{
  if (!IsFloatingPoint(image.format.type))
  {
    return 1;
  }
  double     quantum = std::numeric_limits<double>::max();
  std::mutex mutex;
  VisitPixelType(image.format.type, [&](auto zero) {
    ForEachStretch<decltype(zero)>(image, [&](const auto * values, std::int64_t count) {
      double smallest = std::numeric_limits<double>::max();
      for (std::int64_t i = 0; i < count; ++i)
      {
        // Clearing the last set bit of the fraction takes away just that bit's worth.
        constexpr std::uint64_t fraction = (std::uint64_t{ 1 } << 52) - 1;
        const double            magnitude = std::fabs(static_cast<double>(values[i]));
        const std::uint64_t     bits = PixelValue::Of(magnitude).bits;
        const double lastBit = magnitude - ((bits & fraction) == 0 ? 0 : PixelValue{ bits & (bits - 1) }.As<double>());
        smallest = lastBit > 0 && lastBit < smallest ? lastBit : smallest;
      }
      const std::lock_guard lock(mutex);
      quantum = std::min(quantum, smallest);
    });
  });
  return quantum;
}

bool
AreSumsExact(const View & image)
{
  // A table of sums adds and subtracts up to eight of its entries.
  const long double most = 0x1p50L / static_cast<long double>(Volume(image.region.Size()));
  if (!IsFloatingPoint(image.format.type) && LargestLabel(image.format.type) < most)
  {
    return true;
  }
  const SpecialValues special = FindSpecialValues(image);
  const auto [lowest, highest] = FindRange(image);
  return !special.hasNan && !special.hasInfinity && std::max(-lowest, highest) <= most * FindQuantum(image);
}

std::string_view
FindUnorderedValues(const View & image)
{
  const SpecialValues special = FindSpecialValues(image);
  return special.hasNan                ? "the image has a NaN"
         : special.hasZerosOfBothSigns ? "the image has zeros of both signs"
                                       : "";
}
} // namespace cudafilters::internal
