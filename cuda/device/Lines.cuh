#ifndef cudafilters_Lines_cuh
#define cudafilters_Lines_cuh

#include "cuda/device/Pixels.cuh"

/** For steps whose threads each walk a whole line, chunk by chunk. Views are transposed so that lines run along y. */
namespace cudafilters::internal
{
constexpr int ChunkLength = 16;
constexpr int ChunkPitch = ChunkLength + 1;
constexpr int LinesPerBlock = WarpSize;

template <typename T>
using Chunk = T[ChunkLength];

/** The shared memory that the LineMovers of a block need. */
constexpr std::size_t
LineMoverBytes(int threads)
{
  return sizeof(double) * threads * ChunkPitch;
}

__device__ inline int
LineOfThread()
{
  return ThreadIndex() % LinesPerBlock;
}

/** Moves chunks between the block's lines and a warp, in the order of that warp's steps. Lines that are rows in
 * memory go through shared memory, so that neighbouring threads always touch neighbouring pixels. */
template <bool VLinesAreRows>
class LineMover
{
public:
  /** `start` is where the block's first line takes step 0, and `direction` is 1 or -1. */
  __device__ LineMover(const Int3 & start, int direction)
    : m_Start(start)
    , m_Direction(direction)
  {}

  /** Samples beyond the border are zero. */
  template <typename T>
  __device__ void
  Load(const Pixels & input, int step, Chunk<T> & chunk) const
  {
    ForEachPixel<T>(input, step, [&](int k, const T * pixel, bool present) { chunk[k] = present ? *pixel : T{}; });
  }

  /** Completes a Load. It is a separate call so that a load can be in flight during the work on another chunk. */
  template <typename T>
  __device__ void
  Distribute(Chunk<T> & chunk) const
  {
    Exchange(chunk, [](int k) { return MovedSample(k); }, [](int k) { return Int3{ LineOfThread(), k }; });
  }

  template <typename T>
  __device__ void
  StoreAs(const Pixels & output, int step, const Chunk<double> & values) const
  {
    Chunk<T> chunk;
#pragma unroll
    for (int k = 0; k < ChunkLength; ++k)
    {
      chunk[k] = CastPixel<T>(values[k]);
    }
    Exchange(chunk, [](int k) { return Int3{ LineOfThread(), k }; }, [](int k) { return MovedSample(k); });
    ForEachPixel<T>(output, step, [&](int k, T * pixel, bool present) {
      if (present)
      {
        *pixel = chunk[k];
      }
    });
  }

  __device__ void
  Store(const Pixels & output, int step, const Chunk<double> & values) const
  {
    VisitPixelType(output.type, [&](auto zero) { StoreAs<decltype(zero)>(output, step, values); });
  }

private:
  /** The line, within the block, and the step, within the chunk, that this thread moves k-th. */
  __device__ static Int3
  MovedSample(int k)
  {
    if constexpr (VLinesAreRows)
    {
      return { LineOfThread() / ChunkLength + k * (LinesPerBlock / ChunkLength), LineOfThread() % ChunkLength };
    }
    else
    {
      return { LineOfThread(), k };
    }
  }

  /** This has no branches, since each would stall a warp that may be alone on its scheduler. */
  template <typename T, typename TVisit>
  __device__ void
  ForEachPixel(const Pixels & pixels, int step, TVisit visit) const
  {
    const Int3         first = m_Start + (MovedSample(0) + Int3{ 0, step }) * Int3{ 1, m_Direction };
    const int          along = VLinesAreRows ? 0 : 1;
    const int          distance = VLinesAreRows ? LinesPerBlock / ChunkLength : m_Direction;
    const Int3         offset = first - pixels.begin;
    const Int3         size = pixels.end - pixels.begin;
    const unsigned int count = 0 <= offset[1 - along] && offset[1 - along] < size[1 - along] ? size[along] : 0;
    T *                pixel = &pixels.At<T>(first);
#pragma unroll
    for (int k = 0; k < ChunkLength; ++k, pixel += distance * pixels.stride[along])
    {
      visit(k, pixel, static_cast<unsigned int>(offset[along] + k * distance) < count);
    }
  }

  template <typename T, typename TFrom, typename TTo>
  __device__ static void
  Exchange(Chunk<T> & chunk, TFrom from, TTo to)
  {
    if constexpr (VLinesAreRows)
    {
      const auto slot = [](const Int3 & sample) -> T & {
        double * const ofWarp = SharedMemory<double>() + (ThreadIndex() - LineOfThread()) * ChunkPitch;
        return reinterpret_cast<T *>(ofWarp)[sample.x * ChunkPitch + sample.y];
      };
      __syncwarp();
#pragma unroll
      for (int k = 0; k < ChunkLength; ++k)
      {
        slot(from(k)) = chunk[k];
      }
      __syncwarp();
#pragma unroll
      for (int k = 0; k < ChunkLength; ++k)
      {
        chunk[k] = slot(to(k));
      }
    }
  }

  Int3 m_Start;
  int  m_Direction;
};

/** A block takes a bundle of whole lines. `size` is transposed. */
inline Tiling
BundlesOf(const Extent & size)
{
  return { { size.x, 1, size.z }, { LinesPerBlock, 1, 1 } };
}

/** A step that filters whole lines along `axis`. `prepare` returns its launcher, whose granule and block are set
 * here. */
template <typename TPrepare>
Plan
LineStep(const Plan & input, int axis, PixelType type, TPrepare prepare) // NOLINT(performance-unnecessary-value-param)
{
  Step step = StepAfter(input, SwapAxes(Extent{ 0, WholeLine, 0 }, 1, axis));
  step.format.type = type;
  step.prepare = [=, lines = SwapAxes(input->domain.Size(), 1, axis)](const DeviceLimits & limits) {
    // A launch takes as long as one line does, so it should have enough lines to fill a large card.
    constexpr std::int64_t linesPerLaunch = 1 << 15;

    Launcher launcher = prepare(limits);
    launcher.granule = SwapAxes(Extent{ linesPerLaunch, WholeLine, DivideUp(linesPerLaunch, lines.x) }, 1, axis);
    launcher.block = SwapAxes(Extent{ LinesPerBlock, WholeLine, 1 }, 1, axis);
    return launcher;
  };
  return ToPlan(std::move(step));
}
} // namespace cudafilters::internal

#endif
