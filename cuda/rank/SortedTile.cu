#include "cuda/rank/Selection.h"

#include "cuda/device/Keys.cuh"
#include "cuda/rank/BlockSort.cuh"

/** A block sorts all samples of its tile's windows once. Each output column, row and plane then
 * gets a bit set over the sorted samples, marking those within its reach. A window is the
 * intersection of three such sets, and its k-th sample is the k-th bit set. */
namespace cudafilters::internal
{
namespace
{
constexpr int WordBits = 32;
constexpr int MostThreads = 512;

/** The position of a sample that no window holds. */
constexpr unsigned int Nowhere = 0xFFFF;

/** A key with its position in the tile, in one integer where both fit. */
template <typename TBits>
struct Sample
{
  std::conditional_t<sizeof(TBits) <= 2, std::uint32_t, std::uint64_t> word;

  __device__ static Sample
  Of(TBits key, unsigned int position)
  {
    return { decltype(word){ key } << 16 | position };
  }
  __device__ TBits
  Key() const
  {
    return static_cast<TBits>(word >> 16);
  }
  __device__ unsigned int
  Position() const
  {
    return word & Nowhere;
  }
  __device__ bool
  operator<(const Sample & other) const
  {
    return word < other.word;
  }
};

template <>
struct Sample<std::uint64_t>
{
  std::uint32_t high;
  std::uint32_t low;
  std::uint32_t position;

  __device__ static Sample
  Of(std::uint64_t key, unsigned int position)
  {
    return { static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key), position };
  }
  __device__ std::uint64_t
  Key() const
  {
    return std::uint64_t{ high } << 32 | low;
  }
  __device__ unsigned int
  Position() const
  {
    return position;
  }
  __device__ bool
  operator<(const Sample & other) const
  {
    return Key() < other.Key();
  }
};

/** Turns positions below 2^16 into coordinates without dividing. */
class Unravel
{
public:
  explicit Unravel(const Int3 & size)
    : m_Size(size)
    , m_InverseX(Inverse(size.x))
    , m_InverseY(Inverse(size.y))
  {}

  __device__ Int3
  operator()(unsigned int position) const
  {
    const unsigned int row = __umulhi(2 * position, m_InverseX);
    const unsigned int plane = __umulhi(2 * row, m_InverseY);
    return Convert<int>(Triple<unsigned int>{ position - row * m_Size.x, row - plane * m_Size.y, plane });
  }

private:
  static unsigned int
  Inverse(unsigned int divisor)
  {
    return DivideUp(1U << 31, divisor);
  }

  Int3         m_Size;
  unsigned int m_InverseX;
  unsigned int m_InverseY;
};

struct TileShape
{
  Int3 radius;
  Int3 outputs;
  int  log2Samples;

  constexpr Int3
  Inputs() const
  {
    return outputs + radius + radius;
  }
  constexpr int
  Samples() const
  {
    return 1 << log2Samples;
  }
  constexpr int
  SetWords() const
  {
    return Samples() / WordBits;
  }

  /** An odd number of quads, so that different sets start in different banks. */
  constexpr int
  SetPitch() const
  {
    return SetWords() + QuadSize;
  }

  constexpr int
  FirstSetOf(int axis) const
  {
    return (axis > 0 ? outputs.x : 0) + (axis > 1 ? outputs.y : 0);
  }
  constexpr int
  AllSetWords() const
  {
    return (outputs.x + outputs.y + outputs.z) * SetPitch();
  }

  template <typename TBits>
  constexpr std::size_t
  SharedBytes() const
  {
    return sizeof(unsigned int) * AllSetWords() + sizeof(Sample<TBits>) * SortSlot(Samples());
  }
};

/** A thread builds one word of all the sets of one axis: it marks where each sample comes into
 * reach and leaves it, then accumulates the changes. */
template <typename TBits>
__device__ void
BuildSets(const Sample<TBits> * samples, unsigned int * sets, const TileShape & shape, const Unravel & unravel)
{
  const int pitch = shape.SetPitch();
  for (int item = ThreadIndex(); item < 3 * shape.SetWords(); item += ThreadCount())
  {
    const int      axis = item / shape.SetWords();
    const int      word = item % shape.SetWords();
    const int      count = shape.outputs[axis];
    const int      diameter = 2 * shape.radius[axis];
    unsigned int * column = sets + shape.FirstSetOf(axis) * pitch + word;

    for (int set = 0; set < count; ++set)
    {
      column[set * pitch] = 0;
    }
    for (int bit = 0; bit < WordBits; ++bit)
    {
      const unsigned int position = samples[SortSlot(word * WordBits + bit)].Position();
      if (position == Nowhere)
      {
        continue;
      }
      const int coordinate = unravel(position)[axis];
      column[std::max(0, coordinate - diameter) * pitch] ^= 1U << bit;
      if (coordinate + 1 < count)
      {
        column[(coordinate + 1) * pitch] ^= 1U << bit;
      }
    }
    unsigned int members = 0;
    for (int set = 0; set < count; ++set)
    {
      column[set * pitch] = members ^= column[set * pitch];
    }
  }
}

/** The index of the set bit that has `skip` others before it. */
template <typename TMembers>
__device__ int
FindMember(TMembers membersOfQuad, int skip)
{
  for (int quad = 0;; ++quad)
  {
    const Quad<unsigned int> members = membersOfQuad(quad);
    const auto &             words = members.values;
    const int                count = __popc(words[0]) + __popc(words[1]) + __popc(words[2]) + __popc(words[3]);
    if (skip < count)
    {
      int          index = quad * QuadSize * WordBits;
      unsigned int word = words[0];
#pragma unroll
      for (int i = 1; i < QuadSize; ++i)
      {
        if (skip < __popc(word))
        {
          break;
        }
        skip -= __popc(word);
        word = words[i];
        index += WordBits;
      }
#pragma unroll
      for (int half = WordBits / 2; half > 0; half /= 2)
      {
        if (const int below = __popc(word & ((1U << half) - 1)); below <= skip)
        {
          skip -= below;
          word >>= half;
          index += half;
        }
      }
      return index;
    }
    skip -= count;
  }
}

/** `mask` is the element's, or null for a box; `members` counts the element's offsets. */
template <typename TBits, bool VMasked>
__global__ void
__launch_bounds__(MostThreads) SortedTileKernel(Pixels               input,
                                                Pixels               output,
                                                Tiling               tiling,
                                                TileShape            shape,
                                                Unravel              unravelInput,
                                                Unravel              unravelOutput,
                                                Choice               choice,
                                                KeyMap<TBits>        keys,
                                                const std::uint8_t * mask,
                                                int                  members)
{
  auto *     sets = SharedMemory<unsigned int>();
  auto *     samples = reinterpret_cast<Sample<TBits> *>(sets + shape.AllSetWords());
  const Int3 origin = tiling.Origin();
  const Int3 window = WindowSize(shape.radius);

#pragma unroll 4
  for (int position = ThreadIndex(); position < shape.Samples(); position += ThreadCount())
  {
    const Int3  at = origin - shape.radius + unravelInput(position);
    const Int3  nearest = input.Clamp(at);
    const bool  present = position < Volume(shape.Inputs()) && (!choice.cropped || input.Has(at));
    const TBits key = keys.Encode(input.Row<TBits>(nearest.y, nearest.z)[nearest.x]);
    samples[SortSlot(position)] =
      Sample<TBits>::Of(present ? key : std::numeric_limits<TBits>::max(), present ? position : Nowhere);
  }
  BlockSort(samples, shape.log2Samples);
  BuildSets(samples, sets, shape, unravelInput);
  __syncthreads();

  for (int item = ThreadIndex(); item < Volume(shape.outputs); item += ThreadCount())
  {
    const Int3 offset = unravelOutput(item);
    const Int3 at = origin + offset;
    if (!output.Has(at))
    {
      continue;
    }
    const auto setOf = [&](int axis) {
      return reinterpret_cast<const Quad<unsigned int> *>(sets +
                                                          (shape.FirstSetOf(axis) + offset[axis]) * shape.SetPitch());
    };
    const auto membersOfQuad = [&, xs = setOf(0), ys = setOf(1), zs = setOf(2)](int quad) {
      const Quad<unsigned int> x = xs[quad];
      const Quad<unsigned int> y = ys[quad];
      const Quad<unsigned int> z = zs[quad];
      Quad<unsigned int>       all;
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        all.values[i] = x.values[i] & y.values[i] & z.values[i];
        for (unsigned int rest = VMasked ? all.values[i] : 0; rest != 0; rest &= rest - 1)
        {
          const int  bit = __ffs(static_cast<int>(rest)) - 1;
          const Int3 k = unravelInput(samples[SortSlot((quad * QuadSize + i) * WordBits + bit)].Position()) - offset;
          all.values[i] ^= mask[(k.z * window.y + k.y) * window.x + k.x] == 0 ? 1U << bit : 0;
        }
      }
      return all;
    };

    int count = members;
    if (choice.cropped && !(input.Has(at - shape.radius) && input.Has(at + shape.radius)))
    {
      count = 0;
      for (int quad = 0; quad < shape.SetWords() / QuadSize; ++quad)
      {
        for (const unsigned int word : membersOfQuad(quad).values)
        {
          count += __popc(word);
        }
      }
    }
    const TBits key =
      count == 0 ? std::numeric_limits<TBits>::max()
                 : samples[SortSlot(FindMember(membersOfQuad, static_cast<int>(choice.PositionAmong(count))))].Key();
    output.Row<TBits>(at.y, at.z)[at.x] = keys.Decode(key);
  }
}

/** Grows a tile one slice at a time, along the axis that adds the most outputs per sample. */
template <typename TBits>
TileShape
LargestTile(const Int3 & radius, int log2Samples, const Extent & imageSize, const DeviceLimits & limits)
{
  constexpr std::int64_t longestSide = 64; // Longer ones need too many sets.
  for (TileShape shape{ radius, { 1, 1, 1 }, log2Samples };;)
  {
    TileShape best = shape;
    double    bestYield = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      TileShape grown = shape;
      ++grown.outputs[axis];
      const double yield = static_cast<double>(Volume(grown.outputs)) / Volume(grown.Inputs());
      const bool   fits = grown.outputs[axis] <= std::min(longestSide, imageSize[axis]) &&
                          Volume(grown.Inputs()) <= grown.Samples() &&
                          grown.SharedBytes<TBits>() <= limits.sharedMemoryPerBlock;
      if (fits && yield > bestYield)
      {
        best = grown;
        bestYield = yield;
      }
    }
    if (best.outputs == shape.outputs)
    {
      return shape;
    }
    shape = best;
  }
}

template <typename TBits>
std::optional<Launcher>
Prepare(const Selection & selection, const DeviceLimits & limits)
{
  constexpr int   fewestLog2Samples = 9;
  constexpr int   mostLog2Samples = 15;
  const Element & element = selection.element;
  const double    boxSamples = Volume(Convert<double>(WindowSize(element.Radius())));
  const Int3      radius = Convert<int>(element.Radius());

  std::optional<Launcher> best;
  for (int log2Samples = fewestLog2Samples; log2Samples <= mostLog2Samples; ++log2Samples)
  {
    if (boxSamples > (1 << log2Samples))
    {
      continue;
    }
    const TileShape   shape = LargestTile<TBits>(radius, log2Samples, selection.imageSize, limits);
    const std::size_t sharedBytes = shape.SharedBytes<TBits>();
    const double      perSample = 100 + 3.0 * sizeof(Sample<TBits>) * SortRounds(log2Samples);
    const double      cost = perSample * shape.Samples() / Volume(shape.outputs) + 6 * shape.SetWords() +
                             (element.IsBox() ? 0 : 25 * boxSamples);
    if (sharedBytes > limits.sharedMemoryPerBlock || (best && best->cost <= cost))
    {
      continue;
    }

    best = Launcher{ "sorted tile", cost, Convert<std::int64_t>(shape.outputs) };
    best->block = best->granule;
    best->SetTable(element.Mask());
    best->enqueue = [shape,
                     sharedBytes,
                     kernel = element.IsBox() ? SortedTileKernel<TBits, false> : SortedTileKernel<TBits, true>,
                     members = static_cast<int>(element.Count()),
                     choice = selection.choice](const Operands & operands) {
      const View & output = operands.output;
      const Tiling tiling(output.region.Size(), shape.outputs);
      Launch(kernel,
             { tiling.Blocks(), std::min(shape.Samples() / SortBatch, MostThreads), sharedBytes },
             operands.stream,
             Pixels(operands.input, output),
             Pixels(output),
             tiling,
             shape,
             Unravel(shape.Inputs()),
             Unravel(shape.outputs),
             choice,
             KeyMap<TBits>(output.format.type),
             static_cast<const std::uint8_t *>(operands.table),
             members);
    };
  }
  return best;
}
} // namespace

std::optional<Launcher>
PrepareSortedTile(const Selection & selection, const DeviceLimits & limits)
{
  return VisitPixelBits(selection.type, [&](auto zero) { return Prepare<decltype(zero)>(selection, limits); });
}
} // namespace cudafilters::internal
