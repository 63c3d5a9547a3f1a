#ifndef cudafilters_Launch_cuh
#define cudafilters_Launch_cuh

#include "cuda/device/Unravel.cuh"
#include "cuda/plan/Plan.h"
#include "cuda/runtime/Calls.cuh"
#include "cuda/runtime/Device.h"

#include <limits>

namespace cudafilters::internal
{
constexpr int WarpSize = 32;

/** Shared memory that a block gets on every card without asking. */
constexpr std::size_t DefaultSharedBytes = std::size_t{ 48 } << 10;

/** Gives each block one tile of an output. Blocks are numbered along one dimension of the grid,
 * since the other two end at 65535. */
class Tiling
{
public:
  Tiling(const Extent & output, const Int3 & tile)
    : m_Tile(tile)
    , m_Unravel(Convert<int>(DivideUp(output, Convert<std::int64_t>(tile))))
    , m_Blocks(Volume(DivideUp(output, Convert<std::int64_t>(tile))))
  {}

  std::int64_t
  Blocks() const
  {
    return m_Blocks;
  }

  /** The first output pixel of the calling block. */
  __device__ Int3
  Origin() const
  {
    return m_Tile * m_Unravel(blockIdx.x);
  }

private:
  Int3         m_Tile;
  Unraveler    m_Unravel;
  std::int64_t m_Blocks;
};

struct LaunchShape
{
  std::int64_t blocks;
  int          threads;
  std::size_t  sharedBytes = 0;
};

/** The one way to start a kernel. Throws DeviceError if the card refuses. */
template <typename... TParameters, typename... TArguments>
void
Launch(void (*kernel)(TParameters...), const LaunchShape & shape, Stream stream, const TArguments &... arguments)
{
  if (shape.blocks > std::numeric_limits<int>::max())
  {
    throw DeviceError("a kernel needs more blocks than CUDA can launch");
  }

  // All threads share the attribute, so it always gets the same value.
  const auto reserved =
    static_cast<int>(shape.sharedBytes > DefaultSharedBytes ? GetDeviceInfo().sharedMemoryPerBlock : 0);
  const auto launch = [=, offset = reinterpret_cast<std::ptrdiff_t>(kernel) - CardProcess::LoadAddress()] {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): this may run in the card's process.
    const auto         loaded = reinterpret_cast<void (*)(TParameters...)>(CardProcess::LoadAddress() + offset);
    cudaLaunchConfig_t configuration{};
    configuration.gridDim = dim3(static_cast<unsigned int>(shape.blocks));
    configuration.blockDim = dim3(shape.threads);
    configuration.dynamicSmemBytes = shape.sharedBytes;
    configuration.stream = stream;
    const cudaError_t status =
      reserved > 0 ? cudaFuncSetAttribute(loaded, cudaFuncAttributeMaxDynamicSharedMemorySize, reserved) : cudaSuccess;
    return status == cudaSuccess ? cudaLaunchKernelEx(&configuration, loaded, arguments...) : status;
  };
  Check(CallCuda(launch), "launch a kernel");
}

__device__ inline int
ThreadIndex()
{
  return static_cast<int>(threadIdx.x);
}

__device__ inline int
ThreadCount()
{
  return static_cast<int>(blockDim.x);
}

/** Returns `value`, but hides from the optimizer how it was computed. Use it where that knowledge leads to slower
 * code. */
template <typename T>
__device__ T
Opaque(T value)
{
#ifdef __CUDACC__
  if constexpr (sizeof(T) == 8)
  {
    asm volatile("" : "+l"(value));
  }
  else
  {
    asm volatile("" : "+r"(value));
  }
#endif
  return value;
}

/** The block's LaunchShape::sharedBytes. */
template <typename T>
__device__ T *
SharedMemory()
{
#ifdef __CUDACC__
  extern __shared__ __align__(16) unsigned char shared[];
  return reinterpret_cast<T *>(shared);
#else
  return static_cast<T *>(emulator::sharedMemory);
#endif
}
} // namespace cudafilters::internal

#endif
