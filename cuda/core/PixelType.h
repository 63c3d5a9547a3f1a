#ifndef cudafilters_PixelType_h
#define cudafilters_PixelType_h

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace cudafilters::internal
{
enum class PixelType : std::uint8_t
{
  UInt8,
  Int8,
  UInt16,
  Int16,
  UInt32,
  Int32,
  UInt64,
  Int64,
  Float32,
  Float64
};

template <typename T>
constexpr bool IsPixelType =
  std::is_same_v<T, float> || std::is_same_v<T, double> || (std::is_integral_v<T> && !std::is_same_v<T, bool>);

template <typename T>
constexpr PixelType
PixelTypeOf()
{
  static_assert(IsPixelType<T>);
  if constexpr (std::is_floating_point_v<T>)
  {
    return sizeof(T) == 4 ? PixelType::Float32 : PixelType::Float64;
  }
  else
  {
    constexpr int doublings = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
    return static_cast<PixelType>(2 * doublings + (std::is_signed_v<T> ? 1 : 0));
  }
}

/** Calls `visit` with a zero of the C++ type: the one type dispatch, for host and device code. */
template <typename TVisit>
constexpr auto
VisitPixelType(PixelType type, TVisit visit)
{
  switch (type)
  {
    case PixelType::UInt8:
      return visit(std::uint8_t{});
    case PixelType::Int8:
      return visit(std::int8_t{});
    case PixelType::UInt16:
      return visit(std::uint16_t{});
    case PixelType::Int16:
      return visit(std::int16_t{});
    case PixelType::UInt32:
      return visit(std::uint32_t{});
    case PixelType::Int32:
      return visit(std::int32_t{});
    case PixelType::UInt64:
      return visit(std::uint64_t{});
    case PixelType::Int64:
      return visit(std::int64_t{});
    case PixelType::Float32:
      return visit(float{});
    case PixelType::Float64:
      break;
  }
  return visit(double{});
}

/** The unsigned integer of a type's size. */
template <typename T>
using BitsOf = std::conditional_t<sizeof(T) <= 2,
                                  std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

/** For kernels that depend only on the width of a pixel. */
template <typename TVisit>
constexpr auto
VisitPixelBits(PixelType type, TVisit visit)
{
  return VisitPixelType(type, [&](auto zero) { return visit(BitsOf<decltype(zero)>{}); });
}

constexpr std::size_t
SizeOf(PixelType type)
{
  return VisitPixelType(type, [](auto zero) { return sizeof(zero); });
}

constexpr bool
IsFloatingPoint(PixelType type)
{
  return type == PixelType::Float32 || type == PixelType::Float64;
}

constexpr bool
IsSigned(PixelType type)
{
  return VisitPixelType(type, [](auto zero) { return std::is_signed_v<decltype(zero)>; });
}

/** The type represents every whole number from zero up to this one exactly. */
constexpr std::uint64_t
LargestLabel(PixelType type)
{
  return VisitPixelType(
    type, [](auto zero) { return ~std::uint64_t{} >> (64 - std::numeric_limits<decltype(zero)>::digits); });
}

/** One pixel, as its bits. The image that it belongs to gives the type, so no value passes through `double`. */
struct PixelValue
{
  std::uint64_t bits = 0;

  template <typename T>
  static PixelValue
  Of(T value)
  {
    BitsOf<T> bits;
    std::memcpy(&bits, &value, sizeof(T));
    return { bits };
  }

  template <typename T>
  T
  As() const
  {
    const auto narrow = static_cast<BitsOf<T>>(bits);
    T          value;
    std::memcpy(&value, &narrow, sizeof(T));
    return value;
  }
};

/** What one pixel of an image holds. */
struct Format
{
  PixelType type = PixelType::UInt8;
  int       channels = 1;

  constexpr std::size_t
  Bytes() const
  {
    return SizeOf(type) * channels;
  }
};
} // namespace cudafilters::internal

#endif
