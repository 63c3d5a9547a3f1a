#include "cuda/linear/Linear.h"

#include "cuda/runtime/Pixels.cuh"

/** One thread filters one line, since splitting a line would reorder ITK's arithmetic.
 *
 * The causal result is needed again on the way back. Storing it would double the traffic, so the
 * way out keeps only the recursion's state at the start of each chunk, and the way back repeats
 * the chunk from there. Views are transposed so that lines run along y. */
namespace cudafilters::internal
{
namespace
{
constexpr int Taps = 4;
constexpr int ChunkLength = 16;
constexpr int LinesPerBlock = 64;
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

  /** The output that lies `done` samples from the start of the recursion. */
  __device__ double
  Step(const Recursion & recursion, int done)
  {
    const auto dot = [](const double(&values)[Taps], auto weight) {
      return values[0] * weight(0) + values[1] * weight(1) + values[2] * weight(2) + values[3] * weight(3);
    };
    const double forward = dot(inputs, [&](int k) { return recursion.input[k]; });
    const double feedback =
      done >= Taps ? dot(outputs, [&](int k) { return recursion.feedback[k]; })
                   : dot(outputs, [&](int k) { return k < done ? recursion.feedback[k] : recursion.boundary[k]; });
    Push(outputs, forward - feedback);
    return outputs[0];
  }
};

/** Moves chunks between the block's lines and its threads. Lines that are rows in memory go through
 * shared memory, so that neighbouring threads always touch neighbouring pixels. */
template <bool VLinesAreRows>
class LineMover
{
public:
  __device__ explicit LineMover(const Int3 & origin)
    : m_Origin(origin)
  {}

  /** Lines and samples beyond the border repeat the last one. */
  template <typename T>
  __device__ void
  Load(const Pixels & input, int start, Chunk<T> & chunk) const
  {
#pragma unroll
    for (int k = 0; k < ChunkLength; ++k)
    {
      chunk[k] = input.At<T>(input.Clamp(PositionOf(start, k)));
    }
  }

  /** Completes a Load. Apart from it, so that a load can be in flight during the work on another chunk. */
  template <typename T>
  __device__ void
  Distribute(Chunk<T> & chunk) const
  {
    Exchange(chunk, [](int k) { return SlotOf(MovedSample(k)); }, [](int k) { return SlotOf({ ThreadIndex(), k }); });
  }

  __device__ void
  Store(const Pixels & output, int start, const Chunk<double> & values) const
  {
    VisitPixelType(output.type, [&](auto zero) {
      using T = decltype(zero);
      Chunk<T> chunk;
#pragma unroll
      for (int k = 0; k < ChunkLength; ++k)
        chunk[k] = CastPixel<T>(values[k]);
      Exchange(chunk, [](int k) { return SlotOf({ ThreadIndex(), k }); }, [](int k) { return SlotOf(MovedSample(k)); });
#pragma unroll
      for (int k = 0; k < ChunkLength; ++k)
        if (const Int3 at = PositionOf(start, k); output.Has(at))
          output.At<T>(at) = chunk[k];
    });
  }

private:
  /** The line, within the block, and the sample, within the chunk, that this thread moves k-th. */
  __device__ static Int3
  MovedSample(int k)
  {
    if constexpr (VLinesAreRows)
    {
      return { ThreadIndex() / ChunkLength + k * (LinesPerBlock / ChunkLength), ThreadIndex() % ChunkLength };
    }
    else
    {
      return { ThreadIndex(), k };
    }
  }

  __device__ static int
  SlotOf(const Int3 & sample)
  {
    return sample.x * ChunkPitch + sample.y;
  }

  __device__ Int3
  PositionOf(int start, int k) const
  {
    return m_Origin + MovedSample(k) + Int3{ 0, start };
  }

  template <typename T, typename TFrom, typename TTo>
  __device__ static void
  Exchange(Chunk<T> & chunk, TFrom from, TTo to)
  {
    if constexpr (VLinesAreRows)
    {
      __syncthreads();
#pragma unroll
      for (int k = 0; k < ChunkLength; ++k)
      {
        SharedMemory<T>()[from(k)] = chunk[k];
      }
      __syncthreads();
#pragma unroll
      for (int k = 0; k < ChunkLength; ++k)
      {
        chunk[k] = SharedMemory<T>()[to(k)];
      }
    }
  }

  Int3 m_Origin;
};

template <typename T, bool VLinesAreRows>
__global__ void
__launch_bounds__(LinesPerBlock) RecursiveKernel(Pixels    input,
                                                 Pixels    output,
                                                 Tiling    tiling,
                                                 Recursion causal,
                                                 Recursion anticausal,
                                                 double *  checkpoints)
{
  const Int3                     origin = tiling.Origin() + Int3{ 0, input.begin.y };
  const LineMover<VLinesAreRows> mover(origin);
  const int                      length = input.end.y - input.begin.y;
  const int                      chunks = DivideUp(length, ChunkLength);
  const auto                     pixelAt = [&](int sample) {
    return static_cast<double>(input.At<T>(input.Clamp(origin + Int3{ ThreadIndex(), sample })));
  };
  const auto checkpoint = [&](int chunk, int k) -> double & {
    return checkpoints[((std::int64_t{ blockIdx.x } * chunks + chunk) * Taps + k) * LinesPerBlock + ThreadIndex()];
  };
  const auto runCausal = [&](RecursionState & state, int start, const Chunk<T> & samples, Chunk<double> & results) {
#pragma unroll
    for (int i = 0; i < ChunkLength; ++i)
    {
      RecursionState::Push(state.inputs, static_cast<double>(samples[i]));
      results[i] = state.Step(causal, start == 0 ? i : Taps);
    }
  };

  Chunk<T>       current;
  Chunk<T>       upcoming;
  Chunk<double>  results;
  const double   firstPixel = pixelAt(0);
  RecursionState forward(firstPixel);
  mover.Load(input, 0, upcoming);
  for (int chunk = 0;; ++chunk)
  {
    mover.Distribute(upcoming);
    std::memcpy(current, upcoming, sizeof(current));
#pragma unroll
    for (int k = 0; k < Taps; ++k)
    {
      checkpoint(chunk, k) = forward.outputs[k];
    }
    if (chunk == chunks - 1)
    {
      break;
    }
    mover.Load(input, (chunk + 1) * ChunkLength, upcoming);
    runCausal(forward, chunk * ChunkLength, current, results);
  }

  RecursionState backward(pixelAt(length - 1));
  for (int chunk = chunks - 1; chunk >= 0; --chunk)
  {
    const int start = chunk * ChunkLength;
    mover.Load(input, start - ChunkLength, upcoming);
#pragma unroll
    for (int k = 0; k < Taps; ++k)
    {
      forward.outputs[k] = checkpoint(chunk, k);
    }
    mover.Distribute(upcoming);
#pragma unroll
    for (int k = 0; k < Taps; ++k)
    {
      forward.inputs[k] = static_cast<double>(upcoming[ChunkLength - 1 - k]);
    }
    runCausal(forward, start, current, results);

#pragma unroll
    for (int i = ChunkLength - 1; i >= 0; --i)
    {
      if (const int done = length - 1 - start - i; done >= 0)
      {
        results[i] += backward.Step(anticausal, done);
        RecursionState::Push(backward.inputs, static_cast<double>(current[i]));
      }
    }
    mover.Store(output, start, results);
    std::memcpy(current, upcoming, sizeof(current));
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
  launcher.scratchBytes = [axis, chunks = DivideUp<std::int64_t>(lines.y, ChunkLength)](const Extent & size) {
    return sizeof(double) * BundlesOf(SwapAxes(size, 1, axis)).Blocks() * chunks * Taps * LinesPerBlock;
  };
  launcher.enqueue = [=](const Operands & given) {
    const Operands operands = given.Transposed(1, axis);
    const Tiling   tiling = BundlesOf(operands.output.region.Size());
    const auto     kernel = VisitPixelType(operands.input.format.type, [axis](auto zero) {
      return axis == 0 ? RecursiveKernel<decltype(zero), true> : RecursiveKernel<decltype(zero), false>;
    });
    Launch(kernel,
           { tiling.Blocks(), LinesPerBlock, sizeof(double) * LinesPerBlock * ChunkPitch },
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
