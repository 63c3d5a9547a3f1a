#ifndef cudafilters_BoxSearch_cuh
#define cudafilters_BoxSearch_cuh

#include "cuda/rank/SampleSets.cuh"

/** The numbers of samples that each row's set shares with each column's are a product of two matrices of bits. So a
 * warp counts them for a whole patch of outputs at once, group by group of the sorted samples, and each output then
 * searches only the group that holds its result. */
namespace cudafilters::internal::sets
{
/** These three are the shape of the tensor cores' product. Rows run on through the planes of a tile. */
constexpr int PatchColumns = 8;
constexpr int PatchRows = 16;
constexpr int GroupQuads = 2;

/** The groups to count between two checks whether the warp is done. A tile holds a multiple of this many. */
constexpr int GroupsAtOnce = 2;

/** A thread's four outputs in a patch: two columns of two rows. */
class BoxSearch
{
public:
  static constexpr int Outputs = PatchColumns * PatchRows / WarpSize;

  /** `rows` unravels the tile's outputs without their columns. Outputs beyond the tile repeat others. */
  __device__ BoxSearch(const unsigned int * sets,
                       const TileShape &    shape,
                       const Coordinates &  rows,
                       const Int3 &         corner)
    : m_Sets(sets)
    , m_Shape(shape)
    , m_TeamColumn(std::min(corner.x + ThreadIndex() % WarpSize / TeamSize, shape.outputs.x - 1))
  {
#pragma unroll
    for (int i = 0; i < Outputs; ++i)
    {
      m_Offsets[i] = rows(corner.y + ThreadIndex() % WarpSize / TeamSize + i / 2 * (PatchRows / 2));
      m_Offsets[i].x = std::min(corner.x + ThreadIndex() % TeamSize * 2 + i % 2, shape.outputs.x - 1);
    }
  }

  __device__ const Int3 &
  OffsetOf(int i) const
  {
    return m_Offsets[i];
  }

  /** On entry, `places` holds the rank to find in each output's box. On return, it holds that sample's index among the
   * sorted ones. Pass -1 for a box that may be empty; it gets an arbitrary index. The whole warp calls this. */
  __device__ void
  Find(int (&places)[Outputs]) const
  {
    // Counts start below zero, and pass it in the group that is sought.
    int          counts[Outputs];
    unsigned int lastNegative[Outputs];
    unsigned int groups[Outputs]{};
#pragma unroll
    for (int i = 0; i < Outputs; ++i)
    {
      lastNegative[i] = counts[i] = ~places[i];
    }
    for (int quad = 0; __any_sync(~0U, (counts[0] | counts[1] | counts[2] | counts[3]) < 0) != 0;)
    {
#pragma unroll
      for (int group = 0; group < GroupsAtOnce; ++group, quad += GroupQuads)
      {
        CountGroup(quad, counts);
#pragma unroll
        for (int i = 0; i < Outputs; ++i)
        {
          lastNegative[i] = std::max<unsigned int>(lastNegative[i], counts[i]);
          groups[i] += static_cast<unsigned int>(counts[i]) >> 31;
        }
      }
    }
#pragma unroll
    for (int i = 0; i < Outputs; ++i)
    {
      places[i] = FindInGroup(BoxOf(i), static_cast<int>(groups[i]), static_cast<int>(~lastNegative[i]));
    }
  }

private:
  /** Threads come in teams of four, as the tensor cores take and give their matrices. */
  static constexpr int TeamSize = 4;

  __device__ Box
  BoxOf(int i) const
  {
    return { m_Sets, m_Shape, m_Offsets[i] };
  }

  /** Only the tensor cores from Ampere to Hopper have this product. */
  __device__ void
  CountGroup(int quad, int (&counts)[Outputs]) const
  {
#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 1000
    const Box column(m_Sets, m_Shape, { m_TeamColumn });
    const int word = quad * QuadSize + ThreadIndex() % TeamSize;
    asm volatile("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(counts[0]), "+r"(counts[1]), "+r"(counts[2]), "+r"(counts[3])
                 : "r"(BoxOf(0).WordOfRows(word)),
                   "r"(BoxOf(2).WordOfRows(word)),
                   "r"(BoxOf(0).WordOfRows(word + QuadSize)),
                   "r"(BoxOf(2).WordOfRows(word + QuadSize)),
                   "r"(column.WordOfColumns(word)),
                   "r"(column.WordOfColumns(word + QuadSize)));
#else
#pragma unroll
    for (int i = 0; i < Outputs; ++i)
    {
      counts[i] += CountMembers(BoxOf(i)(quad)) + CountMembers(BoxOf(i)(quad + 1));
    }
#endif
  }

  __device__ static int
  FindInGroup(const Box & box, int group, int skip)
  {
    static_assert(GroupQuads == 2);
    int                quad = group * GroupQuads;
    Quad<unsigned int> members = box(quad);
    if (const int count = CountMembers(members); skip >= count)
    {
      skip -= count;
      members = box(++quad);
    }
    return quad * QuadSize * WordBits + FindInQuad(members, skip);
  }

  const unsigned int * m_Sets;
  const TileShape &    m_Shape;
  Int3                 m_Offsets[Outputs];
  [[maybe_unused]] int m_TeamColumn;
};
} // namespace cudafilters::internal::sets

#endif
