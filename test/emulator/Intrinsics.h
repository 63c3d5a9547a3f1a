#ifndef cudafilters_emulator_Intrinsics_h
#define cudafilters_emulator_Intrinsics_h

/** What kernels see of the emulated device. One thread runs at a time. */

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace emulator
{
inline void * sharedMemory = nullptr;
} // namespace emulator

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
struct dim3
{
  dim3() = default;
  explicit dim3(unsigned int count)
    : x(count)
  {}

  unsigned int x = 1;
};

inline dim3 threadIdx;
inline dim3 blockIdx;
inline dim3 blockDim;

void
__syncthreads();

// Out of line: the median networks call these thousands of times, and would compile for minutes.
unsigned int
__vminu2(unsigned int a, unsigned int b);
unsigned int
__vmaxu2(unsigned int a, unsigned int b);
unsigned int
__vimin3_u16x2(unsigned int a, unsigned int b, unsigned int c);
unsigned int
__vimax3_u16x2(unsigned int a, unsigned int b, unsigned int c);

inline unsigned int
__byte_perm(unsigned int low, unsigned int high, unsigned int selectors)
{
  const std::uint64_t bytes = std::uint64_t{ high } << 32 | low;
  unsigned int        result = 0;
  for (int i = 0; i < 4; ++i)
  {
    result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
  }
  return result;
}

template <typename T>
T
__ldg(const T * address)
{
  return *address;
}

inline int
__popc(unsigned int word)
{
  return __builtin_popcount(word);
}

inline int
__ffs(int word)
{
  return __builtin_ffs(word);
}

inline unsigned int
__umulhi(unsigned int a, unsigned int b)
{
  return std::uint64_t{ a } * b >> 32;
}

inline unsigned int
__float_as_uint(float value)
{
  unsigned int bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

inline void
atomicMin(unsigned int * target, unsigned int value)
{
  *target = std::min(*target, value);
}

inline void
atomicMax(unsigned int * target, unsigned int value)
{
  *target = std::max(*target, value);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

#endif
