#ifndef cudafilters_SampleSets_cuh
#define cudafilters_SampleSets_cuh

#include "cuda/rank/SampleSort.cuh"

/** Each output column, row and plane of a tile gets a bit set over sorted samples, marking those within its reach.
 * A window is the intersection of three such sets, and its k-th sample is the k-th bit set. */
namespace cudafilters::internal::sets
{
constexpr int WordBits = 32;

/** The most outputs of a tile along one axis, so that one word has a bit for each. */
constexpr int LongestSide = WordBits;

struct TileShape
{
  /** The window's size minus one, along each axis. */
  Int3 diameter;
  Int3 outputs;

  /** The number of samples, padded so that a set consists of whole quads of words. */
  int samples;

  constexpr Int3
  Inputs() const
  {
    return outputs + diameter;
  }
  constexpr int
  SetWords() const
  {
    return samples / WordBits;
  }

  /** An odd number of quads, so that different sets start in different banks. */
  constexpr int
  SetPitch() const
  {
    return SetWords() | QuadSize;
  }

  /** A single plane of outputs reaches all samples, and needs no set. */
  constexpr int
  Axes() const
  {
    return outputs.z > 1 ? 3 : 2;
  }

  constexpr int
  FirstSetOf(int axis) const
  {
    return (axis > 0 ? outputs.x : 0) + (axis > 1 ? outputs.y : 0) + (axis > 2 ? outputs.z : 0);
  }
  constexpr int
  AllSetWords() const
  {
    return FirstSetOf(Axes()) * SetPitch();
  }

  constexpr double
  SetCost() const
  {
    return 25.0 * Axes() * samples;
  }
};

/** One coordinate of a position below 2^15, in two multiplications: the first gives how far the position is through a
 * period of that axis, in units of 2^-32. */
struct Coordinate
{
  unsigned int inversePeriod = 0;
  unsigned int size = 0;

  __device__ int
  operator()(unsigned int position) const
  {
    return static_cast<int>(__umulhi(position * inversePeriod, size));
  }
};

struct Coordinates : Triple<Coordinate>
{
  explicit Coordinates(const Int3 & box)
  {
    unsigned int period = 1;
    for (int axis = 0; axis < 3; ++axis)
    {
      period *= box[axis];
      (*this)[axis] = { ~0U / period + 1, static_cast<unsigned int>(box[axis]) };
    }
  }

  __device__ Int3
  operator()(unsigned int position) const
  {
    return { x(position), y(position), z(position) };
  }
};

/** Bit j of word i changes places with bit i of word j. */
template <int VDistance = WordBits / 2>
__device__ __forceinline__ void
Transpose(unsigned int (&words)[WordBits])
{
#pragma unroll
  for (int i = 0; i < WordBits; ++i)
  {
    if ((i & VDistance) == 0)
    {
      const unsigned int a = words[i];
      const unsigned int b = words[i + VDistance];
      if constexpr (VDistance >= 8)
      {
        words[i] = __byte_perm(a, b, VDistance == 8 ? 0x6240 : 0x5410);
        words[i + VDistance] = __byte_perm(a, b, VDistance == 8 ? 0x7351 : 0x7632);
      }
      else
      {
        const unsigned int differing = (a >> VDistance ^ b) & ~0U / ((1U << VDistance) + 1);
        words[i] = a ^ differing << VDistance;
        words[i + VDistance] = b ^ differing;
      }
    }
  }
  if constexpr (VDistance > 1)
  {
    Transpose<VDistance / 2>(words);
  }
}

/** A thread builds one word of all the sets of one axis. For each of that word's samples it knows the sets that hold
 * it, so it only has to transpose. */
template <typename TBits>
__device__ void
BuildSets(const Sample<TBits> * samples, unsigned int * sets, const TileShape & shape, const Coordinates & coordinates)
{
  for (int item = ThreadIndex(); item < shape.Axes() * shape.SetWords(); item += ThreadCount())
  {
    const int             axis = (item >= shape.SetWords()) + (item >= 2 * shape.SetWords());
    const int             word = item - axis * shape.SetWords();
    const Coordinate      coordinateOf = coordinates[axis];
    const int             diameter = Opaque(shape.diameter[axis]);
    const Sample<TBits> * own = samples + SortSlot(word * WordBits);

    unsigned int words[WordBits];
#pragma unroll
    for (int i = 0; i < WordBits; ++i)
    {
      const unsigned int position = own[SortSlot(i)].Position();
      const int          last = coordinateOf(position);
      const unsigned int fromFirst = __funnelshift_lc(0, position == Nowhere ? 0 : ~0U, std::max(last - diameter, 0));
      words[i] = fromFirst & ~__funnelshift_lc(0, ~1U, last);
    }
    Transpose(words);

    unsigned int * column = sets + shape.FirstSetOf(axis) * shape.SetPitch() + word;
    const int      count = Opaque(shape.outputs[axis]);
#pragma unroll
    for (int set = 0; set < LongestSide; ++set)
    {
      if (set < count)
      {
        column[set * shape.SetPitch()] = words[set];
      }
    }
  }
}

/** The samples in the box of one output. */
class Box
{
public:
  __device__ Box(const unsigned int * sets, const TileShape & shape, const Int3 & output)
    : m_IsFlat(shape.Axes() == 2)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      m_Sets[axis] = sets + (shape.FirstSetOf(axis) + output[axis]) * shape.SetPitch();
    }
  }

  __device__ Quad<unsigned int>
  operator()(int quad) const
  {
    const auto intersect = [&](Quad<unsigned int> members, const unsigned int * set) {
      const Quad<unsigned int> others = reinterpret_cast<const Quad<unsigned int> *>(set)[quad];
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        members.values[i] &= others.values[i];
      }
      return members;
    };
    const Quad<unsigned int> members = intersect(intersect({ { ~0U, ~0U, ~0U, ~0U } }, m_Sets.x), m_Sets.y);
    return m_IsFlat ? members : intersect(members, m_Sets.z);
  }

  /** Of the samples in the rows of the box, whatever their column. */
  __device__ unsigned int
  WordOfRows(int word) const
  {
    return m_Sets.y[word] & (m_IsFlat ? ~0U : m_Sets.z[word]);
  }

  __device__ unsigned int
  WordOfColumns(int word) const
  {
    return m_Sets.x[word];
  }

private:
  Triple<const unsigned int *> m_Sets;
  bool                         m_IsFlat;
};

__device__ inline int
CountMembers(const Quad<unsigned int> & members)
{
  const auto & words = members.values;
  return __popc(words[0]) + __popc(words[1]) + __popc(words[2]) + __popc(words[3]);
}

/** The index of the set bit that has `skip` others before it. */
__device__ inline int
FindInQuad(const Quad<unsigned int> & members, int skip)
{
  const auto & words = members.values;
  const int    inHalf = __popc(words[0]) + __popc(words[1]);
  const bool   isInUpperHalf = skip >= inHalf;
  skip -= isInUpperHalf ? inHalf : 0;

  unsigned int word = isInUpperHalf ? words[2] : words[0];
  const bool   isInNextWord = skip >= __popc(word);
  skip -= isInNextWord ? __popc(word) : 0;
  word = !isInNextWord ? word : isInUpperHalf ? words[3] : words[1];

  int above = WordBits; // The bits from the one that is sought on.
#pragma unroll
  for (int half = WordBits / 2; half > 0; half /= 2)
  {
    above -= __popc(word << (above - half)) <= skip ? half : 0;
  }
  return (isInUpperHalf ? 3 * WordBits : WordBits) + (isInNextWord ? WordBits : 0) - above;
}

/** The same search through `quads` quads. Returns a negative number if they hold too few set bits. */
template <typename TMembers>
__device__ int
FindMember(TMembers membersOfQuad, int quads, int skip)
{
  for (int quad = 0; quad < quads; ++quad)
  {
    const Quad<unsigned int> members = membersOfQuad(quad);
    if (skip < CountMembers(members))
    {
      return quad * QuadSize * WordBits + FindInQuad(members, skip);
    }
    skip -= CountMembers(members);
  }
  return -1;
}
} // namespace cudafilters::internal::sets

#endif
