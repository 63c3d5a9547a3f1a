#ifndef cudafilters_Series_h
#define cudafilters_Series_h

#include "cuda/exact/Fixed.h"

/** Elementary functions with far more bits than `double` has, for tables. */
namespace cudafilters::internal
{
/** Enough to pass the last bit of a Fixed. */
constexpr int SeriesTerms = 48;

/** Of a number between a half and two. */
inline Fixed
LogarithmOf(double x)
{
  // Newton's method divides, and doubles the number of right bits in each round.
  const Fixed sum = Fixed(x) + Fixed(1);
  Fixed       inverse(1 / (x + 1));
  for (int round = 0; round < 2; ++round)
  {
    inverse = inverse * (Fixed(2) + -(sum * inverse));
  }
  const Fixed ratio = Fixed(std::fabs(x - 1)) * inverse;
  const Fixed square = ratio * ratio;
  Fixed       power = ratio + ratio;
  Fixed       series;
  for (int term = 0; term < SeriesTerms; ++term, power = power * square)
  {
    series = series + power / (2 * term + 1);
  }
  return x < 1 ? -series : series;
}

/** The terms of the series of `exp(x)`, summed by their power modulo four. `x` lies between zero and one. */
inline std::array<Fixed, 4>
PowerSeriesOf(const Fixed & x)
{
  std::array<Fixed, 4> sums;
  Fixed                power(1);
  for (int term = 0; term < SeriesTerms; ++term)
  {
    sums[term % 4] = sums[term % 4] + power;
    power = power * x / (term + 1);
  }
  return sums;
}

inline Fixed
ExponentialOf(const Fixed & x)
{
  const std::array<Fixed, 4> sums = PowerSeriesOf(x);
  return sums[0] + sums[1] + sums[2] + sums[3];
}

inline double
Remainder(const Fixed & exact, double part)
{
  return (exact + Fixed(-part)).ToDouble();
}

inline double
Nearest(const Fixed & exact)
{
  return exact.ToDouble() + Remainder(exact, exact.ToDouble());
}
} // namespace cudafilters::internal

#endif
