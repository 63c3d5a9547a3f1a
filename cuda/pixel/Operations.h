#ifndef cudafilters_Operations_h
#define cudafilters_Operations_h

#include "cuda/core/PixelType.h"

#include <algorithm>
#include <cmath>
#include <limits>

/** What pointwise steps do to one pixel, for host and device code alike. */
namespace cudafilters::internal
{
/** Truncates as x86-64 does: a value out of range, or NaN, gives the lowest integer. */
template <typename TInteger, typename TReal>
constexpr TInteger
Truncate(TReal value)
{
  constexpr TInteger lowest = std::numeric_limits<TInteger>::lowest();
  return std::fabs(value) < -static_cast<TReal>(lowest) ? static_cast<TInteger>(value) : lowest;
}

/** `static_cast` as ITK's builds compile it: out-of-range values wrap, where CUDA's would saturate. */
template <typename TTo, typename TFrom>
constexpr TTo
CastPixel(TFrom value)
{
  if constexpr (std::is_floating_point_v<TTo> || std::is_integral_v<TFrom>)
  {
    return static_cast<TTo>(value);
  }
  else if constexpr (std::is_same_v<TTo, std::uint64_t>)
  {
    constexpr TTo half = TTo{ 1 } << 63;
    const bool    high = value >= static_cast<TFrom>(half);
    return static_cast<TTo>(Truncate<std::int64_t>(high ? value - static_cast<TFrom>(half) : value)) ^
           (high ? half : 0);
  }
  else
  {
    using Register =
      std::conditional_t<sizeof(TTo) < 4 || std::is_same_v<TTo, std::int32_t>, std::int32_t, std::int64_t>;
    return static_cast<TTo>(Truncate<Register>(value));
  }
}

/** ITK's clamp, which compares in `double`. */
template <typename TTo, typename TFrom>
constexpr TTo
ClampPixel(TFrom value, TTo lower, TTo upper)
{
  const auto real = static_cast<double>(value);
  return real < static_cast<double>(lower) ? lower : real > static_cast<double>(upper) ? upper : CastPixel<TTo>(value);
}

/** The nearest value of another type, towards zero. Unlike ITK's clamp it is exact at the ends of 64 bits, and keeps
 * an infinity that the type has. A NaN becomes the integer zero. */
template <typename TTo, typename TFrom>
constexpr TTo
SaturatePixel(TFrom value)
{
  using Limits = std::numeric_limits<TTo>;
  if constexpr (std::is_floating_point_v<TFrom>)
  {
    if (!std::isfinite(value) && (Limits::has_infinity || std::isnan(value)))
    {
      return Limits::has_infinity ? static_cast<TTo>(value) : 0;
    }
    const double real = value;
    return real <= static_cast<double>(Limits::lowest()) ? Limits::lowest()
           : real >= static_cast<double>(Limits::max())  ? Limits::max()
                                                         : static_cast<TTo>(value);
  }
  else if constexpr (Limits::is_integer)
  {
    if (const auto wide = static_cast<std::int64_t>(value); std::is_signed_v<TFrom> && wide < 0)
    {
      return static_cast<TTo>(std::max<std::int64_t>(wide, Limits::lowest()));
    }
    return static_cast<TTo>(std::min<std::uint64_t>(value, Limits::max()));
  }
  else
  {
    return static_cast<TTo>(value);
  }
}

/** On two pixels of one type, as NumPy computes them: integers wrap. */
enum class Operation : std::uint8_t
{
  Add,
  Subtract,
  Multiply,
  Absolute, ///< Of the first operand.
  Divide,   ///< For real numbers only.
  And,      ///< Bitwise, for integers only, as are the next two.
  Or,
  Xor,
  RoundToHalf, ///< Rounds the first operand, a real number, and keeps its type. So does the next.
  RoundToBfloat,
  Less,
  LessOrEqual,
  Equal,
  NotEqual,
  IsFinite ///< Tests the first operand, a real number.
};

/** Comparisons give `uint8` 0 and 1. */
constexpr PixelType
ResultTypeOf(Operation operation, PixelType operands)
{
  return operation >= Operation::Less ? PixelType::UInt8 : operands;
}

/** The nearest number of a format with this many significant bits, whose largest exponent is `largest`. */
template <typename T>
constexpr T
RoundToFormat(T value, int bits, int largest)
{
  if (value == 0 || !std::isfinite(value))
  {
    return value;
  }
  const int lastBit = std::max(std::ilogb(value), 1 - largest) - (bits - 1);
  const T   rounded = std::ldexp(std::rint(std::ldexp(value, -lastBit)), lastBit);
  return std::ilogb(rounded) > largest ? rounded * std::numeric_limits<T>::infinity() : rounded;
}

template <typename T>
constexpr T
Calculate(Operation operation, T a, T b)
{
  using Wrapping = std::conditional_t<std::is_integral_v<T>, BitsOf<decltype(a + b)>, T>;
  const auto left = static_cast<Wrapping>(a);
  const auto right = static_cast<Wrapping>(b);
  switch (operation)
  {
    case Operation::Add:
      return static_cast<T>(left + right);
    case Operation::Subtract:
      return static_cast<T>(left - right);
    case Operation::Multiply:
      return static_cast<T>(left * right);
    case Operation::Absolute:
      return a > 0 ? a : static_cast<T>(0 - left);
    case Operation::Less:
      return a < b;
    case Operation::LessOrEqual:
      return a <= b;
    case Operation::Equal:
      return a == b;
    case Operation::NotEqual:
      return a != b;
    default:
      break;
  }
  if constexpr (std::is_integral_v<T>)
  {
    return static_cast<T>(operation == Operation::And ? a & b : operation == Operation::Or ? a | b : a ^ b);
  }
  else
  {
    if (operation == Operation::IsFinite)
    {
      return std::isfinite(a);
    }
    const bool isHalf = operation == Operation::RoundToHalf;
    return operation == Operation::Divide ? a / b : RoundToFormat(a, isHalf ? 11 : 8, isHalf ? 15 : 127);
  }
}
} // namespace cudafilters::internal

#endif
