#ifndef cudafilters_Neighbors_cuh
#define cudafilters_Neighbors_cuh

#include "cuda/labels/Bits.cuh"

namespace cudafilters::internal
{
/** A pixel's position in memory. Its highest bit and its two highest values are free for other meanings. */
using Pixel = int;

/** Throws GpuUnavailable for an image whose pixels a Pixel cannot number. */
inline Pixel
CountPixels(const Region & domain)
{
  if (Volume(domain.Size()) >= std::numeric_limits<Pixel>::max() - 1)
  {
    throw GpuUnavailable("on the GPU this filter takes fewer than 2^31 pixels");
  }
  return static_cast<Pixel>(Volume(domain.Size()));
}

/** The directions from a pixel to those that touch it, in memory order. A set of directions is a word with a bit for
 * each. */
class Neighbors
{
public:
  /** The direction that leads to the pixel itself. */
  static constexpr BitWord Itself = 1U << 31;

  Neighbors(const Extent & size, Connectivity connectivity)
    : m_Size(Convert<unsigned int>(size))
  {
    const Int3 isLong{ size.x > 1, size.y > 1, size.z > 1 };
    for (int number = 0; number < DirectionCount; ++number)
    {
      if (const Int3 direction = DirectionAt(number);
          IsNeighbor(direction, connectivity) && direction * isLong == direction)
      {
        for (int axis = 0; axis < 3; ++axis)
        {
          m_Falling[axis] |= direction[axis] < 0 ? 1U << m_Count : 0;
          m_Rising[axis] |= direction[axis] > 0 ? 1U << m_Count : 0;
        }
        m_Offsets[m_Count++] = static_cast<int>(Raster{ size }.OffsetOf(Convert<std::int64_t>(direction)));
      }
    }
  }

  /** The directions to lower positions in memory. */
  constexpr BitWord
  Backwards() const
  {
    return (1U << m_Count / 2) - 1;
  }

  /** The directions that do not leave the image. */
  __device__ BitWord
  DirectionsFrom(Pixel pixel) const
  {
    const unsigned int         row = pixel / m_Size.x;
    const Triple<unsigned int> at{ pixel % m_Size.x, row % m_Size.y, row / m_Size.y };
    BitWord                    directions = (1U << m_Count) - 1;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
    {
      directions &= ~((at[axis] == 0 ? m_Falling[axis] : 0) | (at[axis] + 1 == m_Size[axis] ? m_Rising[axis] : 0));
    }
    return directions;
  }

  /** Those of `directions` whose neighbour passes `test`. To avoid branches between the loads, `test` is called with
   * the pixel itself for the directions that are not in the set, and that answer is ignored. */
  template <typename TTest>
  __device__ BitWord
  Where(Pixel pixel, BitWord directions, TTest test) const
  {
    BitWord found = 0;
    Gather(pixel, directions, [&](Pixel neighbor, BitWord direction) { found |= test(neighbor) ? direction : 0; });
    return found;
  }

  /** The minimum of `bound` and the neighbours' values. As in Where, `valueOf` may also be called with the pixel
   * itself. */
  template <typename T, typename TValueOf>
  __device__ T
  Least(Pixel pixel, BitWord directions, T bound, TValueOf valueOf) const
  {
    Gather(pixel, directions, [&](Pixel neighbor, BitWord direction) {
      const T value = valueOf(neighbor);
      bound = direction != 0 && value < bound ? value : bound;
    });
    return bound;
  }

  /** Calls `visit(neighbor)` in memory order. */
  template <typename TVisit>
  __device__ void
  ForEach(Pixel pixel, BitWord directions, TVisit visit) const
  {
    ForEachBit(directions, [&](int direction) { visit(Along(pixel, direction)); });
  }

  __device__ Pixel
  Along(Pixel pixel, int direction) const
  {
    return pixel + m_Offsets[direction];
  }

private:
  template <typename TVisit>
  __device__ void
  Gather(Pixel pixel, BitWord directions, TVisit visit) const
  {
    constexpr int together = 6;
#pragma unroll 1
    for (int first = 0; first < m_Count; first += together)
    {
#pragma unroll
      for (int i = 0; i < together; ++i)
      {
        const BitWord direction = directions & 1U << (first + i);
        visit(direction != 0 ? Along(pixel, first + i) : pixel, direction);
      }
    }
  }

  Triple<unsigned int> m_Size;
  Triple<BitWord>      m_Falling;
  Triple<BitWord>      m_Rising;
  int                  m_Count = 0;
  int                  m_Offsets[WordBits]{};
};
} // namespace cudafilters::internal

#endif
