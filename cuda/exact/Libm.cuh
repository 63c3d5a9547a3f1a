#ifndef cudafilters_Libm_cuh
#define cudafilters_Libm_cuh

#include "cuda/device/Launch.cuh"

#include <cmath>

/** `exp`, `expf` and `pow` with the last bits that glibc gives them since 2.28. It has a variant for processors that
 * fuse multiply-add and one for the others, and ITK's pixels depend on which the host runs. */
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

template <bool VFused>
__host__ __device__ double
MultiplyAdd(double a, double b, double c)
{
  return VFused ? std::fma(a, b, c) : a * b + c;
}

/** Returns `tables` if `agree(x)` holds for many numbers between 0 and 22, and otherwise throws GpuUnavailable. */
template <typename TTables, typename TAgree>
TTables
CheckedAgainstHost(const TTables & tables, const std::string & functions, TAgree agree)
{
  for (int probe = 1; probe <= 5000; ++probe)
  {
    if (!agree(std::fmod(probe * std::sqrt(2.0), 22)))
    {
      throw GpuUnavailable("the GPU repeats the " + functions +
                           " of glibc 2.28 and later, and this C library's differ");
    }
  }
  return tables;
}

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
    return std::isinf(x) ? x
           : isFused     ? Raise<true>(WideLogarithm<true>(x), 0.5)
                         : Raise<false>(WideLogarithm<false>(x), 0.5);
  }

  struct HighPowers
  {
    double third;
    double fourth;
  };

  /** `pow(x, 3)` and `pow(x, 4)`. */
  __host__ __device__ HighPowers
  HighPowersOf(double x) const
  {
    const double square = x * x;
    if (!std::isfinite(x) || (std::fabs(x) < 0x1p13 && x == std::rint(x))) // Then the products are exact.
    {
      return { square * x, square * square };
    }
    return isFused ? RaiseTwice<true>(x) : RaiseTwice<false>(x);
  }

  /** `expf(x)`. */
  __host__ __device__ float
  ExpOfFloat(float x) const
  {
    const double bounded = x < -110 ? -110 : x > 90 ? 90 : x; // Beyond these, `float` has only 0 and infinity.
    return static_cast<float>(isFused ? ExponentialOfFloat<true>(bounded) : ExponentialOfFloat<false>(bounded));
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
  __host__ __device__ double
  ExponentialOfFloat(double x) const
  {
    constexpr auto   mad = MultiplyAdd<VFused>;
    constexpr int    entries = 32;
    constexpr double scale = 0x1.71547652b82fep0 * entries;
    const double     shifted = mad(scale, x, RoundingShift);
    const double     r = mad(scale, x, RoundingShift - shifted);
    const auto       steps = BitCast<std::uint64_t>(shifted);
    const auto       scaleBits =
      BitCast<std::uint64_t>(powers[steps % entries * (Entries / entries)].value) + (steps / entries << 52);
    return mad(mad(0x1.c6af84b912394p-20, r, 0x1.ebfce50fac4f3p-13), r * r, mad(0x1.62e42ff0c52d6p-6, r, 1)) *
           BitCast<double>(scaleBits);
  }

  /** `exp(x + tail)`. */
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
    if (x >= 512)
    {
      const auto lowered = BitCast<double>(scaleBits - (std::uint64_t{ 1009 } << 52));
      return x < 1024 ? 0x1p1009 * mad(lowered, excess, lowered) : std::numeric_limits<double>::infinity();
    }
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

  /** For an exponent of a few bits. */
  template <bool VFused>
  __host__ __device__ double
  Raise(const Sum & wide, double exponent) const
  {
    const double logarithm = wide.high + wide.low;
    const double rest = wide.high - logarithm + wide.low;
    if constexpr (VFused)
    {
      const double product = exponent * logarithm;
      return Exponential<true>(product, std::fma(exponent, rest, std::fma(exponent, logarithm, -product)));
    }
    else
    {
      const auto head = BitCast<double>(BitCast<std::int64_t>(logarithm) & -(1LL << 27));
      return Exponential<false>(exponent * head, exponent * (logarithm - head + rest));
    }
  }

  template <bool VFused>
  __host__ __device__ HighPowers
  RaiseTwice(double x) const
  {
    const Sum logarithm = WideLogarithm<VFused>(std::fabs(x));
    return { std::copysign(Raise<VFused>(logarithm, 3), x), Raise<VFused>(logarithm, 4) };
  }
};
} // namespace cudafilters::internal

#endif
