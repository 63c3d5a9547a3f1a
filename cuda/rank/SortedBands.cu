// The windows of a tile overlap so much that their results lie close together among its samples. So a block goes up
// through narrow bands of values. For each it reads all samples, counts those below the band, and sorts those within.
#include "cuda/rank/Selection.h"

#include "cuda/rank/BandSearch.cuh"

namespace cudafilters::internal::sets
{
namespace
{
constexpr int OutputsPerThread = 4;

/** Bands are planned from a few samples, so they aim to fill only this share of the list. */
constexpr double BandFill = 0.75;

/** A thread's outputs that have no result yet. */
template <typename TBits>
class OpenOutputs
{
public:
  __device__ OpenOutputs(const BandSearch<TBits> & search, const Int3 & origin)
    : m_Search(search)
    , m_Origin(origin)
  {
    for (int i = 0; i < OutputsPerThread; ++i)
    {
      m_Open |=
        i * BandThreads + ThreadIndex() < Volume(search.shape.outputs) && search.output.Has(origin + OffsetOf(i))
          ? 1 << i
          : 0;
    }
  }

  /** One bit for each. */
  __device__ int &
  Mask()
  {
    return m_Open;
  }

  /** After ReadSamples. Returns whether any of the block's results lies below the band. */
  __device__ bool
  Place()
  {
    bool isBelow = false;
    ForEach([&](int i) {
      m_Places[i] = m_Search.PlaceInBand(m_Origin, OffsetOf(i));
      isBelow = isBelow || m_Places[i] < 0;
    });
    return __syncthreads_or(isBelow) != 0;
  }

  /** `keyAt(offset, place)` may give an output its result. Returns whether any of the block's remains. */
  template <typename TKeyAt>
  __device__ bool
  Close(TKeyAt keyAt)
  {
    ForEach([&](int i) {
      if (const std::optional<TBits> key = keyAt(OffsetOf(i), m_Places[i]))
      {
        m_Search.output.template At<TBits>(m_Origin + OffsetOf(i)) = m_Search.keys.Decode(*key);
        m_Open &= ~(1 << i);
      }
    });
    return __syncthreads_or(m_Open) != 0;
  }

private:
  __device__ Int3
  OffsetOf(int i) const
  {
    return m_Search.unravelOutput(i * BandThreads + ThreadIndex());
  }

  template <typename TVisit>
  __device__ void
  ForEach(TVisit visit) const
  {
#pragma unroll 1
    for (int i = 0; i < OutputsPerThread; ++i)
    {
      if ((m_Open >> i & 1) != 0)
      {
        visit(i);
      }
    }
  }

  const BandSearch<TBits> & m_Search;
  Int3                      m_Origin;
  int                       m_Open = 0;
  int                       m_Places[OutputsPerThread]{};
};

/** How far a block has come. */
template <typename TBits>
struct Progress
{
  Band<TBits> band;
  int         edge;
  bool        descends;
};

/** What a block keeps for the next phase. */
template <typename TBits>
struct Pause
{
  Progress<TBits> progress;
  std::uint8_t    openOutputs[BandThreads];
};

/** Reads the samples at most `reads` times.
 *
 * Samples equal to the key at which a band ends are listed in no band. So any number of them may exist, and the next
 * band's counts tell whether that key is a result. */
template <typename TBits>
__device__ __forceinline__ void
SearchBands(const BandSearch<TBits> & search,
            const Int3 &              corner,
            int                       reads,
            Progress<TBits> &         progress,
            OpenOutputs<TBits> &      outputs)
{
  using Result = std::optional<TBits>;
  const TBits * const edges = search.State().edges;
  Band<TBits> &       band = progress.band;
  int &               edge = progress.edge;
  for (; reads > 0; --reads)
  {
    const int  listed = search.ReadSamples(corner, band);
    const bool isAnyBelow = outputs.Place();
    if (progress.descends && isAnyBelow)
    {
      for (; edges[edge] == band.low; --edge)
      {
      }
      band = { edges[edge], band.low };
      continue;
    }
    progress.descends = false;
    if (isAnyBelow && !outputs.Close([&](const Int3 &, int place) {
          return place < 0 ? Result(static_cast<TBits>(band.low - 1)) : Result();
        }))
    {
      return;
    }

    if (listed > 0)
    {
      const TileShape used = search.SortListed(listed);
      if (const int room = used.samples; listed > room)
      {
        band.high = search.SampleAt(static_cast<int>(BandFill * room) * room / listed).Key();
        continue;
      }
      BuildSets(&search.SampleAt(0), search.Sets(), used, search.coordinates);
      __syncthreads();
      const auto member = [&](const Int3 & offset, int place) {
        const int index = FindMember(Box(search.Sets(), used, offset), used.SetWords() / QuadSize, place);
        return index >= 0 ? Result(search.SampleAt(index).Key()) : Result();
      };
      if (!outputs.Close(member))
      {
        return;
      }
    }
    if (band.high == search.Highest)
    {
      outputs.Close([&](const Int3 &, int) { return Result(band.high); });
      return;
    }
    for (; edges[edge] <= band.high; ++edge)
    {
    }
    band = { static_cast<TBits>(band.high + 1), edges[edge] };
  }
}

/** `pauses` is null if there is only one phase. */
template <typename TBits>
__global__ void
__launch_bounds__(BandThreads, sizeof(TBits) <= 2 ? 4 : 2)
  SortedBandsKernel(const __grid_constant__ BandSearch<TBits> search,
                    Tiling                                    tiling,
                    int                                       reads,
                    bool                                      resumes,
                    Pause<TBits> *                            pauses)
{
  const Int3          corner = tiling.Origin() - search.radius;
  const TBits * const edges = search.State().edges;
  OpenOutputs<TBits>  outputs(search, tiling.Origin());
  if (resumes)
  {
    outputs.Mask() = pauses[blockIdx.x].openOutputs[ThreadIndex()];
    if (__syncthreads_or(outputs.Mask()) == 0)
    {
      return;
    }
  }
  search.PlanBands(corner);

  const int edge = std::min(static_cast<int>(search.choice.rank * static_cast<float>(search.bands)), search.bands - 1);
  Progress<TBits> progress =
    resumes ? pauses[blockIdx.x].progress : Progress<TBits>{ { edges[edge], edges[edge + 1] }, edge, true };
  SearchBands(search, corner, reads, progress, outputs);
  if (pauses != nullptr)
  {
    pauses[blockIdx.x].openOutputs[ThreadIndex()] = static_cast<std::uint8_t>(outputs.Mask());
    if (ThreadIndex() == 0)
    {
      pauses[blockIdx.x].progress = progress;
    }
  }
}

/** A volume's tile is a little narrower if a warp then needs one iteration less for each row of samples. */
Extent
BandTile(const Extent & radius)
{
  constexpr int      outputs = BandThreads * OutputsPerThread;
  constexpr int      usualWidth = 16;
  const std::int64_t overhang = (usualWidth + 2 * radius.x) % WarpSize;
  const std::int64_t width = radius.z == 0 ? WarpSize : usualWidth - (overhang <= 4 ? overhang : 0);
  const std::int64_t depth = radius.z == 0 ? 1 : 8;
  return { width, outputs / width / depth, depth };
}

template <typename TBits>
std::optional<Launcher>
PrepareBands(const Selection & selection, const DeviceLimits & limits)
{
  constexpr int    fewestSamples = 512;
  constexpr double costToRead = 16;
  constexpr double mostCostOfARead = 1e9; // About a twentieth of a second.

  const Extent radius = selection.element.Radius();
  const Extent tile = Min(BandTile(radius), selection.imageSize);
  const Int3   outputs = Convert<int>(tile);
  const double samples = Volume(Convert<double>(tile + radius + radius));
  const double read = samples / (outputs.x + 2.0 * radius.x) * RoundUp<std::int64_t>(tile.x + 2 * radius.x, WarpSize);
  const double spread = samples - Volume(Convert<double>(WindowSize(radius)));

  // Measured beside the sorted tile, which has more threads and fewer barriers.
  const double waiting = radius.z > 0 ? 2.3 : 1.7;
  for (int room = SortBatch * BandThreads; room >= fewestSamples; room /= 2)
  {
    const TileShape shape{ Min(Convert<int>(radius + radius), outputs - Int3{ 1, 1, 1 }), outputs, room };
    const double    perBand = BandFill * shape.samples;

    // Medians lie near the middle of the samples, so no band should end there.
    const int bands = static_cast<int>(std::min<double>(std::ceil(samples / perBand), MostBands)) | 1;

    BandSearch<TBits> search{ Convert<int>(radius),         shape, Coordinates(shape.Inputs()),
                              Coordinates(outputs),         bands, selection.choice,
                              KeyMap<TBits>(selection.type) };

    // The results lie within `spread` samples of each other, and as a rule within a third of that.
    const double sorted = 1 + spread / 3 / perBand;
    const double reads = 0.5 + 1.5 * sorted;
    const double cost = reads * costToRead * read +
                        (0.5 + sorted) * (SortCost<TBits>(room, BandThreads) + shape.SetCost()) +
                        sorted * 6 * shape.SetWords() * Volume(outputs);
    if (search.SharedBytes() > limits.sharedMemoryPerBlock || costToRead * read > mostCostOfARead)
    {
      continue;
    }
    // A long search pauses, so that launches stay short. There are phases for the widest spread.
    const double launches = cost / GlobalTuning().launchInstructions;
    const int    readsPerPhase = static_cast<int>(std::clamp(reads / launches, 1.0, 3 * reads));
    const int    phases = launches <= 1 ? 1 : DivideUp(static_cast<int>(3 * reads), readsPerPhase);

    Launcher launcher{ "sorted bands", waiting * cost / Volume(outputs) / phases, tile };
    launcher.block = tile;
    launcher.phases = phases;
    launcher.scratchBytes = [=](const Extent & size) {
      return phases > 1 ? sizeof(Pause<TBits>) * Tiling(size, outputs).Blocks() : 0;
    };
    launcher.enqueue = [=](const Operands & operands) {
      BandSearch<TBits> placed = search;
      placed.input = Pixels(operands.input, operands.output);
      placed.output = Pixels(operands.output);
      const Tiling tiling(operands.output.region.Size(), outputs);
      Launch(SortedBandsKernel<TBits>,
             { tiling.Blocks(), BandThreads, search.SharedBytes() },
             operands.stream,
             placed,
             tiling,
             operands.phase + 1 < phases ? readsPerPhase : std::numeric_limits<int>::max(),
             operands.phase > 0,
             phases > 1 ? static_cast<Pause<TBits> *>(operands.scratch) : nullptr);
    };
    return launcher;
  }
  return std::nullopt;
}
} // namespace
} // namespace cudafilters::internal::sets

namespace cudafilters::internal
{
std::optional<Launcher>
PrepareSortedBands(const Selection & selection, const DeviceLimits & limits)
{
  if (!selection.element.IsBox())
  {
    return std::nullopt;
  }
  return VisitPixelBits(selection.type,
                        [&](auto zero) { return sets::PrepareBands<decltype(zero)>(selection, limits); });
}
} // namespace cudafilters::internal
