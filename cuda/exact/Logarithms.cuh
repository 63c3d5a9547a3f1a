#ifndef cudafilters_Logarithms_cuh
#define cudafilters_Logarithms_cuh

#include "cuda/exact/Libm.cuh"

namespace cudafilters::internal
{
/** `log` and `logf` with glibc's last bits, as Libm has `exp`. Arguments must be positive and finite. */
struct Logarithms
{
  static constexpr int IndexBits = 7;
  static constexpr int FloatIndexBits = 4;

  /** A number near the middle of an interval, as a sum of two parts; its inverse; and its logarithm. */
  struct alignas(16) Node
  {
    double high;
    double low;
    double inverse;
    double logarithm;
  };

  Node nodes[1 << IndexBits];
  Node floatNodes[1 << FloatIndexBits];
  bool isFused;

  /** Throws GpuUnavailable if the host's C library has other bits. */
  static const Logarithms &
  OfHost();

  __host__ __device__ double
  Log(double x) const
  {
    if (x >= 0x1.ep-1 && x < 0x1.109p0)
    {
      return isFused ? NearOne<true>(x - 1) : NearOne<false>(x - 1);
    }
    return isFused ? FromNode<true>(x) : FromNode<false>(x);
  }

  __host__ __device__ float
  LogOfFloat(float x) const
  {
    return static_cast<float>(isFused ? FromFloatNode<true>(x) : FromFloatNode<false>(x));
  }

private:
  /** The number is `fraction * 2^exponent`, and the fraction lies in the interval of this index. */
  struct Parts
  {
    double fraction;
    double exponent;
    int    index;
  };

  /** The intervals begin at the number whose bits are `least`, and end at twice that. */
  __host__ __device__ static Parts
  Split(double x, std::int64_t least, int indexBits)
  {
    constexpr std::int64_t oneExponent = std::int64_t{ 1 } << 52;
    const std::int64_t     bits =
      x < 0x1p-1022 ? BitCast<std::int64_t>(x * 0x1p52) - 52 * oneExponent : BitCast<std::int64_t>(x);
    const std::int64_t offset = bits - least;
    return { BitCast<double>(bits - (offset & -oneExponent)),
             static_cast<double>(offset >> 52),
             static_cast<int>(offset >> (52 - indexBits) & ((1 << indexBits) - 1)) };
  }

  template <bool VFused>
  __host__ __device__ static double
  NearOne(double r)
  {
    constexpr auto mad = MultiplyAdd<VFused>;
    const double   square = r * r;
    const double   cube = r * square;
    const auto     quadratic = [&](double a, double b, double c) { return mad(square, c, mad(r, b, a)); };
    double         series =
      mad(cube, -0x1.5521375d145cdp-4, quadratic(0x1.c7184282ad6cap-4, -0x1.999eb43b068ffp-4, 0x1.78182f7afd085p-4));
    series = mad(cube, series, quadratic(-0x1.55555556745a7p-3, 0x1.24924a344de3p-3, -0x1.fffffa4423d65p-4));
    series = mad(cube, series, quadratic(0x1.5555555555577p-2, -0x1.ffffffffffdcbp-3, 0x1.999999995dd0cp-3));

    const double head = r + r * 0x1p27 - r * 0x1p27;
    const double half = -0.5 * head * head;
    const double high = r + half;
    return mad(cube, series, mad(-0.5 * (r - head), head + r, r - high + half)) + high;
  }

  template <bool VFused>
  __host__ __device__ double
  FromNode(double x) const
  {
    constexpr auto mad = MultiplyAdd<VFused>;
    const auto [fraction, exponent, index] = Split(x, 0x3fe60000'00000000, IndexBits);
    const Node   node = nodes[index];
    const double r = VFused ? std::fma(fraction, node.inverse, -1.0) : (fraction - node.high - node.low) * node.inverse;
    const double square = r * r;
    const double constant = mad(exponent, 0x1.62e42fefa38p-1, node.logarithm);
    const double high = constant + r;
    const double low = mad(square, -0x1.0000000000001p-1, mad(exponent, 0x1.ef35793c7673p-45, constant - high + r));
    const double series = mad(
      square, mad(r, -0x1.55575e506c89fp-3, 0x1.999b324f10111p-3), mad(r, -0x1.fffffffeb459p-3, 0x1.555555551305bp-2));
    return mad(r * square, series, low) + high;
  }

  template <bool VFused>
  __host__ __device__ double
  FromFloatNode(double x) const
  {
    constexpr auto mad = MultiplyAdd<VFused>;
    const auto [fraction, exponent, index] = Split(x, 0x3fe66000'00000000, FloatIndexBits);
    const double r = mad(fraction, floatNodes[index].inverse, -1);
    const double square = r * r;
    const double series = mad(-0x1.00ea348b88334p-2, square, mad(0x1.5575b0be00b6ap-2, r, -0x1.ffffef20a4123p-2));
    return mad(series, square, mad(exponent, 0x1.62e42fefa39efp-1, floatNodes[index].logarithm) + r);
  }
};
} // namespace cudafilters::internal

#endif
