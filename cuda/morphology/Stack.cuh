#ifndef cudafilters_Stack_cuh
#define cudafilters_Stack_cuh

#include "cuda/device/Pixels.cuh"

namespace cudafilters::internal
{
/** A thread's share of a row, as single pixels. Neighbouring threads take neighbouring pixels, so a warp's loads and
 * stores coalesce wherever the row begins. */
template <typename TBits, int VCount = QuadSize, int VPitch = WarpSize>
struct SpreadPixels
{
  using Bits = TBits;
  using Item = Register<TBits>;
  using Stored = TBits;
  static constexpr int Count = VCount;
  static constexpr int Pitch = VPitch;

  __device__ static Item
  Repeat(TBits bits)
  {
    return bits;
  }
};

/** A thread's share of a row as one quad, which takes a quarter of the instructions. All rows must be aligned quads. */
template <typename TBits>
struct OneQuad
{
  using Bits = TBits;
  using Item = RawQuad<TBits>;
  using Stored = Item;
  static constexpr int Count = 1;
  static constexpr int Pitch = 0;

  __device__ static Item
  Repeat(TBits bits)
  {
    return ToRaw(Quad<TBits>{ { bits, bits, bits, bits } });
  }
};

/** A thread's shares of `VRows` neighbouring rows, for each of `VLanes` lanes. Comparing pixels is so cheap that bounds
 * checks would cost more, so this class makes as few as it can. */
template <typename TShare, int VRows, int VLanes = 1>
class Stack
{
public:
  using Bits = typename TShare::Bits;
  using Item = typename TShare::Item;
  using Items = Item[VRows][TShare::Count][VLanes];

  Stack() = default;

  /** Lanes lie `laneRows` apart. Only the first `rows` of each, and what lies within `width` of `at`, are present. */
  __device__ Stack(const Pixels & pixels, const Int3 & at, int laneRows = 0, int rows = VRows, int width = AnyWidth)
    : m_First(pixels.Row<Bits>(at.y, at.z) + at.x)
    , m_Y(at.y)
    , m_Z(at.z)
    , m_LaneRows(laneRows)
    , m_Rows(rows)
  {
#pragma unroll
    for (int i = 0; i < TShare::Count; ++i)
    {
      m_Columns |= i * TShare::Pitch < width && pixels.HasColumn(at.x + i * TShare::Pitch) ? 1U << i : 0;
    }
  }

  /** From `dz` planes further on. Absent pixels take the value `outside`. */
  __device__ void
  Load(const Pixels & pixels, Items & items, Bits outside, int dz = 0) const
  {
    ForEachItem(pixels, dz, items, [beyond = TShare::Repeat(outside)](Item & item, const Stored * place, bool present) {
      item = beyond;
      if (present)
      {
        item = *place;
      }
    });
  }

  /** Absent pixels are dropped. */
  __device__ void
  Store(const Pixels & pixels, const Items & items) const
  {
    ForEachItem(pixels, 0, items, [](const Item & item, Stored * place, bool present) {
      if (present)
      {
        *place = static_cast<Stored>(item);
      }
    });
  }

private:
  using Stored = typename TShare::Stored;

  static constexpr int AnyWidth = std::numeric_limits<int>::max();

  /** Most threads have all rows and skip their tests. */
  template <typename TItems, typename TVisit>
  __device__ void
  ForEachItem(const Pixels & pixels, int dz, TItems & items, TVisit visit) const
  {
    const unsigned int columns = pixels.begin.z <= m_Z + dz && m_Z + dz < pixels.end.z ? m_Columns : 0;
    const auto         visitAll = [&](bool hasAllRows) {
      Bits * top = m_First + dz * pixels.stride.z;
#pragma unroll
      for (int lane = 0, y = m_Y; lane < VLanes; ++lane, y += m_LaneRows, top += m_LaneRows * pixels.stride.y)
      {
        Bits * first = top;
#pragma unroll
        for (int row = 0; row < VRows; ++row, first += pixels.stride.y)
        {
          const bool hasRow = hasAllRows || (pixels.begin.y - y <= row && row < std::min(pixels.end.y - y, m_Rows));
#pragma unroll
          for (int i = 0; i < TShare::Count; ++i)
          {
            visit(items[row][i][lane],
                  reinterpret_cast<Stored *>(first + i * TShare::Pitch),
                  hasRow && (columns & 1U << i) != 0);
          }
        }
      }
    };
    if (m_Rows == VRows && pixels.begin.y <= m_Y && m_Y + (VLanes - 1) * m_LaneRows + VRows <= pixels.end.y)
    {
      visitAll(true);
    }
    else
    {
      visitAll(false);
    }
  }

  Bits *       m_First = nullptr;
  int          m_Y = 0;
  int          m_Z = 0;
  int          m_LaneRows = 0;
  int          m_Rows = 0;
  unsigned int m_Columns = 0;
};
} // namespace cudafilters::internal

#endif
