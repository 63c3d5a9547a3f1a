// The windows of a tile overlap so much that their results lie close together among its samples. So a block goes up
// through narrow bands of values. For each it reads all samples, counts those below the band, and sorts those within.
#include "cuda/rank/Selection.h"

#include "cuda/rank/SampleSets.cuh"

namespace cudafilters::internal::sets
{
namespace
{
constexpr int BandThreads = 256;
constexpr int OutputsPerThread = 4;
constexpr int MostBands = 255;

/** Bands are planned from a few samples, so they leave room. */
constexpr double BandFill = 0.75;

/** What follows the sets and the samples in shared memory. */
template <typename TBits>
struct alignas(16) BandState
{
  int   listed;
  TBits edges[MostBands + 1];
};

/** The keys from `low` up to, but not including, `high`. */
template <typename TBits>
struct Band
{
  TBits low;
  TBits high;
};

template <typename TBits>
struct BandSearch
{
  static constexpr TBits Highest = std::numeric_limits<TBits>::max();

  Int3 radius;

  /** Samples that lie in all windows along an axis share one position there. */
  TileShape shape;
  Unravel   unravelPosition;
  Unravel   unravelOutput;

  int           bands;
  Choice        choice;
  KeyMap<TBits> keys;
  Pixels        input{};
  Pixels        output{};

  constexpr Int3
  Reach() const
  {
    return shape.outputs + radius + radius;
  }

  /** By an output's column, and the position of a sample's row and plane. They lie where the sets will. */
  constexpr int
  CountWords() const
  {
    return shape.outputs.x * shape.Inputs().y * shape.Inputs().z;
  }

  constexpr int
  Words() const
  {
    return RoundUp(std::max(CountWords(), shape.AllSetWords()), QuadSize);
  }

  constexpr std::size_t
  SharedBytes() const
  {
    return sizeof(BandState<TBits>) + sizeof(unsigned int) * Words() +
           sizeof(Sample<TBits>) * SortSlot(shape.Samples());
  }

  __device__ static BandState<TBits> &
  State()
  {
    return *SharedMemory<BandState<TBits>>();
  }

  __device__ static unsigned int *
  Sets()
  {
    return reinterpret_cast<unsigned int *>(&State() + 1);
  }

  __device__ Sample<TBits> &
  SampleAt(int index) const
  {
    return reinterpret_cast<Sample<TBits> *>(Sets() + Words())[SortSlot(index)];
  }

  __device__ int
  PositionOf(int coordinate, int axis) const
  {
    return std::max(std::min(coordinate, shape.diameter[axis]), coordinate - 2 * radius[axis] + shape.diameter[axis]);
  }

  __device__ const TBits *
  RowAt(const Int3 & at) const
  {
    const Int3 nearest = input.Clamp(at);
    return input.Row<TBits>(nearest.y, nearest.z);
  }

  /** Cuts the keys into bands of about equally many samples. */
  __device__ void
  PlanBands(const Int3 & corner) const
  {
    for (int i = ThreadIndex(); i < shape.Samples(); i += BandThreads)
    {
      // Irrational steps, in units of 2^-32, spread evenly and follow no pattern in the image.
      const Triple<unsigned int> share =
        Triple<unsigned int>{ 0xD1B54A33, 0xABC98389, 0x8CB92BA7 } * Convert<unsigned int>(Int3{ i, i, i });
      const Int3 at =
        corner + Convert<int>(Triple<unsigned int>{
                   __umulhi(share.x, Reach().x), __umulhi(share.y, Reach().y), __umulhi(share.z, Reach().z) });
      SampleAt(i) = Sample<TBits>::Of(keys.Encode(RowAt(at)[input.Clamp(at).x]), 0);
    }
    BlockSort(&SampleAt(0), shape.log2Samples);
    if (const int edge = ThreadIndex(); edge <= bands)
    {
      State().edges[edge] = edge == 0 ? 0 : edge == bands ? Highest : SampleAt(edge * shape.Samples() / bands).Key();
    }
    __syncthreads();
  }

  /** By a warp, for a few rows of one plane. Each lane counts for one column of outputs. */
  template <int VRows>
  __device__ void
  ReadRows(const Int3 & corner, int firstY, int z, const Band<TBits> & band) const
  {
    const int     lane = ThreadIndex() % WarpSize;
    const TBits * rows[VRows];
    bool          hasRow[VRows];
    int           cells[VRows];
    unsigned int  below[VRows]{};
#pragma unroll
    for (int i = 0; i < VRows; ++i)
    {
      const Int3 at = corner + Int3{ 0, firstY + i, z };
      rows[i] = RowAt(at);
      hasRow[i] = firstY + i < Reach().y && (!choice.cropped || input.HasRow(at.y, at.z));
      cells[i] = PositionOf(z, 2) * shape.Inputs().y + PositionOf(firstY + i, 1);
    }
    for (int first = 0; first < Reach().x; first += WarpSize)
    {
      const int  x = first + lane;
      const bool hasColumn = x < Reach().x && (!choice.cropped || input.HasColumn(corner.x + x));
      TBits      loaded[VRows];
#pragma unroll
      for (int i = 0; i < VRows; ++i)
      {
        loaded[i] = rows[i][input.Clamp({ corner.x + x }).x];
      }
      const auto lanesBefore = [&](int end) {
        return static_cast<unsigned int>((1ULL << std::clamp(end - first, 0, +WarpSize)) - 1);
      };
      const unsigned int window = lanesBefore(lane + 2 * radius.x + 1) & ~lanesBefore(lane);
#pragma unroll
      for (int i = 0; i < VRows; ++i)
      {
        const TBits key = keys.Encode(loaded[i]);
        const bool  isPresent = hasColumn && hasRow[i];
        below[i] += __popc(__ballot_sync(~0U, isPresent && key < band.low) & window);
        if (isPresent && key >= band.low && key < band.high)
        {
          if (const int index = atomicAdd(&State().listed, 1); index < shape.Samples())
          {
            SampleAt(index) = Sample<TBits>::Of(key, cells[i] * shape.Inputs().x + PositionOf(x, 0));
          }
        }
      }
    }
#pragma unroll
    for (int i = 0; i < VRows; ++i)
    {
      if (hasRow[i] && lane < shape.outputs.x)
      {
        atomicAdd(&Sets()[cells[i] * shape.outputs.x + lane], below[i]);
      }
    }
  }

  /** Returns how many samples lie in the band. As many as fit are listed. */
  __device__ int
  ReadSamples(const Int3 & corner, const Band<TBits> & band) const
  {
    constexpr int rowsTogether = 4;
    for (int word = ThreadIndex(); word < CountWords(); word += BandThreads)
    {
      Sets()[word] = 0;
    }
    if (ThreadIndex() == 0)
    {
      State().listed = 0;
    }
    __syncthreads();
    const int groups = DivideUp(Reach().y, rowsTogether);
    for (int group = ThreadIndex() / WarpSize; group < groups * Reach().z; group += BandThreads / WarpSize)
    {
      ReadRows<rowsTogether>(corner, group % groups * rowsTogether, group / groups, band);
    }
    __syncthreads();
    return State().listed;
  }

  /** How many of its window's samples in the band, or above it, come before an output's own. Negative if that is below.
   */
  __device__ int
  PlaceInBand(const Int3 & origin, const Int3 & offset) const
  {
    const Int3 at = origin + offset;
    const Int3 window =
      choice.cropped ? input.Clamp(at + radius) - input.Clamp(at - radius) + Int3{ 1, 1, 1 } : WindowSize(radius);
    auto place = static_cast<int>(choice.PositionAmong(Volume(window)));
    for (int z = offset.z; z <= offset.z + shape.diameter.z; ++z)
    {
      for (int y = offset.y; y <= offset.y + shape.diameter.y; ++y)
      {
        place -= static_cast<int>(Sets()[(z * shape.Inputs().y + y) * shape.outputs.x + offset.x]);
      }
    }
    return place;
  }

  /** Returns the shape of their sets. */
  __device__ TileShape
  SortListed(int listed) const
  {
    constexpr int fewestLog2Samples = 7;
    TileShape     used = shape;
    while (used.log2Samples > fewestLog2Samples && listed <= used.Samples() / 2)
    {
      --used.log2Samples;
    }
    for (int index = listed + ThreadIndex(); index < used.Samples(); index += BandThreads)
    {
      SampleAt(index) = Sample<TBits>::Of(Highest, Nowhere);
    }
    BlockSort(&SampleAt(0), used.log2Samples);
    return used;
  }
};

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

/** The key at which a band ends belongs to none. So any number of samples may have it, and the next band's counts tell
 * whether it is a result. */
template <typename TBits>
__global__ void
__launch_bounds__(BandThreads) SortedBandsKernel(const __grid_constant__ BandSearch<TBits> search, Tiling tiling)
{
  using Result = std::optional<TBits>;
  const Int3          corner = tiling.Origin() - search.radius;
  const TBits * const edges = search.State().edges;
  OpenOutputs<TBits>  outputs(search, tiling.Origin());
  search.PlanBands(corner);

  int edge = std::min(static_cast<int>(search.choice.rank * static_cast<float>(search.bands)), search.bands - 1);
  Band<TBits> band{ edges[edge], edges[edge + 1] };
  for (bool descends = true;;)
  {
    const int  listed = search.ReadSamples(corner, band);
    const bool isAnyBelow = outputs.Place();
    if (descends && isAnyBelow)
    {
      for (; edges[edge] == band.low; --edge)
      {
      }
      band = { edges[edge], band.low };
      continue;
    }
    descends = false;
    if (isAnyBelow && !outputs.Close([&](const Int3 &, int place) {
          return place < 0 ? Result(static_cast<TBits>(band.low - 1)) : Result();
        }))
    {
      return;
    }

    if (listed > 0)
    {
      const TileShape used = search.SortListed(listed);
      if (const int room = used.Samples(); listed > room)
      {
        band.high = search.SampleAt(static_cast<int>(BandFill * room) * room / listed).Key();
        continue;
      }
      BuildSets(&search.SampleAt(0), search.Sets(), used, search.unravelPosition);
      __syncthreads();
      const auto member = [&](const Int3 & offset, int place) {
        const int index = FindMember<true>(Box(search.Sets(), used, offset), used.SetWords() / QuadSize, place);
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

template <typename TBits>
std::optional<Launcher>
PrepareBands(const Selection & selection, const DeviceLimits & limits)
{
  constexpr int    mostLog2Samples = 12;
  constexpr int    fewestLog2Samples = 9;
  constexpr double costToRead = 25;
  constexpr double mostCostOfATile = 2e9; // About a tenth of a second.

  const Extent radius = selection.element.Radius();
  const Extent tile = Min(radius.z > 0 ? Extent{ 16, 8, 8 } : Extent{ WarpSize, 32, 1 }, selection.imageSize);
  const Int3   outputs = Convert<int>(tile);
  const double samples = Volume(Convert<double>(tile + radius + radius));
  const double spread = samples - Volume(Convert<double>(WindowSize(radius)));

  // Measured beside the sorted tile, which has more threads and fewer barriers.
  const double waiting = radius.z > 0 ? 2.4 : 1.7;
  for (int log2Samples = mostLog2Samples; log2Samples >= fewestLog2Samples; --log2Samples)
  {
    const TileShape   shape{ Min(Convert<int>(radius + radius), outputs - Int3{ 1, 1, 1 }), outputs, log2Samples };
    const double      perBand = BandFill * shape.Samples();
    const int         bands = static_cast<int>(std::min<double>(std::ceil(samples / perBand), MostBands));
    BandSearch<TBits> search{
      Convert<int>(radius),         shape, Unravel(shape.Inputs()), Unravel(outputs), bands, selection.choice,
      KeyMap<TBits>(selection.type)
    };

    // The results lie within `spread` samples of each other, and as a rule within a third of that.
    const double sorted = 1 + spread / 3 / perBand;
    const double cost = (0.5 + 1.5 * sorted) * costToRead * samples + (0.5 + sorted) * shape.SortCost<TBits>() +
                        sorted * 6 * shape.SetWords() * Volume(outputs);
    if (search.SharedBytes() > limits.sharedMemoryPerBlock || cost > mostCostOfATile)
    {
      continue;
    }
    Launcher launcher{ "sorted bands", waiting * cost / Volume(outputs), tile };
    launcher.block = tile;
    launcher.enqueue = [search](const Operands & operands) {
      BandSearch<TBits> placed = search;
      placed.input = Pixels(operands.input, operands.output);
      placed.output = Pixels(operands.output);
      const Tiling tiling(operands.output.region.Size(), search.shape.outputs);
      Launch(SortedBandsKernel<TBits>,
             { tiling.Blocks(), BandThreads, search.SharedBytes() },
             operands.stream,
             placed,
             tiling);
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
