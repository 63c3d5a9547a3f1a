#include "cuda/exact/Libm.cuh"

#include "cuda/exact/Fixed.h"

#include <random>

namespace cudafilters::internal
{
namespace
{
/** Enough for the series below to pass the last bit of a Fixed. */
constexpr int SeriesTerms = 48;

/** The natural logarithm of a ratio between a half and two. */
Fixed
LogarithmOf(int numerator, int denominator)
{
  const Fixed ratio = Fixed(std::abs(numerator - denominator)) / (numerator + denominator);
  const Fixed square = ratio * ratio;
  Fixed       power = ratio + ratio;
  Fixed       sum;
  for (int term = 0; term < SeriesTerms; ++term, power = power * square)
  {
    sum = sum + power / (2 * term + 1);
  }
  return numerator < denominator ? -sum : sum;
}

Fixed
ExponentialOf(const Fixed & x)
{
  Fixed power(1);
  Fixed sum;
  for (int term = 1; term <= SeriesTerms; ++term)
  {
    sum = sum + power;
    power = power * x / term;
  }
  return sum;
}

double
Remainder(const Fixed & exact, double part)
{
  return (exact + Fixed(-part)).ToDouble();
}

double
Nearest(const Fixed & exact)
{
  return exact.ToDouble() + Remainder(exact, exact.ToDouble());
}

Libm::Power
PowerEntry(const Fixed & exact)
{
  const double value = Nearest(exact);
  const Fixed  difference = exact + Fixed(-value);
  const double high = difference.ToDouble();
  const double quotient = high / value;
  return { value, quotient + (std::fma(-quotient, value, high) + Remainder(difference, high)) / value };
}

Libm::Logarithm
LogarithmEntry(int index)
{
  const auto edge = [](std::int64_t i) { return BitCast<double>(Libm::LeastReduced + (i << (52 - Libm::IndexBits))); };

  const double middle = (edge(index) + edge(index + 1)) / 2;
  const int    unit = middle < 1 ? Libm::Entries : 2 * Libm::Entries;
  const auto   inverse = static_cast<int>(std::lround(unit / middle));
  const Fixed  exact = LogarithmOf(unit, inverse);
  const double high = std::rint(exact.ToDouble() * 0x1p43) / 0x1p43;
  return { static_cast<double>(inverse) / unit, high, Nearest(exact + Fixed(-high)) };
}

/** Whether this variant gives the same bits as the host's C library. The two differ on about one argument in 1400. */
bool
IsTheHosts(const Libm & libm)
{
  volatile double  half = 0.5; // Volatile, or the compiler might turn pow into sqrt.
  std::minstd_rand random;     // NOLINT(cert-msc32-c, cert-msc51-cpp): the same arguments in every run.
  for (int probe = 0; probe < 20'000; ++probe)
  {
    const double x = static_cast<double>(random()) / (probe % 8 == 0 ? 2.8e6 : 1e8);
    if (libm.Exp(-x) != std::exp(-x) || libm.PowOfHalf(x) != std::pow(x, half))
    {
      return false;
    }
  }
  return true;
}

std::optional<Libm>
FindHostsVariant()
{
  Libm libm = Libm::Make(true);
  if (IsTheHosts(libm))
  {
    return libm;
  }
  libm.isFused = false;
  return IsTheHosts(libm) ? std::optional(libm) : std::nullopt;
}
} // namespace

Libm
Libm::Make(bool isFused)
{
  Libm        libm{ {}, {}, isFused };
  const Fixed factor = ExponentialOf(LogarithmOf(2, 1) / Entries);
  Fixed       power(1);
  for (int index = 0; index < Entries; ++index, power = power * factor)
  {
    libm.powers[index] = PowerEntry(power);
    libm.logarithms[index] = LogarithmEntry(index);
  }
  return libm;
}

const Libm &
Libm::OfHost()
{
  static const std::optional<Libm> libm = FindHostsVariant();
  if (!libm)
  {
    throw GpuUnavailable("the GPU repeats the exp and pow of glibc 2.28 and later, and this C library's differ");
  }
  return *libm;
}
} // namespace cudafilters::internal
