#ifndef cudafilters_Fixed_h
#define cudafilters_Fixed_h

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace cudafilters::internal
{
/** A fixed-point number with 160 bits after the point, in two's complement. Results are truncated. */
class Fixed
{
public:
  explicit Fixed(double value = 0)
  {
    double rest = std::fabs(value);
    for (int limb = Limbs - 1; limb >= 0; --limb)
    {
      m_Limbs[limb] = static_cast<std::uint32_t>(rest);
      rest = std::ldexp(rest - m_Limbs[limb], LimbBits);
    }
    *this = value < 0 ? -*this : *this;
  }

  /** Correct within one ulp. A second `double` can hold the remainder. */
  double
  ToDouble() const
  {
    if (m_Limbs.back() >> (LimbBits - 1) != 0)
    {
      return -(-*this).ToDouble();
    }
    double value = 0;
    for (const std::uint32_t limb : m_Limbs)
    {
      value = std::ldexp(value, -LimbBits) + limb;
    }
    return value;
  }

  Fixed
  operator+(const Fixed & other) const
  {
    Fixed         sum;
    std::uint64_t carry = 0;
    for (int limb = 0; limb < Limbs; ++limb, carry >>= LimbBits)
    {
      carry += std::uint64_t{ m_Limbs[limb] } + other.m_Limbs[limb];
      sum.m_Limbs[limb] = static_cast<std::uint32_t>(carry);
    }
    return sum;
  }

  Fixed
  operator-() const
  {
    Fixed complement;
    Fixed lastPlace;
    lastPlace.m_Limbs.front() = 1;
    for (int limb = 0; limb < Limbs; ++limb)
    {
      complement.m_Limbs[limb] = ~m_Limbs[limb];
    }
    return complement + lastPlace;
  }

  /** Neither operand may be negative, here or in the division. */
  Fixed
  operator*(const Fixed & other) const
  {
    std::array<std::uint32_t, 2 * std::size_t{ Limbs }> wide{};
    for (int row = 0; row < Limbs; ++row)
    {
      std::uint64_t carry = 0;
      for (int limb = 0; limb <= Limbs; ++limb, carry >>= LimbBits)
      {
        carry += wide[row + limb] + (limb < Limbs ? std::uint64_t{ m_Limbs[limb] } * other.m_Limbs[row] : 0);
        wide[row + limb] = static_cast<std::uint32_t>(carry);
      }
    }
    Fixed product;
    std::copy_n(wide.begin() + Limbs - 1, Limbs, product.m_Limbs.begin());
    return product;
  }

  Fixed
  operator/(std::uint32_t divisor) const
  {
    Fixed         quotient;
    std::uint64_t rest = 0;
    for (int limb = Limbs - 1; limb >= 0; --limb, rest %= divisor)
    {
      rest = rest << LimbBits | m_Limbs[limb];
      quotient.m_Limbs[limb] = static_cast<std::uint32_t>(rest / divisor);
    }
    return quotient;
  }

private:
  static constexpr int Limbs = 6;
  static constexpr int LimbBits = 32;

  std::array<std::uint32_t, Limbs> m_Limbs{}; // The lowest first.
};
} // namespace cudafilters::internal

#endif
