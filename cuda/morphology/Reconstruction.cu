// For integers the limit does not depend on the order of updates. So blocks take tiles from a queue, settle each in
// shared memory, and queue the neighbours that it can raise. An erosion is a dilation of descending keys.
#include "cuda/morphology/Reconstruction.h"

#include "cuda/device/Keys.cuh"
#include "cuda/device/PerPixel.cuh"
#include "cuda/device/TileQueue.cuh"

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

  /** As near to a cube as the image allows. */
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
  OffsetOf(const Int3 & way) const
  {
    return way.x + way.y * strides.y + way.z * strides.z;
  }

  constexpr int
  SlotOf(const Int3 & at) const
  {
    return OffsetOf(at + halo);
  }

  /** Towards the tile that a cell belongs to. */
  constexpr Int3
  SideOf(const Int3 & at) const
  {
    return { (at.x >= size.x) - (at.x < 0), (at.y >= size.y) - (at.y < 0), (at.z >= size.z) - (at.z < 0) };
  }
};

constexpr Int3
Unravel(unsigned int number, const Int3 & size)
{
  return Convert<int>(Triple<unsigned int>{ number % size.x, number / size.x % size.y, number / size.x / size.y });
}

/** What the threads of a block share, before the cells. */
struct alignas(16) FloodState
{
  TileQueue::Visit visit;
  unsigned int     raisedSides;
};

template <typename TBits>
struct Flood
{
  using Key = std::conditional_t<sizeof(TBits) == 1, std::uint16_t, TBits>;

  TBits *       values;
  const TBits * mask;
  TBits         flip;
  FloodTiles    tiles;
  Int3          directions[DirectionCount - 1];
  int           directionCount;

  __device__ static Cell<Key> *
  Cells()
  {
    return reinterpret_cast<Cell<Key> *>(SharedMemory<FloodState>() + 1);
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
      Cells()[tiles.SlotOf(at)] = pixel < 0 ? Cell<Key>{}
                                            : Cell<Key>{ static_cast<TBits>(__ldcg(values + pixel) ^ flip),
                                                         static_cast<TBits>(mask[pixel] ^ flip) };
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

  /** Returns whether anything changed. */
  __device__ bool
  Settle() const
  {
    bool hasChanged = false;
    for (int turn = 0, idle = 0; idle < directionCount; turn = turn + 1 == directionCount ? 0 : turn + 1)
    {
      const bool changes = __syncthreads_or(Sweep(directions[turn])) != 0;
      idle = changes ? 0 : idle + 1;
      hasChanged |= changes;
    }
    return hasChanged;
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
        values[pixel] = static_cast<TBits>(cell.value) ^ flip;
        return;
      }
      for (int turn = 0; turn < directionCount && cell.value < cell.limit; ++turn)
      {
        const Int3 other = at + directions[turn];
        if (tiles.SideOf(other) == Int3{} && Cells()[tiles.SlotOf(other)].value > cell.value)
        {
          sides |= 1U << NumberOfDirection(side);
        }
      }
    });
    return sides;
  }
};

template <typename TBits>
__global__ void
__launch_bounds__(ItemThreads) FloodKernel(const __grid_constant__ Flood<TBits> flood, TileQueue queue)
{
  FloodState & state = *SharedMemory<FloodState>();
  const Int3   counts = flood.tiles.counts;
  for (;;)
  {
    if (ThreadIndex() == 0)
    {
      state = { queue.Take(), 0 };
    }
    __syncthreads();
    const TileQueue::Visit visit = state.visit;
    if (visit.tile == TileQueue::None)
    {
      return;
    }
    const Int3 origin = Unravel(visit.tile, counts) * flood.tiles.size;
    flood.Load(origin);
    __syncthreads();
    if (flood.Settle())
    {
      if (const unsigned int sides = flood.Store(origin); sides != 0)
      {
        atomicOr(&state.raisedSides, sides);
      }
      __threadfence();
      __syncthreads();
      if (ThreadIndex() < DirectionCount && (state.raisedSides >> ThreadIndex() & 1) != 0)
      {
        const Int3 side = DirectionAt(ThreadIndex());
        queue.Request(visit.tile + side.x + counts.x * (side.y + counts.y * side.z));
      }
    }
    __syncthreads();
    if (ThreadIndex() == 0)
    {
      queue.Finish(visit);
    }
  }
}

/** The marker is in the output. The findings tell whether it lies beyond the mask anywhere. */
template <typename TBits>
void
EnqueueFlood(const Operands & operands, Flood<TBits> flood, TileQueue queue, bool needsCheck)
{
  const Count tiles{ Volume(flood.tiles.counts) };
  if (needsCheck)
  {
    auto * const isBeyond = static_cast<bool *>(operands.findings);
    FillItems(operands.stream, { 1 }, isBeyond, false);
    ForEachItem(operands.stream, { PixelCount(operands.output) }, [=] __device__(std::int64_t pixel) {
      if (static_cast<TBits>(flood.values[pixel] ^ flood.flip) > static_cast<TBits>(flood.mask[pixel] ^ flood.flip))
      {
        *isBeyond = true;
      }
    });
  }
  ForEachItem(operands.stream, tiles, [=] __device__(std::int64_t tile) { queue.Open(static_cast<int>(tile)); });
  const std::size_t sharedBytes = sizeof(FloodState) + flood.tiles.Cells() * sizeof(Cell<typename Flood<TBits>::Key>);
  Launch(FloodKernel<TBits>, { tiles.ResidentBlocks(1), ItemThreads, sharedBytes }, operands.stream, flood, queue);
}

/** The step's first input is the mask. `start` writes the marker into the output. */
Plan
FloodStep(Step                                  step,
          Morphology                            operation,
          Connectivity                          connectivity,
          bool                                  needsCheck,
          std::function<void(const Operands &)> start)
{
  const PixelType type = step.format.type;
  if (IsFloatingPoint(type))
  {
    throw GpuUnavailable("the GPU reconstructs only integer pixels");
  }
  if (needsCheck)
  {
    step.findings = { sizeof(bool),
                      [operation](const FindingsReader & findings) {
                        if (findings.Get<bool>())
                        {
                          throw BadPixels(DescribeMarkerBeyondMask(operation));
                        }
                      },
                      true };
  }

  const std::size_t cellBytes = 2 * std::max<std::size_t>(SizeOf(type), 2);
  FloodTiles        tiles(step.domain.Size(), GlobalTuning().floodTilePixels);
  while (sizeof(FloodState) + tiles.Cells() * cellBytes > DefaultSharedBytes)
  {
    tiles = FloodTiles(step.domain.Size(), Volume(tiles.size) / 2);
  }
  const auto enqueue = [=, start = std::move(start)](const Operands & operands, const TileQueue & queue) {
    start(operands);
    VisitPixelBits(type, [&](auto zero) {
      using T = decltype(zero);
      const KeyMap<T> keys(type, operation == Morphology::Dilate ? Order::Ascending : Order::Descending);
      Flood<T>        flood{ reinterpret_cast<T *>(operands.output.data),
                             reinterpret_cast<const T *>(operands.input.data),
                             keys.Flip(),
                             tiles,
                             {},
                             0 };
      for (int number = 0; number < DirectionCount; ++number)
      {
        if (const Int3 direction = DirectionAt(number);
            IsNeighbor(direction, connectivity) && direction * tiles.halo == direction)
        {
          flood.directions[flood.directionCount++] = direction;
        }
      }
      EnqueueFlood(operands, flood, queue, needsCheck);
    });
  };
  return GlobalStep(
    std::move(step),
    "queue of tiles",
    [tiles](Scratch & scratch) { return TileQueue(scratch, Volume(tiles.counts)); },
    enqueue);
}

template <typename T>
void
StartShifted(const Operands & operands, double shift)
{
  const auto * input = reinterpret_cast<const T *>(operands.input.data);
  MakePixels<T>(operands.stream, operands.output, [=] __device__(std::int64_t pixel) {
    return ClampPixel(
      static_cast<double>(input[pixel]) + shift, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
  });
}

/** The pixels of an image, but `value` within `inner`. */
template <typename TBits>
struct Framed
{
  Pixels image;
  Pixels inner;
  TBits  value;

  __device__ TBits
  operator()(const Int3 & at) const
  {
    return inner.Has(at) ? value : image.At<TBits>(at);
  }
};

void
StartFramed(const Operands & operands, const View & image, const Region & inner, PixelValue value)
{
  VisitPixelBits(image.format.type, [&](auto zero) {
    using T = decltype(zero);
    const View &    output = operands.output;
    const Framed<T> framed{ Pixels(image, output), Pixels({ nullptr, {}, inner, {} }, output), value.As<T>() };
    LaunchPerPixel<4>(AsBits(output), operands.stream, framed);
  });
}
} // namespace

const char *
DescribeMarkerBeyondMask(Morphology operation)
{
  return operation == Morphology::Dilate ? "the marker lies above its mask; for a dilation it must nowhere be higher"
                                         : "the marker lies below its mask; for an erosion it must nowhere be lower";
}

Plan
Reconstruct(const Plan & marker, const Plan & mask, Morphology operation, Connectivity connectivity)
{
  Step step = StepAfter(mask);
  step.inputs.push_back(marker);
  return FloodStep(step, operation, connectivity, true, [](const Operands & operands) {
    const Index & corner = operands.output.region.begin;
    StartFramed(operands, operands.otherInputs.front(), { corner, corner }, {});
  });
}

Plan
ReconstructShifted(const Plan & input, double shift, Morphology operation, Connectivity connectivity)
{
  const bool mayPass = (operation == Morphology::Dilate ? shift > 0 : shift < 0) || SizeOf(input->format.type) == 8;
  return FloodStep(StepAfter(input), operation, connectivity, mayPass, [shift](const Operands & operands) {
    VisitPixelType(operands.input.format.type, [&](auto zero) {
      if constexpr (std::is_integral_v<decltype(zero)>)
      {
        StartShifted<decltype(zero)>(operands, shift);
      }
    });
  });
}

Plan
FillBasins(const Plan & input, int dimension, Connectivity connectivity)
{
  const Region     inner = input->domain.Padded({ -1, dimension > 1 ? -1 : 0, dimension > 2 ? -1 : 0 });
  const PixelValue highest = NeutralValue(Morphology::Erode, input->format.type);
  return FloodStep(StepAfter(input), Morphology::Erode, connectivity, false, [=](const Operands & operands) {
    StartFramed(operands, operands.input, inner, highest);
  });
}
} // namespace cudafilters::internal
