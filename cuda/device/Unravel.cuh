#ifndef cudafilters_Unravel_cuh
#define cudafilters_Unravel_cuh

#include "cuda/core/Geometry.h"
#include "cuda/runtime/Calls.cuh"

namespace cudafilters::internal
{
/** Divides numbers below 2^31 with one multiplication. The card takes some twenty instructions for a division. */
class Divider
{
public:
  constexpr explicit Divider(unsigned int divisor)
    : m_Divisor(std::max(divisor, 1U))
  {
    while (std::uint64_t{ 1 } << m_Shift < m_Divisor)
    {
      ++m_Shift;
    }
    m_Inverse = static_cast<unsigned int>(DivideUp<std::uint64_t>(std::uint64_t{ 1 } << (31 + m_Shift), m_Divisor));
  }

  __device__ unsigned int
  Quotient(unsigned int number) const
  {
    return __umulhi(2 * number, m_Inverse) >> m_Shift;
  }

  __device__ unsigned int
  Remainder(unsigned int number) const
  {
    return number - Quotient(number) * m_Divisor;
  }

private:
  unsigned int m_Divisor;
  unsigned int m_Shift = 0;
  unsigned int m_Inverse = 0;
};

/** The coordinates of a box's pixel, from its number in memory order. */
constexpr Int3
Unravel(unsigned int number, const Int3 & size)
{
  return Convert<int>(Triple<unsigned int>{ number % size.x, number / size.x % size.y, number / size.x / size.y });
}

/** Unravel without divisions, for a size that the host knows before the launch. */
class Unraveler
{
public:
  explicit Unraveler(const Int3 & size)
    : m_Width(size.x)
    , m_Height(size.y)
  {}

  __device__ Int3
  operator()(unsigned int number) const
  {
    const unsigned int row = m_Width.Quotient(number);
    return Convert<int>(
      Triple<unsigned int>{ m_Width.Remainder(number), m_Height.Remainder(row), m_Height.Quotient(row) });
  }

private:
  Divider m_Width;
  Divider m_Height;
};
} // namespace cudafilters::internal

#endif
