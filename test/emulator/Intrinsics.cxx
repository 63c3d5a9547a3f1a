#include "Intrinsics.h"

namespace
{
constexpr unsigned int Low = 0xFFFF;
constexpr unsigned int High = ~Low;
} // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
unsigned int
__vminu2(unsigned int a, unsigned int b)
{
  return std::min(a & Low, b & Low) | std::min(a & High, b & High);
}

unsigned int
__vmaxu2(unsigned int a, unsigned int b)
{
  return ~__vminu2(~a, ~b);
}

unsigned int
__vimin3_u16x2(unsigned int a, unsigned int b, unsigned int c)
{
  return __vminu2(__vminu2(a, b), c);
}

unsigned int
__vimax3_u16x2(unsigned int a, unsigned int b, unsigned int c)
{
  return __vmaxu2(__vmaxu2(a, b), c);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
