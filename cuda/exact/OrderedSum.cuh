#ifndef cudafilters_OrderedSum_cuh
#define cudafilters_OrderedSum_cuh

#include "cuda/device/Items.cuh"
#include "cuda/exact/Libm.cuh"

/** The sum that one thread gets by adding terms in turn, found in parallel. No term may be negative.
 *
 * Between two powers of two, all sums are multiples of one unit. What some terms add to such a sum depends only on
 * whether it is an even multiple, which decides ties. So two trial sums describe any stretch of terms, and stretches
 * can be joined in any grouping. An ordinary prefix sum guesses the power of two for each chunk of terms. One block
 * then walks the chunks, and opens those in which the sum passes a power, or for which the guess was wrong. */
namespace cudafilters::internal
{
constexpr int SumThreads = 256;
constexpr int RunsPerChunk = 4 * SumThreads;

/** Describes consecutive terms by two trial sums: those that start at a binade's lowest even and lowest odd number. */
struct Stretch
{
  double ofEven;
  double ofOdd;
};

/** The doubles that share one exponent, and so lie between two neighbouring powers of two. */
class Binade
{
public:
  __device__ explicit Binade(double member)
    : m_Bits(BitCast<std::uint64_t>(member) >> 52 << 52)
  {}

  __device__ bool
  Has(double number) const
  {
    return Binade(number).m_Bits == m_Bits;
  }

  __device__ Stretch
  NoTerms() const
  {
    return { BitCast<double>(m_Bits), BitCast<double>(m_Bits + 1) };
  }

  /** Exact if the result lies in this binade, and otherwise some number above it. */
  __device__ double
  Add(double sum, const Stretch & stretch) const
  {
    const bool isOdd = (BitCast<std::uint64_t>(sum) & 1) != 0;
    return sum + (isOdd ? stretch.ofOdd - NoTerms().ofOdd : stretch.ofEven - NoTerms().ofEven);
  }

  __device__ Stretch
  Join(const Stretch & first, const Stretch & second) const
  {
    return { Add(first.ofEven, second), Add(first.ofOdd, second) };
  }

  template <typename TTerms>
  __device__ Stretch
  OfRun(const TTerms & terms, std::int64_t run) const
  {
    Stretch stretch = NoTerms();
    if (run < terms.runs)
    {
      terms.Visit(run, [&](double term) { stretch = { stretch.ofEven + term, stretch.ofOdd + term }; });
    }
    return stretch;
  }

private:
  std::uint64_t m_Bits;
};

struct SumChunk
{
  /** At first the chunk's own approximate total, and after GuessKernel the approximate sum of all terms before it. */
  double  guess;
  Stretch stretch;
};

/** An inclusive scan over the block's threads. On an H100, 2^18 such scans take 0.59 ms, and 0.83 ms with CUB 2.8's
 * BlockScan or WarpScan. */
template <typename TJoin>
__device__ Stretch
ScanBlock(Stretch own, TJoin join)
{
  const int lane = ThreadIndex() % WarpSize;
  for (int distance = 1; distance < WarpSize; distance *= 2)
  {
    const Stretch before{ __shfl_up_sync(~0U, own.ofEven, distance), __shfl_up_sync(~0U, own.ofOdd, distance) };
    own = lane >= distance ? join(before, own) : own;
  }
  auto * const ofWarps = SharedMemory<Stretch>();
  __syncthreads();
  if (lane == WarpSize - 1)
  {
    ofWarps[ThreadIndex() / WarpSize] = own;
  }
  __syncthreads();
  for (int warp = ThreadIndex() / WarpSize - 1; warp >= 0; --warp)
  {
    own = join(ofWarps[warp], own);
  }
  return own;
}

__device__ inline double
ScanBlock(double own)
{
  return ScanBlock({ own, 0 }, [](const Stretch & a, const Stretch & b) { return Stretch{ a.ofEven + b.ofEven, 0 }; })
    .ofEven;
}

/** Gives one thread's value to the whole block. */
template <typename T>
__device__ T
ShareInBlock(const T & value, int thread)
{
  __syncthreads();
  if (ThreadIndex() == thread)
  {
    *SharedMemory<T>() = value;
  }
  __syncthreads();
  return *SharedMemory<T>();
}

/** The block adds items [next, end) to `sum`, and stops early if that is no longer finite. An item during which the sum
 * leaves its binade goes to `addExactly`. */
template <typename TStretchOf, typename TAddExactly>
__device__ double
AddInOrder(double sum, std::int64_t next, std::int64_t end, TStretchOf stretchOf, TAddExactly addExactly)
{
  while (next < end && std::isfinite(sum))
  {
    const Binade       binade(sum);
    const std::int64_t item = next + ThreadIndex();
    const Stretch      own = item < end ? stretchOf(item, binade) : binade.NoTerms();
    const double       after =
      binade.Add(sum, ScanBlock(own, [&](const Stretch & a, const Stretch & b) { return binade.Join(a, b); }));
    const int inside = __syncthreads_count(binade.Has(after));
    sum = inside > 0 ? ShareInBlock(after, inside - 1) : sum;
    next += inside;
    if (inside < SumThreads)
    {
      sum = addExactly(next++, sum);
    }
  }
  return sum;
}

/** The chunks of several sums. Each sum has `count` of them, and one more for its total. */
struct SumChunks
{
  SumChunk *   all;
  std::int64_t count;

  __device__ SumChunk *
  Of(std::int64_t sum) const
  {
    return all + sum * (count + 1);
  }
};

template <typename TSums>
__global__ void
__launch_bounds__(SumThreads) RoughTotalsKernel(TSums sums, SumChunks chunks)
{
  const auto         terms = sums[blockIdx.x / chunks.count];
  const std::int64_t first = blockIdx.x % chunks.count * RunsPerChunk;
  double             total = 0;
  for (std::int64_t run = first + ThreadIndex(); run < std::min(first + RunsPerChunk, terms.runs); run += SumThreads)
  {
    terms.Visit(run, [&](double term) { total += term; });
  }
  total = ScanBlock(total);
  if (ThreadIndex() == SumThreads - 1)
  {
    chunks.Of(blockIdx.x / chunks.count)[blockIdx.x % chunks.count].guess = total;
  }
}

/** Turns the chunks' totals into their exclusive prefix sums. One more entry, after the last, gets the total. */
template <int VBatch = 8>
__global__ void
__launch_bounds__(SumThreads) GuessKernel(const double * starts, SumChunks ofAll)
{
  SumChunk * const   chunks = ofAll.Of(blockIdx.x);
  const std::int64_t count = ofAll.count;
  double             sum = starts[blockIdx.x];
  for (std::int64_t first = VBatch * ThreadIndex(); first - VBatch * ThreadIndex() <= count;
       first += VBatch * SumThreads)
  {
    double totals[VBatch];
    double own = 0;
#pragma unroll
    for (int i = 0; i < VBatch; ++i)
    {
      own += totals[i] = first + i < count ? chunks[first + i].guess : 0;
    }
    const double after = sum + ScanBlock(own);
    double       before = std::isfinite(after) ? std::max(after - own, 0.0) : after;
#pragma unroll
    for (int i = 0; i < VBatch && first + i <= count; before += totals[i++])
    {
      chunks[first + i].guess = before;
    }
    sum = ShareInBlock(after, SumThreads - 1);
  }
}

template <typename TSums>
__global__ void
__launch_bounds__(SumThreads) StretchesKernel(TSums sums, SumChunks chunks)
{
  const auto   terms = sums[blockIdx.x / chunks.count];
  SumChunk &   chunk = chunks.Of(blockIdx.x / chunks.count)[blockIdx.x % chunks.count];
  const Binade binade(chunk.guess);
  const auto   join = [&](const Stretch & a, const Stretch & b) { return binade.Join(a, b); };
  Stretch      stretch = binade.NoTerms();
  for (std::int64_t first = blockIdx.x % chunks.count * RunsPerChunk, end = std::min(first + RunsPerChunk, terms.runs);
       first < end;
       first += SumThreads)
  {
    stretch = join(stretch, ScanBlock(binade.OfRun(terms, first + ThreadIndex()), join));
  }
  if (ThreadIndex() == SumThreads - 1)
  {
    chunk.stretch = stretch;
  }
}

template <typename TSums>
__global__ void
__launch_bounds__(SumThreads) WalkKernel(TSums sums, const double * starts, SumChunks ofAll, double * results)
{
  const auto             terms = sums[blockIdx.x];
  const SumChunk * const chunks = ofAll.Of(blockIdx.x);
  const std::int64_t     count = ofAll.count;
  const auto             addRun = [&](std::int64_t run, double sum) {
    terms.Visit(run, [&](double term) { sum += term; });
    return sum;
  };
  const auto addChunk = [&](std::int64_t chunk, double sum) {
    const auto         ofRun = [&](std::int64_t run, const Binade & binade) { return binade.OfRun(terms, run); };
    const std::int64_t first = chunk * RunsPerChunk;
    return AddInOrder(sum, first, std::min(first + RunsPerChunk, terms.runs), ofRun, addRun);
  };
  const auto ofChunk = [&](std::int64_t chunk, const Binade & binade) {
    return binade.Has(chunks[chunk].guess) ? chunks[chunk].stretch : Stretch{ HUGE_VAL, HUGE_VAL };
  };

  const double rough = chunks[count].guess;
  const double sum = std::isnan(rough) ? rough : AddInOrder(starts[blockIdx.x], 0, count, ofChunk, addChunk);
  __syncthreads();
  if (ThreadIndex() == 0)
  {
    results[blockIdx.x] = sum;
  }
}

inline std::size_t
OrderedSumScratchBytes(std::int64_t runs)
{
  return sizeof(SumChunk) * (DivideUp<std::int64_t>(runs, RunsPerChunk) + 1);
}

/** Adds the terms `sums[i]` to `starts[i]`; `results` may be the same place. Those terms come in `terms.runs` short
 * runs, at most `mostRuns`, and `terms.Visit(run, add)` calls `add` with each term of a run. Each sum needs its own
 * scratch. */
template <typename TSums>
void
EnqueueOrderedSums(Stream         stream,
                   const TSums &  sums,
                   std::int64_t   sumCount,
                   std::int64_t   mostRuns,
                   const double * starts,
                   double *       results,
                   void *         scratch)
{
  constexpr std::size_t sharedBytes = sizeof(Stretch) * SumThreads / WarpSize;
  const SumChunks       chunks{ static_cast<SumChunk *>(scratch), DivideUp<std::int64_t>(mostRuns, RunsPerChunk) };
  const LaunchShape     byChunk{ sumCount * chunks.count, SumThreads, sharedBytes };
  const LaunchShape     bySum{ sumCount, SumThreads, sharedBytes };
  Launch(RoughTotalsKernel<TSums>, byChunk, stream, sums, chunks);
  Launch(GuessKernel<>, bySum, stream, starts, chunks);
  Launch(StretchesKernel<TSums>, byChunk, stream, sums, chunks);
  Launch(WalkKernel<TSums>, bySum, stream, sums, starts, chunks, results);
}

template <typename TTerms>
struct OneSum
{
  TTerms terms;

  __device__ TTerms
  operator[](std::int64_t /*sum*/) const
  {
    return terms;
  }
};

/** The terms must have at least one run. */
template <typename TTerms>
void
EnqueueOrderedSum(Stream stream, const TTerms & terms, const double * start, double * result, void * scratch)
{
  EnqueueOrderedSums(stream, OneSum<TTerms>{ terms }, 1, terms.runs, start, result, scratch);
}
} // namespace cudafilters::internal

#endif
