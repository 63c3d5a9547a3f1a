#include "cuda/linear/Linear.h"

#include "cuda/device/Lines.cuh"

/** Splitting a recursion would reorder ITK's arithmetic, so threads take whole lines. With few lines, the time is the
 * latency of one line; with many, it is the traffic to memory. Each case has its own kernel, and so have short lines.
 */
namespace cudafilters::internal
{
namespace
{
constexpr int Taps = 4;
constexpr int Threads = 2 * LinesPerBlock;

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
  Advance(const Recursion & recursion, double input, int done)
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

/** A block takes so many `lines`. Those of a narrow image come from several planes. `size` is transposed. */
Tiling
Bundles(const Extent & size, int lines, bool mayJoinPlanes)
{
  return { { size.x, 1, size.z },
           { lines, 1, mayJoinPlanes ? static_cast<int>(lines / std::clamp<std::int64_t>(size.x, 1, lines)) : 1 } };
}

/** Where line number `line` of the block's bundle lies, at y = 0. A spare one lies beside the output. */
__device__ Int3
PlaceOfLine(const Tiling & tiling, const Pixels & output, int lines, int line)
{
  const int  width = std::min(output.end.x, lines);
  const Int3 place = tiling.Origin() + Int3{ line % width, 0, line / width };
  return line / width < lines / width && place.z < output.end.z ? place : Int3{ output.end.x };
}

/** For a LineMover, which adds each thread's line. */
template <bool VLinesAreRows>
__device__ Int3
StartOfBundle(const Tiling & tiling, const Pixels & output)
{
  return VLinesAreRows ? tiling.Origin()
                       : PlaceOfLine(tiling, output, LinesPerBlock, LineOfThread()) - Int3{ LineOfThread() };
}

constexpr int LongestShortLine = 8;
constexpr int ShortLineThreads = 128;

/** A thread holds its whole line. */
__global__ void
__launch_bounds__(ShortLineThreads) ShortLineKernel(Pixels    input,
                                                    Pixels    output,
                                                    Tiling    tiling,
                                                    Recursion causal,
                                                    Recursion anticausal,
                                                    double * /*scratch*/)
{
  const Int3 start = PlaceOfLine(tiling, output, ShortLineThreads, ThreadIndex()) + Int3{ 0, input.begin.y };
  const int  length = input.end.y - input.begin.y;
  if (!output.HasColumn(start.x))
  {
    return;
  }
  double samples[LongestShortLine + 1];
  VisitPixelType(input.type, [&](auto zero) {
    const auto * line = &input.At<decltype(zero)>(start);
#pragma unroll
    for (int i = 0; i <= LongestShortLine; ++i)
      samples[i] = static_cast<double>(line[std::min(i, length - 1) * input.stride.y]);
  });

  double         results[LongestShortLine]{};
  RecursionState rising(samples[0]);
  RecursionState falling(samples[LongestShortLine]);
#pragma unroll
  for (int i = 0; i < LongestShortLine && i < length; ++i)
  {
    results[i] = rising.Advance(causal, samples[i], i);
  }
#pragma unroll
  for (int i = LongestShortLine - 1; i >= 0; --i)
  {
    if (i < length)
    {
      results[i] += falling.Advance(anticausal, samples[i + 1], length - 1 - i);
    }
  }
  VisitPixelType(output.type, [&](auto zero) {
    auto * line = &output.At<decltype(zero)>(start);
#pragma unroll
    for (int i = 0; i < LongestShortLine; ++i)
      if (output.HasRow(start.y + i, start.z))
        line[i * output.stride.y] = CastPixel<decltype(zero)>(results[i]);
  });
}

/** Whole chunks on both sides of the middle. */
constexpr int
PaddedLength(int length)
{
  return RoundUp(length, 2 * ChunkLength);
}

/** A line gets two threads: one runs the causal recursion from its start and the other the anticausal one from its end.
 * Each keeps its results until they meet in the middle, and from there on adds the other's. */
template <typename T, bool VLinesAreRows>
__global__ void
__launch_bounds__(Threads)
  RecursiveKernel(Pixels input, Pixels output, Tiling tiling, Recursion causal, Recursion anticausal, double * scratch)
{
  const bool      backward = ThreadIndex() >= LinesPerBlock;
  const Recursion recursion = backward ? anticausal : causal;
  const int       length = input.end.y - input.begin.y;
  const int       steps = PaddedLength(length);
  const int       idleSteps = backward ? steps - length : 0;
  const Int3      start =
    StartOfBundle<VLinesAreRows>(tiling, output) + Int3{ 0, input.begin.y + (backward ? steps - 1 : 0) };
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
        results[i] = state.Advance(recursion, static_cast<double>(done(i) > 0 ? samples[i] : edge), done(i));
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

/** For many lines of `float`, with one thread for each. The forward pass stores only the causal state before each
 * chunk. The backward pass recomputes the chunk from that state, and adds the anticausal recursion. */
template <bool VLinesAreRows>
__global__ void
__launch_bounds__(LinesPerBlock, 12)
  RepeatingKernel(Pixels input, Pixels output, Tiling tiling, Recursion causal, Recursion anticausal, double * scratch)
{
  const int                      length = input.end.y - input.begin.y;
  const int                      chunks = DivideUp(length, ChunkLength);
  const Int3                     start = StartOfBundle<VLinesAreRows>(tiling, output) + Int3{ 0, input.begin.y };
  const LineMover<VLinesAreRows> mover(start, 1);
  const auto                     kept = [&](int chunk, int tap) -> double & {
    return scratch[((std::int64_t{ blockIdx.x } * chunks + chunk) * Taps + tap) * LinesPerBlock + LineOfThread()];
  };
  const auto edgeAt = [&](int position) {
    return input.At<float>(input.Clamp(start + Int3{ LineOfThread(), position }));
  };

  // Two chunks are at hand, and a third is on its way.
  Chunk<float> current{};
  Chunk<float> next{};
  Chunk<float> upcoming;
  const auto   advance = [&](int chunkToLoad) {
    mover.Distribute(upcoming);
#pragma unroll
    for (int i = 0; i < ChunkLength; ++i)
    {
      current[i] = next[i];
      next[i] = upcoming[i];
    }
    mover.Load(input, chunkToLoad * ChunkLength, upcoming);
  };

  const float    first = edgeAt(0);
  RecursionState rising(first);
  mover.Load(input, 0, upcoming);
  for (int chunk = 0; chunk < chunks; ++chunk)
  {
    advance(chunk + 1 < chunks ? chunk + 1 : chunk - 1);
#pragma unroll
    for (int tap = 0; tap < Taps; ++tap)
    {
      kept(chunk, tap) = rising.outputs[tap];
    }
    const auto rise = [&](auto done) {
#pragma unroll
      for (int i = 0; i < ChunkLength; ++i)
        rising.Advance(causal, next[i], done(i));
    };
    chunk == 0 ? rise([](int i) { return i; }) : rise([](int) { return Taps; });
  }

  const double   last = edgeAt(length - 1);
  RecursionState falling(last);
  double         above = last; // The anticausal recursion lags a sample behind its position.
  double         before[Taps];
  const auto     fetch = [&](int chunk) {
#pragma unroll
    for (int tap = 0; tap < Taps; ++tap)
      before[tap] = kept(std::max(chunk, 0), tap);
  };
  fetch(chunks - 1);
  for (int chunk = chunks - 1; chunk >= 0; --chunk)
  {
    advance(chunk - 2);
#pragma unroll
    for (int tap = 0; tap < Taps; ++tap)
    {
      rising.inputs[tap] = chunk > 0 ? next[ChunkLength - 1 - tap] : first;
      rising.outputs[tap] = before[tap];
    }
    fetch(chunk - 1);

    Chunk<double> results;
    const auto    run = [&](auto risen, auto fallen) {
#pragma unroll
      for (int i = 0; i < ChunkLength; ++i)
        results[i] = rising.Advance(causal, current[i], risen(i));
#pragma unroll
      for (int i = ChunkLength - 1; i >= 0; above = current[i--])
        results[i] += falling.Advance(anticausal, fallen(i) > 0 ? above : last, fallen(i));
    };
    const int position = chunk * ChunkLength;
    if (chunk > 0 && position + ChunkLength + Taps <= length)
    {
      run([](int) { return Taps; }, [](int) { return Taps; });
    }
    else
    {
      run([&](int i) { return position + i; }, [&](int i) { return length - 1 - position - i; });
    }
    mover.template StoreAs<float>(output, position, results);
  }
}
} // namespace

Plan
RecursiveFilter(const Plan & input, int axis, const Recursion & causal, const Recursion & anticausal, PixelType type)
{
  const Extent lines = SwapAxes(input->domain.Size(), 1, axis);
  const auto   length = static_cast<int>(lines.y);
  const auto   prepare = [=, inputType = input->format.type](const DeviceLimits & limits) {
    constexpr std::int64_t linesToFillAMultiprocessor = 4 * LinesPerBlock;
    const bool repeats = inputType == PixelType::Float32 && type == PixelType::Float32 && !limits.hasSlowDoubles &&
                         lines.x * lines.z >= linesToFillAMultiprocessor * limits.multiprocessors;
    const bool isShort = length <= LongestShortLine;
    const int  threads = isShort ? ShortLineThreads : repeats ? LinesPerBlock : Threads;
    const auto kernel =
      isShort   ? ShortLineKernel
      : repeats ? (axis == 0 ? RepeatingKernel<true> : RepeatingKernel<false>)
                : VisitPixelType(inputType, [axis](auto zero) {
                    return axis == 0 ? RecursiveKernel<decltype(zero), true> : RecursiveKernel<decltype(zero), false>;
                  });
    const auto bundlesOf = [=](const Extent & size) {
      return Bundles(SwapAxes(size, 1, axis), isShort ? ShortLineThreads : LinesPerBlock, isShort || axis != 0);
    };

    Launcher launcher{ isShort ? "short recursion" : repeats ? "repeated recursion" : "recursion", 120 };
    launcher.scratchBytes = [=,
                             kept = isShort   ? 0
                                    : repeats ? Taps * DivideUp(length, ChunkLength)
                                              : PaddedLength(length)](const Extent & size) {
      return sizeof(double) * bundlesOf(size).Blocks() * kept * LinesPerBlock;
    };
    launcher.enqueue = [=](const Operands & given) {
      const Operands operands = given.Transposed(1, axis);
      const Tiling   tiling = bundlesOf(given.output.region.Size());
      Launch(kernel,
             { tiling.Blocks(), threads, isShort ? 0 : LineMoverBytes(threads) },
             operands.stream,
             Pixels(operands.input, operands.output),
             Pixels(operands.output),
             tiling,
             causal,
             anticausal,
             static_cast<double *>(operands.scratch));
    };
    return launcher;
  };
  Step step = *LineStep(input, axis, type, prepare);
  step.doubleOperations = 8 * Taps - 1;
  return ToPlan(std::move(step));
}
} // namespace cudafilters::internal
