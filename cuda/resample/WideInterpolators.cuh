#ifndef cudafilters_WideInterpolators_cuh
#define cudafilters_WideInterpolators_cuh

#include "cuda/exact/Logarithms.cuh"
#include "cuda/exact/Trigonometry.cuh"
#include "cuda/resample/Interpolators.cuh"
#include "cuda/resample/Resample.h"

/** ITK's interpolators with wide windows. They read `double`, and take a place within the image. */
namespace cudafilters::internal
{
constexpr int WidestSincRadius = 5;

/** The image must be padded by the radius. */
template <int VDimension>
struct WindowedSinc
{
  static constexpr int    MostTaps = 2 * WidestSincRadius;
  static constexpr double Pi = 0x1.921fb54442d18p1;

  Samples<double>      samples;
  SincRule             rule;
  const Trigonometry * waves;

  __device__ double
  WindowAt(double x) const
  {
    const double radius = rule.radius;
    const double angle = x * (Pi / radius);
    switch (rule.window)
    {
      case SincRule::Window::Hamming:
        return 0.54 + 0.46 * waves->Cos(angle);
      case SincRule::Window::Cosine:
        return waves->Cos(angle / 2);
      case SincRule::Window::Welch:
        return 1 - x * (1 / (radius * radius)) * x;
      case SincRule::Window::Lanczos:
        return x == 0 ? 1 : waves->Sin(angle) / angle;
      case SincRule::Window::Blackman:
        break;
    }
    return 0.42 + 0.5 * waves->Cos(angle) + 0.08 * waves->Cos(2 * angle);
  }

  /** Returns the offset of the first tap. */
  __device__ std::uint64_t
  Weigh(int axis, double place, double * weights) const
  {
    const int    base = RoundWithBias(place, -0.5);
    const double share = place - base;
    double       x = share + rule.radius;
#pragma unroll 1
    for (int tap = 0; tap < 2 * rule.radius; ++tap)
    {
      x -= 1;
      weights[tap] =
        share == 0 ? (tap == rule.radius - 1 ? 1 : 0) : WindowAt(x) * (x == 0 ? 1 : waves->Sin(Pi * x) / (Pi * x));
    }
    return samples.Offset(axis, base - rule.radius + 1);
  }

  __device__ double
  operator()(const Point & place) const
  {
    double         weights[3][MostTaps]{ {}, {}, { 1 } };
    const double * corner = samples.data;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      corner += Weigh(axis, place[axis], weights[axis]);
    }
    double alongRow[MostTaps]; // In registers.
#pragma unroll
    for (int x = 0; x < MostTaps; ++x)
    {
      alongRow[x] = weights[0][x];
    }

    const int taps = 2 * rule.radius;
    double    total = 0;
    for (int z = 0; z < (VDimension == 3 ? taps : 1); ++z)
    {
      const double * row = corner + z * samples.planeStride;
      for (int y = 0; y < taps; ++y, row += samples.rowStride)
      {
#pragma unroll
        for (int x = 0; x < MostTaps; ++x)
        {
          if (x < taps)
          {
            total += __ldg(row + x) * alongRow[x] * weights[1][y] * weights[2][z];
          }
        }
      }
    }
    return total;
  }
};

/** VNL's error function, which is exact to 3e-7: the incomplete gamma function, as a series or a continued fraction. */
struct RoughErrorFunction
{
  static constexpr double Tolerance = 3e-7;
  static constexpr int    MostTerms = 100;

  const Libm *       libm;
  const Logarithms * logarithms;
  double             logRootOfPi;

  __device__ static double
  Series(double x)
  {
    double term = 2;
    double sum = term;
    for (int i = 1; i <= MostTerms && (i == 1 || !(term < sum * Tolerance)); ++i)
    {
      term *= x / (0.5 + i);
      sum += term;
    }
    return sum;
  }

  /** By Lentz's method. From 1.5 on, no denominator comes near zero. */
  __device__ static double
  Fraction(double x)
  {
    double b = x + 1 - 0.5;
    double c = 1 / 1e-30;
    double d = 1 / b;
    double fraction = d;
    for (int i = 1; i <= MostTerms && (i == 1 || !(std::fabs(d * c - 1) < Tolerance)); ++i)
    {
      const double a = i * (0.5 - i);
      b += 2;
      d = 1 / (a * d + b);
      c = b + a / c;
      fraction *= d * c;
    }
    return fraction;
  }

  __device__ __noinline__ double
  operator()(double t) const
  {
    const double x = t * t;
    const double scale = x > 0 ? libm->Exp(-x + 0.5 * logarithms->Log(x) - logRootOfPi) : 0;
    const double value = x < 1.5 ? Series(x) * scale : 1 - scale * Fraction(x);
    return t < 0 ? -value : value;
  }
};

constexpr int MostGaussianTaps = 32;

/** The pixels within a Gaussian's cutoff, each weighed by the Gaussian's integral over it. Indices begin at zero. */
template <int VDimension>
struct GaussianWindow
{
  Samples<double>    samples;
  Point              cutoff;
  Point              scale;
  RoughErrorFunction erf;

  /** Picks the label with the greatest weight, and does not average. */
  bool votes;

  struct Taps
  {
    const double * corner;
    Int3           counts{ 1, 1, 1 };
    double         weights[3][MostGaussianTaps];
  };

  __device__ void
  Weigh(int axis, double place, Taps & taps) const
  {
    const int begin = std::max(samples.first[axis], static_cast<int>(std::floor(place + 0.5 - cutoff[axis])));
    const int end = std::min(samples.last[axis] + 1, static_cast<int>(std::ceil(place + 0.5 + cutoff[axis])));
    taps.corner += samples.Offset(axis, begin);
    taps.counts[axis] = end - begin;
    double t = (-0.5 - place + begin) * scale[axis];
    double before = erf(t);
    for (int tap = 0; tap < end - begin; ++tap)
    {
      t += scale[axis];
      const double after = erf(t);
      taps.weights[axis][tap] = after - before;
      before = after;
    }
  }

  /** Calls `visit(pixel, weight)` in memory order. */
  template <typename TVisit>
  __device__ void
  ForEachTap(const Taps & taps, TVisit visit) const
  {
    for (int z = 0; z < taps.counts.z; ++z)
    {
      const double * row = taps.corner + z * samples.planeStride;
      for (int y = 0; y < taps.counts.y; ++y, row += samples.rowStride)
      {
        for (int x = 0; x < taps.counts.x; ++x)
        {
          visit(__ldg(row + x), taps.weights[0][x] * taps.weights[1][y] * taps.weights[2][z]);
        }
      }
    }
  }

  /** ITK's winner is the label whose running sum first reaches the greatest value. Each pass follows one label, and
   * finds the next higher one. */
  __device__ double
  Vote(const Taps & taps) const
  {
    double winner = 0;
    double most = 0;
    int    reachedAt = 0;
    for (double label = -HUGE_VAL; !std::isnan(label);)
    {
      double next = NAN;
      double sum = 0;
      int    position = 0;
      ForEachTap(taps, [&](double pixel, double weight) {
        next = pixel > label ? std::fmin(next, pixel) : next;
        sum += pixel == label ? weight : 0;
        if (pixel == label && (sum > most || (sum == most && position < reachedAt)))
        {
          winner = pixel;
          most = sum;
          reachedAt = position;
        }
        ++position;
      });
      label = next;
    }
    return winner;
  }

  __device__ double
  operator()(const Point & place) const
  {
    Taps taps;
    taps.corner = samples.data;
    taps.weights[2][0] = 1;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      Weigh(axis, place[axis], taps);
    }
    if (votes)
    {
      return Vote(taps);
    }
    double total = 0;
    double weights = 0;
    ForEachTap(taps, [&](double pixel, double weight) {
      total += pixel * weight;
      weights += weight;
    });
    return total / weights;
  }
};
} // namespace cudafilters::internal

#endif
