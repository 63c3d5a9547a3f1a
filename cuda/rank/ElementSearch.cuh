#ifndef cudafilters_ElementSearch_cuh
#define cudafilters_ElementSearch_cuh

#include "cuda/core/Element.h"
#include "cuda/rank/SampleSets.cuh"

/** For windows of any shape. A warp has a patch of outputs, and goes through the sorted samples a word at a time. Each
 * lane looks up which outputs hold one sample, and a transposition tells it which samples its own output holds. */
namespace cudafilters::internal::sets
{
constexpr Int3
ElementPatch(const TileShape & shape)
{
  return shape.outputs.z > 1 ? Int3{ 4, 4, 2 } : Int3{ 8, 4, 1 };
}

constexpr int
PositionInTile(const TileShape & shape, const Int3 & offset)
{
  return (offset.z * shape.Inputs().y + offset.y) * shape.Inputs().x + offset.x;
}

/** The table is indexed by a sample's position, counted from the patch's first. Its last word is for all beyond. */
constexpr int
HolderWords(const TileShape & shape)
{
  return PositionInTile(shape, Min(ElementPatch(shape), shape.outputs) - Int3{ 1, 1, 1 } + shape.diameter) + 2;
}

inline std::vector<unsigned int>
MakeHolders(const Element & element, const TileShape & shape)
{
  std::vector<unsigned int> holders(HolderWords(shape));
  const std::vector<Run>    runs = element.RunsAlong(0);
  for (int lane = 0; lane < WarpSize; ++lane)
  {
    const Int3 output = Unravel(lane, ElementPatch(shape));
    if (Min(output, shape.outputs - Int3{ 1, 1, 1 }) == output)
    {
      for (const Run & run : runs)
      {
        std::for_each_n(&holders[PositionInTile(shape, output + Convert<int>(element.Radius()) + run.first)],
                        run.length,
                        [lane](unsigned int & word) { word |= 1U << lane; });
      }
    }
  }
  return holders;
}

/** Bit j of lane i changes places with bit i of lane j. */
__device__ __forceinline__ unsigned int
TransposeAcrossWarp(unsigned int word)
{
#pragma unroll
  for (int distance = WarpSize / 2; distance > 0; distance /= 2)
  {
    const bool         isUpper = (ThreadIndex() & distance) != 0;
    const unsigned int kept = ~0U / ((1U << distance) + 1) << (isUpper ? distance : 0);
    const unsigned int other = __shfl_xor_sync(~0U, word, distance);
    word = (word & kept) | (__funnelshift_lc(other, other, isUpper ? WordBits - distance : distance) & ~kept);
  }
  return word;
}

/** All lanes of the warp must make the same calls. */
template <typename TBits>
class ElementSearch
{
public:
  /** `corner` is the offset of the patch in the tile. */
  __device__ ElementSearch(const Sample<TBits> * samples,
                           const unsigned int *  holders,
                           const TileShape &     shape,
                           const Int3 &          corner)
    : m_Samples(samples)
    , m_Holders(holders)
    , m_First(PositionInTile(shape, corner))
    , m_Beyond(HolderWords(shape) - 1)
    , m_Quads(shape.SetWords() / QuadSize)
  {}

  /** The samples in this lane's window. */
  __device__ int
  Count() const
  {
    int count = 0;
#pragma unroll 1
    for (int quad = 0; quad < m_Quads; ++quad)
    {
      count += CountMembers(MembersOf(quad));
    }
    return count;
  }

  /** The index of this lane's sample that has `skip` others of its window before it. A lane that seeks none passes -1.
   */
  __device__ int
  Find(int skip) const
  {
    Quad<unsigned int> last{};
    int                lastQuad = 0;
#pragma unroll 1
    for (int quad = 0; __any_sync(~0U, skip >= 0); ++quad)
    {
      const Quad<unsigned int> members = MembersOf(quad);
      if (skip >= 0)
      {
        last = members;
        lastQuad = quad;
        skip -= CountMembers(members);
      }
    }
    return lastQuad * QuadSize * WordBits + FindInQuad(last, skip + CountMembers(last));
  }

private:
  __device__ Quad<unsigned int>
  MembersOf(int quad) const
  {
    Quad<unsigned int> members;
#pragma unroll
    for (int i = 0; i < QuadSize; ++i)
    {
      const unsigned int position =
        m_Samples[SortSlot((quad * QuadSize + i) * WordBits + ThreadIndex() % WarpSize)].Position();
      members.values[i] = TransposeAcrossWarp(m_Holders[std::min(position - m_First, m_Beyond)]);
    }
    return members;
  }

  const Sample<TBits> * m_Samples;
  const unsigned int *  m_Holders;
  unsigned int          m_First;
  unsigned int          m_Beyond;
  int                   m_Quads;
};
} // namespace cudafilters::internal::sets

#endif
