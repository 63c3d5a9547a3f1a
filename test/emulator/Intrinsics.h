#ifndef cudafilters_emulator_Intrinsics_h
#define cudafilters_emulator_Intrinsics_h

/** What kernels see of the emulated device. One thread runs at a time. */

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace emulator
{
inline void * sharedMemory = nullptr;

using WarpValues = std::array<std::uint64_t, 32>;

struct WarpMeeting
{
  const WarpValues & values;

  /** Those that took part. */
  unsigned int lanes;
};

/** Waits for the block's other threads, and counts their votes. */
int
MeetInBlock(bool vote);

WarpMeeting
MeetInWarp(unsigned int lanes, std::uint64_t value);

/** Nanoseconds. Only reading it moves it on, so it does not show how slow the emulation is. */
inline std::uint64_t
ReadClock()
{
  static std::uint64_t time = 0;
  return time += 250;
}

/** Now and then lets other threads run first. */
void
MayYield();

/** Replaces a value with `change` of it, at a moment between other threads' accesses. Returns the old one. */
template <typename T, typename TChange>
T
Atomically(T * target, TChange change)
{
  MayYield();
  const T old = *target;
  *target = change(old);
  MayYield();
  return old;
}

/** A lane beyond the warp stands for the caller's own. One that takes no part gives garbage. */
template <typename T>
T
ValueOfLane(unsigned int lanes, T value, unsigned int lane)
{
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  const WarpMeeting meeting = MeetInWarp(lanes, bits);
  bits = lane >= 32 ? bits : (meeting.lanes >> lane & 1) != 0 ? meeting.values[lane] : 0xA5A5'A5A5'A5A5'A5A5;
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

inline unsigned int
LanesWith(const WarpMeeting & meeting, std::uint64_t value)
{
  unsigned int lanes = 0;
  for (unsigned int lane = 0; lane < 32; ++lane)
  {
    lanes |= meeting.values[lane] == value ? 1U << lane : 0;
  }
  return lanes & meeting.lanes;
}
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
inline dim3 gridDim;

inline void
__threadfence()
{}

inline void
__nanosleep(unsigned int /*nanoseconds*/)
{
  emulator::MayYield();
}

inline void
__syncthreads()
{
  emulator::MeetInBlock(false);
}

inline int
__syncthreads_count(int vote)
{
  return emulator::MeetInBlock(vote != 0);
}

inline int
__syncthreads_or(int vote)
{
  return emulator::MeetInBlock(vote != 0) > 0 ? 1 : 0;
}

inline void
__syncwarp(unsigned int lanes = ~0U)
{
  emulator::MeetInWarp(lanes, 0);
}

inline unsigned int
__ballot_sync(unsigned int lanes, int vote)
{
  return emulator::LanesWith(emulator::MeetInWarp(lanes, vote != 0 ? 1 : 0), 1);
}

inline int
__any_sync(unsigned int lanes, int vote)
{
  return __ballot_sync(lanes, vote) != 0 ? 1 : 0;
}

inline int
__all_sync(unsigned int lanes, int vote)
{
  return __ballot_sync(lanes, vote == 0 ? 1 : 0) == 0 ? 1 : 0;
}

inline unsigned int
__match_any_sync(unsigned int lanes, std::uint64_t value)
{
  return emulator::LanesWith(emulator::MeetInWarp(lanes, value), value);
}

template <typename T>
T
__shfl_sync(unsigned int lanes, T value, int lane)
{
  return emulator::ValueOfLane(lanes, value, lane & 31);
}

template <typename T>
T
__shfl_up_sync(unsigned int lanes, T value, unsigned int distance)
{
  return emulator::ValueOfLane(lanes, value, threadIdx.x % 32 - distance);
}

template <typename T>
T
__shfl_down_sync(unsigned int lanes, T value, unsigned int distance)
{
  return emulator::ValueOfLane(lanes, value, threadIdx.x % 32 + distance);
}

template <typename T>
T
__shfl_xor_sync(unsigned int lanes, T value, int flipped)
{
  return emulator::ValueOfLane(lanes, value, threadIdx.x % 32 ^ flipped);
}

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

inline unsigned int
__funnelshift_lc(unsigned int low, unsigned int high, unsigned int shift)
{
  return (std::uint64_t{ high } << 32 | low) << std::min(shift, 32U) >> 32;
}

template <typename T>
T
__ldg(const T * address)
{
  return *address;
}

inline int
__clz(int word)
{
  return word == 0 ? 32 : __builtin_clz(word);
}

inline unsigned long long
__umul64hi(unsigned long long a, unsigned long long b)
{
  return static_cast<unsigned long long>(static_cast<__uint128_t>(a) * b >> 64);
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

template <typename T>
T
atomicAdd(T * target, T value)
{
  return emulator::Atomically(target, [=](T old) { return old + value; });
}

template <typename T>
T
atomicMin(T * target, T value)
{
  return emulator::Atomically(target, [=](T old) { return std::min(old, value); });
}

template <typename T>
T
atomicMax(T * target, T value)
{
  return emulator::Atomically(target, [=](T old) { return std::max(old, value); });
}

template <typename T>
T
atomicOr(T * target, T value)
{
  return emulator::Atomically(target, [=](T old) { return old | value; });
}

template <typename T>
T
atomicAnd(T * target, T value)
{
  return emulator::Atomically(target, [=](T old) { return old & value; });
}

template <typename T>
T
atomicExch(T * target, T value)
{
  return emulator::Atomically(target, [=](T /*old*/) { return value; });
}

template <typename T>
T
atomicCAS(T * target, T expected, T value)
{
  return emulator::Atomically(target, [=](T old) { return old == expected ? value : old; });
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

#endif
