#ifndef cudafilters_RunningSums_cuh
#define cudafilters_RunningSums_cuh

#include "cuda/linear/Sliding.cuh"

/** If every partial sum of a window is exact in `double`, the order of the additions cannot matter. */
namespace cudafilters::internal
{
/** The sums of `taps` samples from each position of a span on. `enter(i)` is called once for every new sample, and
 * `leave(i)` for those that drop out again. `before` may give the sum from position -1 on. */
template <typename TEnter, typename TLeave>
__device__ __forceinline__ SpanOf<double>
RunningSums(int taps, TEnter enter, TLeave leave, const double * before = nullptr)
{
  SpanOf<double> sums{};
#pragma unroll
  for (int i = 1; i < Span; ++i)
  {
    sums[i] = enter(taps - 1 + i) - leave(i - 1);
  }
  if (before != nullptr)
  {
    sums[0] = *before + (enter(taps - 1) - leave(-1));
  }
  else
  {
#pragma unroll 8
    for (int tap = 0; tap < taps; ++tap)
    {
      sums[0] += enter(tap);
    }
  }
#pragma unroll
  for (int i = 1; i < Span; ++i)
  {
    sums[i] += sums[i - 1];
  }
  return sums;
}

/** Tells whether sums of a block's samples are exact. For reals, that depends on the range of their exponents, and a
 * `double` must hold no more digits than a `float`. For integers the host has made sure. */
template <typename T>
class ExactnessTest
{
public:
  /** Every thread of the block must construct one. `shared` has room for two words. */
  __device__ explicit ExactnessTest(unsigned int * shared)
    : m_Shared(shared)
  {
    if (ThreadIndex() == 0)
    {
      m_Shared[0] = m_Smallest;
      m_Shared[1] = m_Largest;
    }
    __syncthreads();
  }

  /** A look at one row, for the whole block. It rules out most images of computed `double`s. */
  __device__ static bool
  MayHold(const Pixels & input, const Int3 & origin)
  {
    if constexpr (std::is_same_v<T, double>)
    {
      const double pixel = input.At<double>(input.Clamp(origin + Int3{ ThreadIndex() }));
      return __syncthreads_or(static_cast<float>(pixel) != pixel) == 0;
    }
    return true;
  }

  __device__ T
  Include(T value)
  {
    if constexpr (!std::is_integral_v<T>)
    {
      const auto         narrow = static_cast<float>(value);
      const unsigned int magnitude = std::is_same_v<T, float> || narrow == value ? __float_as_uint(narrow) << 1 : ~0U;
      m_Smallest = std::min(m_Smallest, magnitude - 1); // Zero wraps, and so never counts.
      m_Largest = std::max(m_Largest, magnitude);
    }
    return value;
  }

  /** For sums of so many of the samples that any thread has included. It is a barrier of the block. */
  __device__ bool
  Holds(double samples) const
  {
    if constexpr (std::is_integral_v<T>)
    {
      __syncthreads();
      return true;
    }
    else
    {
      atomicMin(&m_Shared[0], m_Smallest);
      atomicMax(&m_Shared[1], m_Largest);
      __syncthreads();
      constexpr int notFinite = 255;
      constexpr int spareDigits = std::numeric_limits<double>::digits - std::numeric_limits<float>::digits;
      const auto    smallest = static_cast<int>(m_Shared[0] >> 24);
      const auto    largest = static_cast<int>(m_Shared[1] >> 24);
      const int     digitsForCarries = spareDigits - std::max(0, largest - smallest);
      return largest != notFinite && digitsForCarries >= 0 && samples <= (1 << digitsForCarries);
    }
  }

private:
  unsigned int * m_Shared;
  unsigned int   m_Smallest = ~0U;
  unsigned int   m_Largest = 0;
};
} // namespace cudafilters::internal

#endif
