#include "cuda/exact/Libm.cuh"

#include "cuda/exact/Series.h"

#include <random>

namespace cudafilters::internal
{
namespace
{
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
  const Fixed  exact = -LogarithmOf(static_cast<double>(inverse) / unit);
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
    const auto   narrow = static_cast<float>(x - 10);
    if (libm.Exp(-x) != std::exp(-x) || libm.PowOfHalf(x) != std::pow(x, half) ||
        libm.ExpOfFloat(narrow) != std::exp(narrow))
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
  const Fixed factor = ExponentialOf(LogarithmOf(2) / Entries);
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
