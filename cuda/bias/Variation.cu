// Each step of the recurrence rounds, so no regrouping gives its bits. But what a chunk of steps adds depends only
// weakly on the state before it. So all chunks run at once from guessed states, and prefix sums of the gaps between
// neighbours improve the guesses. Once no gap is left, the states are the serial ones. Each sweep settles at least one
// more chunk, and a few dozen usually settle all.
#include "cuda/bias/Variation.cuh"

#include "cuda/exact/OrderedSum.cuh"

namespace cudafilters::internal
{
namespace
{
constexpr int NumbersPerChunk = 128;
constexpr int SweepsPerCheck = 4;

/** ITK counts in `float`, which stops at 2^24. */
__host__ __device__ double
CountAt(std::int64_t position)
{
  return static_cast<double>(std::min<std::int64_t>(position + 1, 1 << 24));
}

__host__ __device__ RunningSpread
Advance(RunningSpread spread, const float * numbers, std::int64_t begin, std::int64_t end)
{
#pragma unroll 4
  for (std::int64_t position = begin; position < end; ++position)
  {
    const double count = CountAt(position);
    const float  number = numbers[position];
    const float  square = (number - spread.mean) * (number - spread.mean);
    spread = { static_cast<float>(spread.mean * (1 - 1 / count) + number / static_cast<float>(count)),
               static_cast<float>(spread.squares + square * (count - 1) / count) };
  }
  return spread;
}

/** The chunks of the numbers from `first` on. */
struct VariationChunks
{
  VariationMemory memory;
  std::int64_t    first;
  std::int64_t    count;

  /** To the end of the chunk before. The mean's is weighed by the count, since later numbers dilute it. */
  __device__ Stretch
  GapBefore(std::int64_t chunk) const
  {
    const RunningSpread & before = memory.ends[chunk - 1];
    const RunningSpread & start = memory.starts[chunk];
    return { (double{ before.mean } - start.mean) * CountAt(first + chunk * NumbersPerChunk),
             double{ before.squares } - start.squares };
  }
};

/** One block, whose threads take equal shares of the chunks. */
__global__ void
__launch_bounds__(SumThreads) CloseGapsKernel(VariationChunks chunks)
{
  const auto         share = DivideUp<std::int64_t>(chunks.count, SumThreads);
  const std::int64_t begin = 1 + ThreadIndex() * share;
  const std::int64_t end = std::min(begin + share, chunks.count);
  const auto         add = [](const Stretch & a, const Stretch & b) {
    return Stretch{ a.ofEven + b.ofEven, a.ofOdd + b.ofOdd };
  };

  // Each thread sums the share before its own, so that the inclusive scan is an exclusive one.
  Stretch total{ 0, 0 };
#pragma unroll 4
  for (std::int64_t chunk = begin - share; chunk >= 1 && chunk < std::min(begin, chunks.count); ++chunk)
  {
    total = add(total, chunks.GapBefore(chunk));
  }
  total = ScanBlock(total, add);

  bool hasGap = false;
#pragma unroll 4
  for (std::int64_t chunk = begin; chunk < end; ++chunk)
  {
    const Stretch gap = chunks.GapBefore(chunk);
    hasGap = hasGap || gap.ofEven != 0 || gap.ofOdd != 0;
    total = add(total, gap);
    const RunningSpread old = chunks.memory.starts[chunk];
    const RunningSpread better{ static_cast<float>(old.mean +
                                                   total.ofEven / CountAt(chunks.first + chunk * NumbersPerChunk)),
                                static_cast<float>(old.squares + total.ofOdd) };
    chunks.memory.starts[chunk] = better;
    chunks.memory.isStale[chunk] = better.mean != old.mean || better.squares != old.squares;
  }
  const int  mismatches = __syncthreads_count(hasGap);
  const bool isLost = __syncthreads_or(!std::isfinite(total.ofEven + total.ofOdd)) != 0;
  if (ThreadIndex() == 0)
  {
    *chunks.memory.mismatches = isLost ? -1 : mismatches;
  }
}

RunningSpread
AdvanceInChunks(Stream                  stream,
                const RunningSpread &   head,
                const float *           numbers,
                std::int64_t            first,
                std::int64_t            end,
                const VariationMemory & memory)
{
  const VariationChunks chunks{ memory, first, DivideUp<std::int64_t>(end - first, NumbersPerChunk) };
  FillItems(stream, { chunks.count }, memory.starts, head);
  FillItems(stream, { chunks.count }, memory.isStale, true);
  for (int mismatches = 1; mismatches != 0; mismatches = Fetch(stream, memory.mismatches))
  {
    if (mismatches < 0)
    {
      return { NAN, NAN };
    }
    for (int sweep = 0; sweep < SweepsPerCheck; ++sweep)
    {
      ForEachItem(stream, { chunks.count }, [=] __device__(std::int64_t chunk) {
        if (const std::int64_t begin = first + chunk * NumbersPerChunk; memory.isStale[chunk])
        {
          memory.ends[chunk] = Advance(memory.starts[chunk], numbers, begin, std::min(begin + NumbersPerChunk, end));
          memory.isStale[chunk] = false;
        }
      });
      Launch(CloseGapsKernel, { 1, SumThreads, sizeof(Stretch) * SumThreads / WarpSize }, stream, chunks);
    }
  }
  return Fetch(stream, memory.ends + chunks.count - 1);
}
} // namespace

VariationMemory::VariationMemory(Scratch & scratch, std::int64_t most)
  : starts(scratch.Take<RunningSpread>(most / NumbersPerChunk + 1))
  , ends(scratch.Take<RunningSpread>(most / NumbersPerChunk + 1))
  , isStale(scratch.Take<bool>(most / NumbersPerChunk + 1))
  , mismatches(scratch.Take<int>(1))
{}

float
CoefficientOfVariation(Stream stream, const float * numbers, std::int64_t count, const VariationMemory & memory)
{
  // The first steps depend strongly on their state, and would cost many sweeps.
  const std::int64_t first = std::min(count, GlobalTuning().serialSteps);
  RunningSpread      spread = Advance({}, Fetch(stream, numbers, first).data(), 0, first);
  spread = first < count ? AdvanceInChunks(stream, spread, numbers, first, count, memory) : spread;
  if (!std::isfinite(spread.mean + spread.squares))
  {
    throw GpuUnavailable("the bias field is not finite");
  }
  return static_cast<float>(std::sqrt(spread.squares / (CountAt(count - 1) - 1))) / spread.mean;
}
} // namespace cudafilters::internal
