// A block reconstructs one tile in shared memory until it is stable, and adds to the front each neighbouring tile in
// which it can raise a pixel. An erosion is a dilation of descending keys.
#include "cuda/flood/TileFlood.cuh"

#include "cuda/device/Keys.cuh"

namespace cudafilters::internal
{
namespace
{
template <typename TKey>
struct alignas(2 * sizeof(TKey)) Cell
{
  TKey value;
  TKey limit;
};

/** How the image is cut, and how a tile and its halo lie in shared memory. */
struct FloodTiles
{
  Int3 image;
  Int3 size;
  Int3 counts;
  Int3 halo;
  Int3 padded;
  Int3 strides;

  /** Chooses tiles of about so many pixels, as near to a cube as the image allows. */
  FloodTiles(const Extent & imageSize, int pixels)
    : image(Convert<int>(imageSize))
    , size{ 1, 1, 1 }
    , halo{ image.x > 1, image.y > 1, image.z > 1 }
  {
    for (int turn = 0; turn < 36 && Volume(size) < pixels; ++turn)
    {
      size[turn % 3] *= size[turn % 3] < image[turn % 3] ? 2 : 1;
    }
    counts = DivideUp(image, size);
    padded = size + halo + halo;
    strides = { 1, padded.x | 1, (padded.x | 1) * padded.y }; // Odd, so that sweeps along x meet no bank conflicts.
  }

  constexpr int
  Cells() const
  {
    return strides.z * padded.z;
  }

  constexpr int
  OffsetOf(const Int3 & offset) const
  {
    return offset.x + offset.y * strides.y + offset.z * strides.z;
  }

  constexpr int
  SlotOf(const Int3 & at) const
  {
    return OffsetOf(at + halo);
  }

  /** The direction of the neighbouring tile that a cell of the halo belongs to; zero for the tile's own cells. */
  constexpr Int3
  SideOf(const Int3 & at) const
  {
    return { (at.x >= size.x) - (at.x < 0), (at.y >= size.y) - (at.y < 0), (at.z >= size.z) - (at.z < 0) };
  }
};

/** The block's state in shared memory. The cells follow it. */
struct alignas(16) FloodState
{
  unsigned int raisedSides;
};

enum class Outcome : std::uint8_t
{
  Unchanged,
  Settled,
  Unsettled
};

template <typename TBits>
struct Flood
{
  using Key = std::conditional_t<sizeof(TBits) == 1, std::uint16_t, TBits>;

  static constexpr int BatchItems = 1;

  TBits *       values;
  const TBits * mask;
  KeyMap<TBits> keys;
  FloodTiles    tiles;
  Int3          directions[DirectionCount - 1];
  int           directionCount;

  __device__ static Cell<Key> *
  Cells()
  {
    return reinterpret_cast<Cell<Key> *>(ProgramMemory<FloodState>() + 1);
  }

  /** Calls `visit(cell, pixel)` for the tile and its halo, with a negative pixel beyond the image. */
  template <typename TVisit>
  __device__ void
  ForEachCell(const Int3 & origin, TVisit visit) const
  {
    const Int3 leap = Unravel(ItemThreads, tiles.padded);
    for (Int3 next = Unravel(ThreadIndex(), tiles.padded); next.z < tiles.padded.z;)
    {
      const Int3 at = origin + next - tiles.halo;
      const bool isInside = Max(at, {}) == Min(at, tiles.image - Int3{ 1, 1, 1 });
      visit(next - tiles.halo, isInside ? at.x + tiles.image.x * (at.y + std::int64_t{ tiles.image.y } * at.z) : -1);

      next = next + leap;
      next = next.x >= tiles.padded.x ? next + Int3{ -tiles.padded.x, 1, 0 } : next;
      next = next.y >= tiles.padded.y ? next + Int3{ 0, -tiles.padded.y, 1 } : next;
    }
  }

  __device__ void
  Load(const Int3 & origin) const
  {
    ForEachCell(origin, [&](const Int3 & at, std::int64_t pixel) {
      Cells()[tiles.SlotOf(at)] =
        pixel < 0 ? Cell<Key>{} : Cell<Key>{ keys.Encode(values[pixel]), keys.Encode(mask[pixel]) };
    });
  }

  __device__ static bool
  Raise(int slot, Key & carried)
  {
    const Cell<Key> cell = Cells()[slot];
    carried = std::max(cell.value, std::min(carried, cell.limit));
    if (carried != cell.value)
    {
      Cells()[slot].value = carried;
    }
    return carried != cell.value;
  }

  /** Carries values along all lines in a direction. A slanted one that leaves the tile enters again on the other side,
   * so no two threads ever meet. */
  __device__ bool
  Sweep(const Int3 & direction) const
  {
    const int  axis = direction.z != 0 ? 2 : direction.y != 0 ? 1 : 0;
    const int  length = tiles.size[axis];
    const int  step = tiles.OffsetOf(direction);
    const Int3 along{ axis == 0, axis == 1, axis == 2 };
    const Int3 last = tiles.size - Int3{ 1, 1, 1 };
    const Int3 face = tiles.size - along * last;
    bool       hasChanged = false;
    for (int line = ThreadIndex(); line < Volume(face); line += ItemThreads)
    {
      Int3 at = Unravel(line, face) + (direction[axis] < 0 ? along * last : Int3{});
      int  slot = tiles.SlotOf(at);
      Key  carried = Cells()[slot - step].value;
      if (IsNeighbor(direction, Connectivity::Faces))
      {
#pragma unroll 4
        for (int i = 0; i < length; ++i, slot += step)
        {
          hasChanged |= Raise(slot, carried);
        }
        continue;
      }
      for (int i = 0; i < length; ++i)
      {
        hasChanged |= Raise(tiles.SlotOf(at), carried);
        const Int3 next = at + direction;
        at = { next.x & last.x, next.y & last.y, next.z & last.z };
        carried = at == next ? carried : Cells()[tiles.SlotOf(at) - step].value;
      }
    }
    return hasChanged;
  }

  /** Sweeps until the tile is stable. A round lasts as long as its slowest tile, so a slow tile stops early and is
   * visited again in the next round. */
  __device__ Outcome
  Settle() const
  {
    constexpr int mostCycles = 4;
    bool          hasChanged = false;
    for (int sweep = 0, idle = 0; idle < directionCount; ++sweep)
    {
      if (idle == 0 && sweep >= mostCycles * directionCount)
      {
        return Outcome::Unsettled;
      }
      const bool changes = __syncthreads_or(Sweep(directions[sweep % directionCount])) != 0;
      idle = changes ? 0 : idle + 1;
      hasChanged |= changes;
    }
    return hasChanged ? Outcome::Settled : Outcome::Unchanged;
  }

  /** Returns a bit for the direction of each neighbour that has a cell which this tile can raise. */
  __device__ unsigned int
  Store(const Int3 & origin) const
  {
    unsigned int sides = 0;
    ForEachCell(origin, [&](const Int3 & at, std::int64_t pixel) {
      const Cell<Key> cell = Cells()[tiles.SlotOf(at)];
      const Int3      side = tiles.SideOf(at);
      if (side == Int3{} && pixel >= 0)
      {
        values[pixel] = keys.Decode(static_cast<TBits>(cell.value));
        return;
      }
      for (int turn = 0; turn < directionCount && cell.value < cell.limit; ++turn)
      {
        const Int3 other = at - directions[turn];
        if (tiles.SideOf(other) == Int3{} && Cells()[tiles.SlotOf(other)].value > cell.value)
        {
          sides |= 1U << NumberOfDirection(side);
        }
      }
    });
    return sides;
  }

  __device__ void
  Visit(const WorkItem & work) const
  {
    const Int3     origin = Unravel(work.item, tiles.counts) * tiles.size;
    unsigned int & raisedSides = ProgramMemory<FloodState>()->raisedSides;
    if (ThreadIndex() == 0)
    {
      raisedSides = 0;
    }
    Load(origin);
    __syncthreads();
    const Outcome outcome = Settle();
    if (outcome == Outcome::Unchanged)
    {
      return;
    }
    if (const unsigned int sides = Store(origin) | (outcome == Outcome::Unsettled ? 1U << NumberOfDirection({}) : 0);
        sides != 0)
    {
      atomicOr(&raisedSides, sides);
    }
    __syncthreads();
    if (ThreadIndex() < DirectionCount && (raisedSides >> ThreadIndex() & 1) != 0)
    {
      const Int3 side = DirectionAt(ThreadIndex());
      work.front.Add(work.item + side.x + tiles.counts.x * (side.y + tiles.counts.y * side.z));
    }
  }

  __device__ static Phase
  After(int /*phase*/)
  {
    return {};
  }
};

std::size_t
SharedBytesFor(const FloodTiles & tiles, PixelType type)
{
  return sizeof(FloodState) + 2 * std::max<std::size_t>(SizeOf(type), 2) * tiles.Cells();
}

int
ChooseTilePixels(const Extent & size, PixelType type)
{
  int pixels = GlobalTuning().floodTilePixels;
  while (sizeof(RoundsShared) + SharedBytesFor({ size, pixels }, type) > DefaultSharedBytes)
  {
    pixels /= 2;
  }
  return pixels;
}
} // namespace

TileFlood::TileFlood(Scratch &      scratch,
                     const Extent & size,
                     PixelType      type,
                     Morphology     operation,
                     Connectivity   connectivity)
  : m_Operation(operation)
  , m_Connectivity(connectivity)
  , m_TilePixels(ChooseTilePixels(size, type))
  , m_Rounds(scratch, Volume(FloodTiles(size, m_TilePixels).counts))
{}

void
TileFlood::Enqueue(const Operands & operands, ScanDirection scan) const
{
  const PixelType  type = operands.output.format.type;
  const FloodTiles tiles(operands.output.region.Size(), m_TilePixels);
  VisitPixelBits(type, [&](auto zero) {
    using T = decltype(zero);
    Flood<T> flood{ reinterpret_cast<T *>(operands.output.data),
                    reinterpret_cast<const T *>(operands.input.data),
                    KeyMap<T>(type, m_Operation == Morphology::Dilate ? Order::Ascending : Order::Descending),
                    tiles,
                    {},
                    0 };
    for (int number = 0; number < DirectionCount; ++number)
    {
      const Int3 direction = DirectionAt(number);
      const bool isFollowed =
        scan == ScanDirection::All || (scan == ScanDirection::Forwards) == (number > DirectionCount / 2);
      if (isFollowed && IsNeighbor(direction, m_Connectivity) && direction * tiles.halo == direction)
      {
        flood.directions[flood.directionCount++] = direction;
      }
    }
    RunRounds(operands, m_Rounds, flood, { 0, m_Rounds.capacity }, SharedBytesFor(tiles, type));
  });
}
} // namespace cudafilters::internal
