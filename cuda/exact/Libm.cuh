#ifndef cudafilters_Libm_cuh
#define cudafilters_Libm_cuh

#include "cuda/device/Launch.cuh"

#include <cmath>

/** `exp` and `pow` with the last bits that glibc gives them since 2.28. It has a variant for processors that fuse
 * multiply-add and one for the others, and ITK's pixels depend on which the host runs. */
namespace cudafilters::internal
{
template <typename TTo, typename TFrom>
__host__ __device__ TTo
BitCast(TFrom from)
{
  static_assert(sizeof(TTo) == sizeof(TFrom));
  TTo to;
  std::memcpy(&to, &from, sizeof(to));
  return to;
}

/** Adding this rounds a small number to an integer, which then stands in the low bits. */
constexpr double RoundingShift = 0x1.8p52;

/** Goes to the device as a launcher's table. */
struct Libm
{
  static constexpr int IndexBits = 7;
  static constexpr int Entries = 1 << IndexBits;

  /** The bits of the least number that the table of logarithms covers. The table ends at twice that number. */
  static constexpr std::int64_t LeastReduced = 0x3fe69555'00000000;

  /** 2^(j / Entries) is `value * (1 + error)`. */
  struct alignas(16) Power
  {
    double value;
    double error;
  };

  /** For a number near the middle of an interval, whose inverse has few bits. Its logarithm is `high + low`. */
  struct Logarithm
  {
    double inverse;
    double high;
    double low;
  };

  Power     powers[Entries];
  Logarithm logarithms[Entries];
  bool      isFused;

  /** The tables for the variant that the host runs. Throws GpuUnavailable if its C library matches neither. */
  static const Libm &
  OfHost();

  static Libm
  Make(bool isFused);

  std::vector<std::byte>
  ToTable() const
  {
    return internal::ToTable(std::vector{ *this });
  }

  /** `exp(x)`, where `x` must not be positive. */
  __host__ __device__ double
  Exp(double x) const
  {
    return isFused ? Exponential<true>(x, 0) : Exponential<false>(x, 0);
  }

  /** `pow(x, 0.5)` for a positive number, which is not always its `sqrt`. */
  __host__ __device__ double
  PowOfHalf(double x) const
  {
    return std::isinf(x) ? x : isFused ? HalfPower<true>(x) : HalfPower<false>(x);
  }

  /** The logarithm that `pow` works with, rounded. It has the same bits on every processor, and those of glibc's `log`
   * wherever that is not misrounded. */
  __host__ __device__ double
  Log(double x) const
  {
    if (!(x > 0) || std::isinf(x))
    {
      return x > 0 ? x : x == 0 ? -std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    }
    const auto [high, low] = WideLogarithm<false>(x);
    return high + low;
  }

private:
  struct Sum
  {
    double high;
    double low;
  };

  template <bool VFused>
  __host__ __device__ static double
  MultiplyAdd(double a, double b, double c)
  {
    return VFused ? std::fma(a, b, c) : a * b + c;
  }

  /** `exp(x + tail)`, for an `x` below 512. */
  template <bool VFused>
  __host__ __device__ double
  Exponential(double x, double tail) const
  {
    constexpr auto mad = MultiplyAdd<VFused>;
    const double   shifted = mad(x, 0x1.71547652b82fep7, RoundingShift);
    const double   k = shifted - RoundingShift;
    const double   r = mad(k, -0x1.cf79abc9e3b3ap-47, mad(k, -0x1.62e42fefap-8, x)) + tail;
    const auto     steps = BitCast<std::uint64_t>(shifted);
    const Power    power = powers[steps % Entries];

    const double square = r * r;
    const double lowOrders = mad(square, mad(r, 0x1.555555555543cp-3, 0x1.ffffffffffdbdp-2), power.error + r);
    const double excess = mad(square * square, mad(r, 0x1.1111167a4d017p-7, 0x1.55555cf172b91p-5), lowOrders);
    const auto   scaleBits = BitCast<std::uint64_t>(power.value) + (steps >> IndexBits << 52);
    if (x > -512)
    {
      return mad(BitCast<double>(scaleBits), excess, BitCast<double>(scaleBits));
    }
    return x > -1024 ? NearUnderflow(scaleBits, excess) : std::isnan(x) ? x : 0;
  }

  /** Scales by 2^1022 first, so that adding 1 rounds at the same bit as a subnormal result must. */
  __host__ __device__ static double
  NearUnderflow(std::uint64_t scaleBits, double excess)
  {
    const auto   scale = BitCast<double>(scaleBits + (std::uint64_t{ 1022 } << 52));
    const double raised = scale + scale * excess;
    const double lost = scale - raised + scale * excess;
    const double withOne = 1 + raised;
    return 0x1p-1022 * (raised < 1 ? withOne + (1 - withOne + raised + lost) - 1 : raised);
  }

  template <bool VFused>
  __host__ __device__ Sum
  WideLogarithm(double x) const
  {
    constexpr auto mad = MultiplyAdd<VFused>;

    // x is z * 2^exponent, and z is (1 + r) over an entry's inverse.
    constexpr std::int64_t oneExponent = std::int64_t{ 1 } << 52;
    const std::int64_t     bits =
      x < 0x1p-1022 ? BitCast<std::int64_t>(x * 0x1p52) - 52 * oneExponent : BitCast<std::int64_t>(x);
    const std::int64_t offset = bits - LeastReduced;
    const std::int64_t zBits = bits - (offset & -oneExponent);
    const auto         z = BitCast<double>(zBits);
    const auto         exponent = static_cast<double>(offset >> 52);
    const Logarithm    entry = logarithms[offset >> (52 - IndexBits) & (Entries - 1)];

    // Where there is no fused operation to give a product's error, its factors are split.
    const auto   zHigh = BitCast<double>((zBits + (1LL << 31)) & -(1LL << 32));
    const double rHigh = VFused ? std::fma(z, entry.inverse, -1.0) : zHigh * entry.inverse - 1;
    const double rLow = (z - zHigh) * entry.inverse;
    const double r = VFused ? rHigh : rHigh + rLow;

    const double constant = mad(exponent, 0x1.62e42fefa38p-1, entry.high);
    const double linear = constant + r;
    const double quadratic = rHigh * (-0.5 * rHigh);
    const double high = linear + quadratic;
    const double quadraticError = VFused ? std::fma(-0.5 * r, r, -quadratic) : rLow * (-0.5 * r + -0.5 * rHigh);
    const double errors = mad(exponent, 0x1.ef35793c7673p-45, entry.low) + (constant - linear + r) + quadraticError +
                          (linear - high + quadratic);

    const double q = r * (-0.5 * r);
    double       series = mad(r, 0x1.0002b8b263fc3p0, -0x1.2495b9b4845e9p0);
    series = mad(q, series, mad(r, -0x1.555555529a47ap-1, 0x1.999999959554ep-1));
    series = mad(q, series, mad(r, 0x1.0000000000006p-1, -0x1.555555555556p-1));
    return { high, mad(r * q, series, errors) };
  }

  template <bool VFused>
  __host__ __device__ double
  HalfPower(double x) const
  {
    const auto [high, low] = WideLogarithm<VFused>(x);
    const double logarithm = high + low;
    const double head = VFused ? logarithm : BitCast<double>(BitCast<std::int64_t>(logarithm) & -(1LL << 27));
    return Exponential<VFused>(0.5 * head, 0.5 * (logarithm - head + (high - logarithm + low)));
  }
};
} // namespace cudafilters::internal

#endif
