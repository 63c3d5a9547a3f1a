#include "cuda/linear/Linear.h"

#include "cuda/device/Pixels.cuh"

/** Splitting a recursion would reorder ITK's arithmetic, so a line gets two threads: one runs the causal
 * recursion from its start and the other the anticausal one from its end. Each keeps its results until
 * they meet in the middle, and from there on adds the other's. Views are transposed so that lines run along y. */
namespace cudafilters::internal
{
namespace
{
constexpr int Taps = 4;
constexpr int ChunkLength = 16;
constexpr int LinesPerBlock = WarpSize;
constexpr int Threads = 2 * LinesPerBlock;
constexpr int ChunkPitch = ChunkLength + 1;

template <typename T>
using Chunk = T[ChunkLength];

struct RecursionState
{
  double inputs[Taps];
  double outputs[Taps];

  /** Beyond the end of a line, both hold the edge pixel. */
  __device__ explicit RecursionState(double edge)
    : inputs{ edge, edge, edge, edge }
    , outputs{ edge, edge, edge, edge }
  {}

  __device__ static void
  Push(double (&history)[Taps], double value)
  {
#pragma unroll
    for (int k = Taps - 1; k > 0; --k)
    {
      history[k] = history[k - 1];
    }
    history[0] = value;
  }

  /** The output that lies `done` samples from the start of the recursion. Before the start, nothing changes. */
  __device__ double
  Step(const Recursion & recursion, double input, int done)
  {
    const auto dot = [](const double (&values)[Taps], auto weight) {
      return values[0] * weight(0) + values[1] * weight(1) + values[2] * weight(2) + values[3] * weight(3);
    };
    Push(inputs, input);
    const double forward = dot(inputs, [&](int k) { return recursion.input[k]; });
    const double feedback =
      dot(outputs, [&](int k) { return k < done ? recursion.feedback[k] : recursion.boundary[k]; });
    Push(outputs, done < 0 ? outputs[0] : forward - feedback);
    return outputs[0];
  }
};

/** Whole chunks on both sides of the middle. */
constexpr int
PaddedLength(int length)
{
  return RoundUp(length, 2 * ChunkLength);
}

__device__ int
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

  /** Completes a Load. Apart from it, so that a load can be in flight during the work on another chunk. */
  template <typename T>
  __device__ void
  Distribute(Chunk<T> & chunk) const
  {
    Exchange(chunk, [](int k) { return MovedSample(k); }, [](int k) { return Int3{ LineOfThread(), k }; });
  }

  __device__ void
  Store(const Pixels & output, int step, const Chunk<double> & values) const
  {
    VisitPixelType(output.type, [&](auto zero) {
      using T = decltype(zero);
      Chunk<T> chunk;
#pragma unroll
      for (int k = 0; k < ChunkLength; ++k)
        chunk[k] = CastPixel<T>(values[k]);
      Exchange(chunk, [](int k) { return Int3{ LineOfThread(), k }; }, [](int k) { return MovedSample(k); });
      ForEachPixel<T>(output, step, [&](int k, T * pixel, bool present) {
        if (present)
          *pixel = chunk[k];
      });
    });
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

  /** Free of branches, each of which would stall a warp that may be alone on its scheduler. */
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
        return SharedMemory<T>()[(ThreadIndex() - LineOfThread() + sample.x) * ChunkPitch + sample.y];
      };
      __syncthreads();
#pragma unroll
      for (int k = 0; k < ChunkLength; ++k)
      {
        slot(from(k)) = chunk[k];
      }
      __syncthreads();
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

template <typename T, bool VLinesAreRows>
__global__ void
__launch_bounds__(Threads)
  RecursiveKernel(Pixels input, Pixels output, Tiling tiling, Recursion causal, Recursion anticausal, double * scratch)
{
  const bool                     backward = ThreadIndex() >= LinesPerBlock;
  const Recursion                recursion = backward ? anticausal : causal;
  const int                      length = input.end.y - input.begin.y;
  const int                      steps = PaddedLength(length);
  const int                      idleSteps = backward ? steps - length : 0;
  const Int3                     start = tiling.Origin() + Int3{ 0, input.begin.y + (backward ? steps - 1 : 0) };
  const LineMover<VLinesAreRows> mover(start, backward ? -1 : 1);

  // The first half's results of this line in one direction, by step.
  const auto kept = [&](bool ofBackward, int step) {
    return scratch + (std::int64_t{ blockIdx.x } * steps + (ofBackward ? steps / 2 : 0) + step) * LinesPerBlock +
           LineOfThread();
  };

  const T        edge = input.At<T>(input.Clamp(start + Int3{ LineOfThread() }));
  RecursionState state(static_cast<double>(edge));
  T              previous = edge; // The anticausal recursion lags a sample behind its position.
  Chunk<T>       upcoming;
  mover.Load(input, 0, upcoming);
  for (int step = 0; step < steps; step += ChunkLength)
  {
    const bool    pastMiddle = 2 * step >= steps;
    Chunk<double> others;
    if (2 * step == steps)
    {
      __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < ChunkLength; ++i)
    {
      others[i] = pastMiddle ? kept(!backward, steps - 1 - step)[-i * LinesPerBlock] : 0;
    }

    Chunk<T> samples;
    mover.Distribute(upcoming);
#pragma unroll
    for (int i = 0; i < ChunkLength; ++i)
    {
      samples[i] = backward ? previous : upcoming[i];
      previous = upcoming[i];
    }
    mover.Load(input, step + ChunkLength, upcoming);

    Chunk<double> results;
    const auto    run = [&](auto done) {
#pragma unroll
      for (int i = 0; i < ChunkLength; ++i)
        results[i] = state.Step(recursion, static_cast<double>(done(i) > 0 ? samples[i] : edge), done(i));
    };
    if (step - idleSteps >= Taps)
    {
      run([](int) { return Taps; });
    }
    else
    {
      run([&](int i) { return step - idleSteps + i; });
    }

    if (pastMiddle)
    {
#pragma unroll
      for (int i = 0; i < ChunkLength; ++i)
      {
        results[i] += others[i];
      }
      mover.Store(output, step, results);
    }
    else
    {
#pragma unroll
      for (int i = 0; i < ChunkLength; ++i)
      {
        kept(backward, step)[i * LinesPerBlock] = results[i];
      }
    }
  }
}

/** A block takes a bundle of whole lines. `size` is transposed. */
Tiling
BundlesOf(const Extent & size)
{
  return { { size.x, 1, size.z }, { LinesPerBlock, 1, 1 } };
}
} // namespace

Plan
RecursiveFilter(const Plan & input, int axis, const Recursion & causal, const Recursion & anticausal, PixelType type)
{
  // A launch takes as long as one line does, so it should have enough lines to fill a large card.
  constexpr std::int64_t linesPerLaunch = 1 << 15;

  const Extent lines = SwapAxes(input->domain.Size(), 1, axis);
  Launcher     launcher{ "recursion", 120 };
  launcher.granule = SwapAxes(Extent{ linesPerLaunch, WholeLine, DivideUp(linesPerLaunch, lines.x) }, 1, axis);
  launcher.block = SwapAxes(Extent{ LinesPerBlock, WholeLine, 1 }, 1, axis);
  launcher.scratchBytes = [axis, steps = PaddedLength(static_cast<int>(lines.y))](const Extent & size) {
    return sizeof(double) * BundlesOf(SwapAxes(size, 1, axis)).Blocks() * steps * LinesPerBlock;
  };
  launcher.enqueue = [=](const Operands & given) {
    const Operands operands = given.Transposed(1, axis);
    const Tiling   tiling = BundlesOf(operands.output.region.Size());
    const auto     kernel = VisitPixelType(operands.input.format.type, [axis](auto zero) {
      return axis == 0 ? RecursiveKernel<decltype(zero), true> : RecursiveKernel<decltype(zero), false>;
    });
    Launch(kernel,
           { tiling.Blocks(), Threads, sizeof(double) * Threads * ChunkPitch },
           operands.stream,
           Pixels(operands.input, operands.output),
           Pixels(operands.output),
           tiling,
           causal,
           anticausal,
           static_cast<double *>(operands.scratch));
  };

  Step step = StepAfter(input, SwapAxes(Extent{ 0, WholeLine, 0 }, 1, axis));
  step.format.type = type;
  step.prepare = [launcher](const DeviceLimits &) { return launcher; };
  return ToPlan(step);
}
} // namespace cudafilters::internal
