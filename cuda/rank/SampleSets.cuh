#ifndef cudafilters_SampleSets_cuh
#define cudafilters_SampleSets_cuh

#include "cuda/device/Keys.cuh"
#include "cuda/rank/BlockSort.cuh"

/** Each output column, row and plane of a tile gets a bit set over sorted samples, marking those within its reach.
 * A window is the intersection of three such sets, and its k-th sample is the k-th bit set. */
namespace cudafilters::internal::sets
{
constexpr int WordBits = 32;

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
  /** An output's window ends so many positions after it begins. */
  Int3 diameter;
  Int3 outputs;
  int  log2Samples;

  constexpr Int3
  Inputs() const
  {
    return outputs + diameter;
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

  /** To sort the samples and build their sets. */
  template <typename TBits>
  constexpr double
  SortCost() const
  {
    return Samples() * (100 + 3.0 * sizeof(Sample<TBits>) * SortRounds(log2Samples));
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
    const int      diameter = shape.diameter[axis];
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

/** The samples in the box of one output. */
class Box
{
public:
  __device__ Box(const unsigned int * sets, const TileShape & shape, const Int3 & output)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      m_Sets[axis] =
        reinterpret_cast<const Quad<unsigned int> *>(sets + (shape.FirstSetOf(axis) + output[axis]) * shape.SetPitch());
    }
  }

  __device__ Quad<unsigned int>
  operator()(int quad) const
  {
    const Quad<unsigned int> y = m_Sets.y[quad];
    const Quad<unsigned int> z = m_Sets.z[quad];
    Quad<unsigned int>       all = m_Sets.x[quad];
#pragma unroll
    for (int i = 0; i < QuadSize; ++i)
    {
      all.values[i] &= y.values[i] & z.values[i];
    }
    return all;
  }

private:
  Triple<const Quad<unsigned int> *> m_Sets;
};

/** The index of the set bit that has `skip` others before it. Only if that may be missing, which costs a fifth more,
 * does the search stop after `quads` with a negative index. */
template <bool VMayBeMissing, typename TMembers>
__device__ int
FindMember(TMembers membersOfQuad, int quads, int skip)
{
  for (int quad = 0; !VMayBeMissing || quad < quads; ++quad)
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
  return -1;
}
} // namespace cudafilters::internal::sets

#endif
