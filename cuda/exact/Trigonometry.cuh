#ifndef cudafilters_Trigonometry_cuh
#define cudafilters_Trigonometry_cuh

#include "cuda/exact/Libm.cuh"

namespace cudafilters::internal
{
/** `sin` and `cos` with glibc's last bits, as Libm has `exp`. Angles must lie within a million turns. */
struct Trigonometry
{
  static constexpr int NodesPerRadian = 128;

  /** The two functions at a multiple of that step, each as a sum of two parts. */
  struct alignas(16) Node
  {
    double sine;
    double sineRest;
    double cosine;
    double cosineRest;
  };

  Node nodes[110];
  bool isFused;

  /** Throws GpuUnavailable if the host's C library has other bits. */
  static const Trigonometry &
  OfHost();

  __host__ __device__ double
  Sin(double angle) const
  {
    return Wave(angle, false);
  }

  __host__ __device__ double
  Cos(double angle) const
  {
    return Wave(angle, true);
  }

private:
  /** An angle of at most 0.86, as a sum of two parts, and which function to take of it. */
  struct Reduced
  {
    double high;
    double low;
    bool   isCosine;
    bool   isNegated;
  };

  __host__ __device__ __noinline__ double
  Wave(double angle, bool isCosine) const
  {
    return isFused ? Evaluate<true>(Reduce<true>(angle, isCosine)) : Evaluate<false>(Reduce<false>(angle, isCosine));
  }

  template <bool VFused>
  __host__ __device__ static Reduced
  Reduce(double angle, bool isCosine)
  {
    constexpr auto mad = MultiplyAdd<VFused>;
    const double   size = std::fabs(angle);
    if (size < 0x1.b6p-1)
    {
      return { angle, 0, isCosine, false };
    }
    if (size < 0x1.368fdp1)
    {
      constexpr double restOfQuarter = 0x1.1a62633145c07p-54;
      const double     complement = 0x1.921fb54442d18p0 - size;
      const double     rounded = complement + restOfQuarter;
      return isCosine ? Reduced{ rounded, complement - rounded + restOfQuarter, false, false }
                      : Reduced{ complement, restOfQuarter, true, angle < 0 };
    }

    // A quarter turn is the sum of four parts.
    constexpr double third = -0x1.cb3b398p-55;
    constexpr double fourth = -0x1.d747f23e32ed7p-83;
    const double     shifted = mad(angle, 0x1.45f306dc9c883p-1, RoundingShift);
    const double     back = RoundingShift - shifted;
    const double     coarse = mad(back, -0x1.dde973cp-27, mad(back, 0x1.921fb58p0, angle));
    const double     finer = mad(back, third, coarse);
    const double     high = mad(back, fourth, finer);
    const auto       quarters = BitCast<std::uint64_t>(shifted) + (isCosine ? 1 : 0);
    return {
      high, mad(back, third, coarse - finer) + mad(back, fourth, finer - high), (quarters & 1) != 0, (quarters & 2) != 0
    };
  }

  template <bool VFused>
  __host__ __device__ static double
  SineOfSmall(double high, double low)
  {
    constexpr auto mad = MultiplyAdd<VFused>;
    const double   square = high * high;
    double         series = mad(-0x1.addffc2fcdf59p-26, square, 0x1.71de27b9a7ed9p-19);
    series = mad(
      mad(mad(series, square, -0x1.a01a019db08b8p-13), square, 0x1.1111111110ecep-7), square, -0x1.5555555555555p-3);
    return high + mad(mad(series, high, -0.5 * low), square, low);
  }

  /** By the theorem of addition, from the nearest node. */
  template <bool VFused>
  __host__ __device__ double
  Evaluate(const Reduced & angle) const
  {
    constexpr auto   mad = MultiplyAdd<VFused>;
    constexpr double shift = RoundingShift / NodesPerRadian;
    const double     size = std::fabs(angle.high);
    const double     sign = angle.isNegated ? -1 : 1;
    if (!angle.isCosine && size < 0.126)
    {
      return sign * SineOfSmall<VFused>(angle.high, angle.low);
    }

    const double shifted = shift + size;
    const Node   node = nodes[static_cast<std::uint32_t>(BitCast<std::uint64_t>(shifted))];
    const double low = angle.high < 0 ? -angle.low : angle.low;
    const double step = size - (shifted - shift) + (angle.isCosine ? low : 0);
    const double square = step * step;
    const double odd = mad(square, 8.33333214285722277379541354343671e-3, -1.66666666666664880952546298448555e-1);
    const double even =
      square *
      mad(square, mad(square, 1.38888874007937613028114285595617e-3, -4.16666666666664434524222570944589e-2), 0.5);
    if (angle.isCosine)
    {
      const double sine = mad(step * square, odd, step);
      return sign *
             (node.cosine + mad(-node.sine, sine, mad(-node.cosine, even, mad(-sine, node.sineRest, node.cosineRest))));
    }
    const double sine = step + mad(step * square, odd, low);
    const double versine = mad(step, low, even);
    const double change = mad(node.cosine, sine, mad(-node.sine, versine, mad(sine, node.cosineRest, node.sineRest)));
    return sign * std::copysign(node.sine + change, angle.high);
  }
};
} // namespace cudafilters::internal

#endif
