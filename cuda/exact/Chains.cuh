#ifndef cudafilters_Chains_cuh
#define cudafilters_Chains_cuh

#include "cuda/device/Items.cuh"

#include <array>

/** Sums whose terms are added strictly in turn, whatever their signs. Each chain of items has a block: its first warp
 * adds, with a lane for each of the item's terms, while the others work out the next terms. So a chain takes the
 * latency of one addition for each item, and the card is busy only if there are many chains. OrderedSum.cuh has no such
 * limit, but takes only `double` terms that are not negative. */
namespace cudafilters::internal
{

template <typename T>
struct PlainSum
{
  T total = 0;

  __device__ void
  Add(T term)
  {
    total += term;
  }
};

/** Kahan's sum, as itk::CompensatedSummation rounds it. */
struct CompensatedSum
{
  double total = 0;
  double excess = 0;

  __device__ void
  Add(double term)
  {
    const double corrected = term - excess;
    const double next = total + corrected;
    excess = next - total - corrected;
    total = next;
  }
};

template <typename TChain>
using TermsOfChain = decltype(std::declval<TChain>().TermsOf(0));

template <typename TSum, typename TChains>
__global__ void
__launch_bounds__(ItemThreads) ChainsKernel(TChains chains)
{
  const auto chain = chains[blockIdx.x];
  using Terms = TermsOfChain<decltype(chain)>;
  constexpr int lanes = std::tuple_size_v<Terms>;

  // An odd pitch puts the lanes' rows into different banks.
  const int tile = ThreadCount() - WarpSize;
  const int pitch = tile + 1;
  auto *    written = SharedMemory<typename Terms::value_type>();
  auto *    ready = written + lanes * pitch;
  TSum      sum{};
  for (std::int64_t first = 0; first - tile < chain.length; first += tile)
  {
    if (const int slot = ThreadIndex() - WarpSize; slot >= 0 && first + slot < chain.length)
    {
      const Terms terms = chain.TermsOf(static_cast<unsigned int>(first + slot));
#pragma unroll
      for (int lane = 0; lane < lanes; ++lane)
      {
        written[lane * pitch + slot] = terms[lane];
      }
    }
    else if (ThreadIndex() < lanes && first > 0)
    {
      const auto * row = ready + ThreadIndex() * pitch;
      const auto   count = static_cast<int>(std::min<std::int64_t>(chain.length - (first - tile), tile));
#pragma unroll 16
      for (int i = 0; i < count; ++i)
      {
        sum.Add(row[i]);
      }
    }
    __syncthreads();
    auto * const filled = written;
    written = ready;
    ready = filled;
  }
  if (ThreadIndex() < lanes)
  {
    chain.Store(ThreadIndex(), sum);
  }
}

/** `chains[i]` has a `length`, gives an array of terms for each item in `TermsOf(item)`, and takes each lane's TSum in
 * `Store(lane, sum)`. `items` is about the length of all chains together. */
template <typename TSum, typename TChains>
void
EnqueueChains(Stream stream, const TChains & chains, std::int64_t count, std::int64_t items)
{
  using Terms = TermsOfChain<decltype(chains[0])>;
  const int threads = items < 512 * count ? 2 * WarpSize : ItemThreads;
  Launch(ChainsKernel<TSum, TChains>, { count, threads, 2 * sizeof(Terms) * (threads - WarpSize + 1) }, stream, chains);
}
} // namespace cudafilters::internal

#endif
