#ifndef cudafilters_QuadStack_cuh
#define cudafilters_QuadStack_cuh

#include "cuda/device/Pixels.cuh"

namespace cudafilters::internal
{
/** A thread's quads below one another: `VRows` in a row for each of `VLanes` lanes. Comparing pixels is so cheap that
 * finding them would cost more, so the stack works out once which of them exist and whether they move whole. */
template <typename TBits, int VRows, int VLanes>
class QuadStack
{
public:
  using Quads = RawQuad<TBits>[VRows][VLanes];

  QuadStack() = default;

  /** Lanes lie `laneRows` apart. Only the first `rows` of each count as present. */
  __device__ QuadStack(const Pixels & pixels, const Int3 & at, int laneRows, int rows = VRows)
    : m_First(pixels.Row<TBits>(at.y, at.z) + at.x)
    , m_Z(at.z)
    , m_LaneRows(laneRows)
  {
    static_assert(VRows * VLanes <= FirstColumnBit);
    const unsigned int columns = RangeMask(pixels.begin.x - at.x, pixels.end.x - at.x, QuadSize);
#pragma unroll
    for (int lane = 0; lane < VLanes; ++lane)
    {
      const int y = at.y + lane * laneRows;
      m_Present |= RangeMask(pixels.begin.y - y, pixels.end.y - y, rows) << lane * VRows;
    }
    const auto misalignment =
      (reinterpret_cast<std::uintptr_t>(m_First) / sizeof(TBits) | pixels.stride.y | pixels.stride.z) % QuadSize;
    const bool whole = misalignment == 0 && columns == (1U << QuadSize) - 1;
    m_Present = columns == 0 ? 0 : m_Present | (whole ? 0 : columns << FirstColumnBit);
  }

  /** From `dz` planes further on. Absent pixels take the value `outside`. */
  __device__ void
  Load(const Pixels & pixels, Quads & quads, TBits outside, int dz = 0) const
  {
    const RawQuad<TBits> beyond = ToRaw(Quad<TBits>{ { outside, outside, outside, outside } });
    if (MovesWhole())
    {
      ForEachQuad(pixels, dz, quads, [&](RawQuad<TBits> & quad, const TBits * first, bool present) {
        quad = beyond;
        if (present)
        {
          quad = *reinterpret_cast<const RawQuad<TBits> *>(first);
        }
      });
    }
    else
    {
      ForEachQuad(pixels, dz, quads, [&](RawQuad<TBits> & quad, const TBits * first, bool present) {
        const auto load = [&](int i) { return present && HasColumn(i) ? first[i] : outside; };
        quad = ToRaw(Quad<TBits>{ { load(0), load(1), load(2), load(3) } });
      });
    }
  }

  /** Absent pixels are dropped. */
  __device__ void
  Store(const Pixels & pixels, const Quads & quads) const
  {
    if (MovesWhole())
    {
      ForEachQuad(pixels, 0, quads, [&](const RawQuad<TBits> & quad, TBits * first, bool present) {
        if (present)
        {
          *reinterpret_cast<RawQuad<TBits> *>(first) = quad;
        }
      });
    }
    else
    {
      ForEachQuad(pixels, 0, quads, [&](const RawQuad<TBits> & quad, TBits * first, bool present) {
#pragma unroll
        for (int i = 0; i < QuadSize; ++i)
          if (present && HasColumn(i))
            first[i] = FromRaw<TBits>(quad).values[i];
      });
    }
  }

private:
  static constexpr int FirstColumnBit = 32 - QuadSize;

  /** The bits from `begin` to `end`, among the first `size`. */
  __device__ static unsigned int
  RangeMask(int begin, int end, int size)
  {
    return (1U << std::max(0, std::min(end, size))) - (1U << std::max(0, std::min(begin, size)));
  }

  __device__ bool
  MovesWhole() const
  {
    return m_Present >> FirstColumnBit == 0;
  }

  __device__ bool
  HasColumn(int i) const
  {
    return (m_Present & 1U << (FirstColumnBit + i)) != 0;
  }

  template <typename TQuads, typename TVisit>
  __device__ void
  ForEachQuad(const Pixels & pixels, int dz, TQuads & quads, TVisit visit) const
  {
    const unsigned int present = pixels.begin.z <= m_Z + dz && m_Z + dz < pixels.end.z ? m_Present : 0;
    TBits *            top = m_First + dz * pixels.stride.z;
#pragma unroll
    for (int lane = 0; lane < VLanes; ++lane, top += m_LaneRows * pixels.stride.y)
    {
      TBits * first = top;
#pragma unroll
      for (int row = 0; row < VRows; ++row, first += pixels.stride.y)
      {
        visit(quads[row][lane], first, (present & 1U << (lane * VRows + row)) != 0);
      }
    }
  }

  TBits * m_First = nullptr;
  int     m_Z = 0;
  int     m_LaneRows = 0;

  /** A bit for each row; and, unless quads move whole, a bit for each column. */
  unsigned int m_Present = 0;
};
} // namespace cudafilters::internal

#endif
