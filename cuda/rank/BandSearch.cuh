#ifndef cudafilters_BandSearch_cuh
#define cudafilters_BandSearch_cuh

#include "cuda/rank/SampleSets.cuh"
#include "cuda/rank/Selection.h"

/** What a block does with the samples of its tile, for one band of keys. */
namespace cudafilters::internal::sets
{
constexpr int BandThreads = 256;
constexpr int MostBands = 255;

/** The block's state in shared memory. The samples follow it, and then the sets. */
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
  TileShape   shape;
  Coordinates coordinates;
  Coordinates unravelOutput;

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

  /** The words for the counts, which are indexed by an output's column and a sample's row and plane. They share their
   * memory with the sets. */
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
    return sizeof(BandState<TBits>) + sizeof(unsigned int) * Words() + sizeof(Sample<TBits>) * SortSlot(shape.samples);
  }

  __device__ static BandState<TBits> &
  State()
  {
    return *SharedMemory<BandState<TBits>>();
  }

  __device__ static Sample<TBits> &
  SampleAt(int index)
  {
    return reinterpret_cast<Sample<TBits> *>(&State() + 1)[SortSlot(index)];
  }

  __device__ unsigned int *
  Sets() const
  {
    return reinterpret_cast<unsigned int *>(&SampleAt(shape.samples));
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
    for (int i = ThreadIndex(); i < shape.samples; i += BandThreads)
    {
      // Irrational steps, in units of 2^-32, spread evenly and follow no pattern in the image.
      const Triple<unsigned int> share =
        Triple<unsigned int>{ 0xD1B54A33, 0xABC98389, 0x8CB92BA7 } * Convert<unsigned int>(Int3{ i, i, i });
      const Int3 at =
        corner + Convert<int>(Triple<unsigned int>{
                   __umulhi(share.x, Reach().x), __umulhi(share.y, Reach().y), __umulhi(share.z, Reach().z) });
      SampleAt(i) = Sample<TBits>::Of(keys.Encode(RowAt(at)[input.Clamp(at).x]), 0);
    }
    SortSamples(&SampleAt(0), shape.samples, Sets(), Words());
    if (const int edge = ThreadIndex(); edge <= bands)
    {
      State().edges[edge] = edge == 0 ? 0 : edge == bands ? Highest : SampleAt(edge * shape.samples / bands).Key();
    }
    __syncthreads();
  }

  /** The bounds of the tile's samples that count, relative to its corner. */
  struct Present
  {
    Int3 begin;
    Int3 end;
  };

  /** A warp reads a few rows of one plane. Each lane counts for one column of outputs. */
  template <int VRows>
  __device__ void
  ReadRows(const Int3 & corner, const Present & present, int firstY, int z, const Band<TBits> & band) const
  {
    const int     lane = ThreadIndex() % WarpSize;
    const auto    lanesFrom = [](int first) { return __funnelshift_lc(0, ~0U, std::max(first, 0)); };
    const TBits * rows[VRows];
    int           cells[VRows];
    unsigned int  below[VRows]{};
#pragma unroll
    for (int i = 0; i < VRows; ++i)
    {
      rows[i] = RowAt(corner + Int3{ 0, firstY + i, z });
      cells[i] = PositionOf(z, 2) * shape.Inputs().y + PositionOf(firstY + i, 1);
    }
    for (int first = 0; first < present.end.x; first += WarpSize)
    {
      const int          x = first + lane;
      const unsigned int window = lanesFrom(lane - first) & ~lanesFrom(lane + 2 * radius.x + 1 - first);
      Register<TBits>    loaded[VRows];
      unsigned int       inBand[VRows];
      int                listed = 0;
#pragma unroll
      for (int i = 0; i < VRows; ++i)
      {
        loaded[i] = keys.Encode(__ldg(rows[i] + input.Clamp({ corner.x + x }).x));
      }
#pragma unroll
      for (int i = 0; i < VRows; ++i)
      {
        const bool         isPresent = present.begin.x <= x && x < present.end.x && firstY + i < present.end.y;
        const unsigned int areBelow = __ballot_sync(~0U, isPresent && loaded[i] < band.low);
        inBand[i] = __ballot_sync(~0U, isPresent && loaded[i] < band.high) & ~areBelow;
        below[i] += __popc(areBelow & window);
        listed += __popc(inBand[i]);
      }
      if (listed == 0)
      {
        continue;
      }
      int next = __shfl_sync(~0U, lane == 0 ? atomicAdd(&State().listed, listed) : 0, 0);
#pragma unroll
      for (int i = 0; i < VRows; next += __popc(inBand[i++]))
      {
        const int index = next + __popc(inBand[i] & ~lanesFrom(lane));
        if ((inBand[i] >> lane & 1) != 0 && index < shape.samples)
        {
          SampleAt(index) =
            Sample<TBits>::Of(static_cast<TBits>(loaded[i]), cells[i] * shape.Inputs().x + PositionOf(x, 0));
        }
      }
    }
    if (lane < shape.outputs.x)
    {
#pragma unroll
      for (int i = 0; i < VRows; ++i)
      {
        atomicAdd(&Sets()[(firstY + i < present.end.y ? cells[i] : 0) * shape.outputs.x + lane], below[i]);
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
    const Present present = choice.cropped ? Present{ Max(input.begin - corner, {}), Min(input.end - corner, Reach()) }
                                           : Present{ {}, Reach() };
    const int     height = RoundUp(present.end.y - present.begin.y, rowsTogether);
    for (int y = ThreadIndex() / WarpSize * rowsTogether, z = present.begin.z; z < present.end.z; y -= height, ++z)
    {
      for (; y < height; y += BandThreads / WarpSize * rowsTogether)
      {
        ReadRows<rowsTogether>(corner, present, present.begin.y + y, z, band);
      }
    }
    __syncthreads();
    return State().listed;
  }

  /** The rank of an output's result among its window's samples in and above the band. It is negative if the result lies
   * below the band. */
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

  /** Sorts the listed samples, and returns the shape that their sets will have. */
  __device__ TileShape
  SortListed(int listed) const
  {
    TileShape used = shape;
    used.samples = std::min(RoundUp(listed, BandThreads), shape.samples);
    for (int index = listed + ThreadIndex(); index < used.samples; index += BandThreads)
    {
      SampleAt(index) = Sample<TBits>::Of(Highest, Nowhere);
    }
    SortSamples(&SampleAt(0), used.samples, Sets(), Words());
    return used;
  }
};
} // namespace cudafilters::internal::sets

#endif
