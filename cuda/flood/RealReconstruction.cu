// ITK does not raise a pixel that almost equals its mask. So its result depends on the order of its queue, which this
// repeats a generation at a time. "Above" and "raise" are those of a dilation; an erosion is the dual.
#include "cuda/flood/RealReconstruction.cuh"

#include "cuda/labels/Neighbors.cuh"

namespace cudafilters::internal
{
namespace
{
template <typename T>
__device__ auto
ToWord(T value)
{
  std::conditional_t<sizeof(T) == sizeof(Wide), Wide, unsigned int> word;
  std::memcpy(&word, &value, sizeof(T));
  return word;
}

/** itk::Math::AlmostEquals. */
template <typename T>
__device__ bool
AreAlmostEqual(T a, T b)
{
  constexpr unsigned int ulps = 4;
  return std::fabs(a - b) <= static_cast<T>(0.1 * std::numeric_limits<T>::epsilon()) ||
         (std::signbit(a) == std::signbit(b) && ToWord(a) - ToWord(b) + ulps <= 2 * ulps);
}

/** One generation of the queue. Its entries are numbered in ITK's order, and a pixel may have several. */
template <typename T>
struct Generation
{
  static constexpr int None = std::numeric_limits<int>::max();

  struct Counts
  {
    int  side;
    int  entries;
    Wide raises;
  };

  int      capacity;
  Counts * counts;

  /** By entry. The pixels have two sides, for this generation and the next. */
  Pixel *   pixels;
  T *       offers;
  BitWord * raisedWays;
  int *     nextOfPixel;

  /** By pixel. */
  int * firstEntries;

  /** The raises of each batch of entries, and of each ItemThreads batches. */
  int * batchRaises;
  int * groupRaises;

  /** Small images get room to spare, since a few noisy pixels can fill a queue. */
  Generation(Scratch & scratch, Pixel count)
    : capacity(static_cast<int>(std::min<std::int64_t>(std::int64_t{ count } + (1 << 14), None)))
    , counts(scratch.Take<Counts>(1))
    , pixels(scratch.Take<Pixel>(2 * std::int64_t{ capacity }))
    , offers(scratch.Take<T>(capacity))
    , raisedWays(scratch.Take<BitWord>(capacity))
    , nextOfPixel(scratch.Take<int>(capacity))
    , firstEntries(scratch.Take<int>(count))
    , batchRaises(scratch.Take<int>(capacity / ItemThreads + 1))
    , groupRaises(scratch.Take<int>(GroupOf(capacity / ItemThreads) + 1))
  {}

  static constexpr int
  GroupOf(int batch)
  {
    return batch / ItemThreads;
  }

  __device__ Pixel &
  PixelOf(int entry, int generationsAhead = 0) const
  {
    return pixels[std::int64_t{ counts->side ^ generationsAhead } * capacity + entry];
  }

  template <typename TVisit>
  __device__ void
  ForEachEntryOf(Pixel pixel, TVisit visit) const
  {
    for (int entry = firstEntries[pixel]; entry != None; entry = nextOfPixel[entry])
    {
      visit(entry);
    }
  }

  /** By the whole block. Each raise will be an entry of the next generation. */
  __device__ void
  NoteRaises(const Turn & turn, BitWord ways) const
  {
    if (turn.item != Turn::None)
    {
      raisedWays[turn.item] = ways;
    }
    const Wide total = __syncthreads_or(ways != 0) != 0 ? SumOverBlock(__popc(ways), ProgramMemory<Wide>()).total : 0;
    if (ThreadIndex() == 0)
    {
      batchRaises[turn.batch] = static_cast<int>(total);
    }
    if (ThreadIndex() == 0 && total > 0)
    {
      atomicAdd(&groupRaises[GroupOf(turn.batch)], static_cast<int>(total));
      atomicAdd(&counts->raises, total);
    }
  }

  /** By the whole block. Counts the raises of all earlier entries, if this batch has any of its own. */
  __device__ int
  RaisesBefore(int batch, BitWord ways) const
  {
    if (__syncthreads_or(ways != 0) == 0)
    {
      return 0;
    }
    const int sibling = GroupOf(batch) * ItemThreads + ThreadIndex();
    Wide      earlier = sibling < batch ? batchRaises[sibling] : 0;
    for (int group = ThreadIndex(); group < GroupOf(batch); group += ItemThreads)
    {
      earlier += groupRaises[group];
    }
    const BlockSums sums = SumOverBlock(earlier << 32 | __popc(ways), ProgramMemory<Wide>());
    return static_cast<int>(sums.total >> 32) + static_cast<int>(sums.before);
  }
};

template <typename T>
struct RaisingQueue
{
  static constexpr int BatchItems = ItemThreads;

  /** The first ends with ITK's forward scan, and the second follows its backward scan. The last four repeat. */
  enum : std::uint8_t
  {
    SignForwards,
    SignBackwards,
    Seed,
    Advance,
    Link,
    Offer,
    FindRaises
  };

  Pixel         pixels;
  Neighbors     neighbors;
  bool          isDilation;
  Generation<T> generation;
  T *           values = nullptr;
  const T *     mask = nullptr;
  int *         halt = nullptr;

  constexpr bool
  IsAbove(T a, T b) const
  {
    return isDilation ? a > b : a < b;
  }

  /** The values before a scan. The queue is empty then. */
  constexpr T *
  Unscanned() const
  {
    return generation.offers;
  }

  /** A scan's numbers do not depend on its order, but a zero has the sign of the first that it meets. */
  __device__ void
  Sign(Pixel pixel, BitWord scanned, const Front & front) const
  {
    const T old = values[pixel];
    if (old != 0)
    {
      return;
    }
    const BitWord ways = neighbors.WaysFrom(pixel);
    T             value = Unscanned()[pixel];
    neighbors.ForEach(pixel, ways & scanned, [&](Pixel other) {
      const T seen = values[other];
      value = IsAbove(seen, value) ? seen : value;
    });
    value = IsAbove(value, mask[pixel]) ? mask[pixel] : value;
    if (std::signbit(value) != std::signbit(old))
    {
      values[pixel] = value;
      neighbors.ForEach(pixel, ways & ~scanned, [&](Pixel other) { front.Add(other); });
    }
  }

  /** The backward scan queues the pixels that could raise one which it has passed. Here each raises itself. */
  __device__ BitWord
  SeedWays(int entry) const
  {
    const Pixel pixel = pixels - 1 - entry;
    const T     value = values[pixel];
    generation.PixelOf(entry) = pixel;
    generation.offers[entry] = value;
    const BitWord lower = neighbors.Where(pixel, neighbors.WaysFrom(pixel) & ~neighbors.Backwards(), [&](Pixel other) {
      const T seen = values[other];
      const T limit = mask[other];
      return IsAbove(value, seen) && IsAbove(limit, seen);
    });
    return lower != 0 ? Neighbors::Itself : 0;
  }

  __device__ bool
  Raises(T offer, T value, T limit) const
  {
    return IsAbove(offer, value) && !AreAlmostEqual(limit, value);
  }

  /** A pixel's value when the turn of entry `end` comes. */
  __device__ T
  Replay(Pixel pixel, int end) const
  {
    const BitWord queued = neighbors.Where(pixel, neighbors.WaysFrom(pixel), [&](Pixel other) {
      return generation.firstEntries[other] != Generation<T>::None;
    });
    const T       limit = mask[pixel];
    for (T value = values[pixel];;)
    {
      int first = end;
      T   raised = value;
      neighbors.ForEach(pixel, queued, [&](Pixel other) {
        generation.ForEachEntryOf(other, [&](int entry) {
          if (const T offer = generation.offers[entry]; entry < first && Raises(offer, value, limit))
          {
            first = entry;
            raised = IsAbove(limit, offer) ? offer : limit;
          }
        });
      });
      if (first == end)
      {
        return value;
      }
      value = raised;
    }
  }

  /** An entry offers its pixel's value as earlier entries have left it. */
  __device__ void
  SettleOffer(int entry, const Front & front) const
  {
    const Pixel pixel = generation.PixelOf(entry);
    if (const T offer = Replay(pixel, entry); ToWord(offer) != ToWord(generation.offers[entry]))
    {
      generation.offers[entry] = offer;
      neighbors.ForEach(pixel, neighbors.WaysFrom(pixel), [&](Pixel other) {
        generation.ForEachEntryOf(other, [&](int later) {
          if (later > entry)
          {
            front.Add(later);
          }
        });
      });
    }
  }

  __device__ BitWord
  RaisedWays(int entry) const
  {
    const Pixel pixel = generation.PixelOf(entry);
    const T     offer = generation.offers[entry];
    BitWord     ways = neighbors.Where(
      pixel, neighbors.WaysFrom(pixel), [&](Pixel other) { return Raises(offer, values[other], mask[other]); });
    ForEachBit(ways, [&](int way) {
      const Pixel other = neighbors.Along(pixel, way);
      ways ^= Raises(offer, Replay(other, entry), mask[other]) ? 0 : 1U << way;
    });
    return ways;
  }

  /** A pixel's last raise is its highest. */
  __device__ void
  RaiseTo(Pixel pixel, T value) const
  {
    for (T old = values[pixel]; IsAbove(value, old);)
    {
      const auto found =
        atomicCAS(reinterpret_cast<decltype(ToWord(old)) *>(values + pixel), ToWord(old), ToWord(value));
      if (found == ToWord(old))
      {
        break;
      }
      std::memcpy(&old, &found, sizeof(T));
    }
  }

  /** By the whole block. Makes the raises, and queues their pixels by entry and then by way. */
  __device__ void
  MakeRaises(const Turn & turn) const
  {
    const BitWord ways = turn.item != Turn::None ? generation.raisedWays[turn.item] : 0;
    int           next = generation.RaisesBefore(turn.batch, ways);
    if (turn.item == Turn::None)
    {
      return;
    }
    const Pixel pixel = generation.PixelOf(turn.item);
    generation.firstEntries[pixel] = Generation<T>::None;
    neighbors.ForEach(pixel, ways, [&](Pixel other) {
      const T offer = generation.offers[turn.item];
      RaiseTo(other, IsAbove(mask[other], offer) ? offer : mask[other]);
      generation.PixelOf(next++, 1) = other;
    });
  }

  __device__ void
  Enter(int entry) const
  {
    const Pixel pixel = generation.PixelOf(entry);
    generation.nextOfPixel[entry] = atomicExch(&generation.firstEntries[pixel], entry);
    generation.offers[entry] = values[pixel];
    generation.groupRaises[Generation<T>::GroupOf(entry / ItemThreads)] = 0;
  }

  __device__ void
  Visit(const Turn & turn) const
  {
    const bool hasItem = turn.item != Turn::None;
    if (turn.phase == Advance)
    {
      MakeRaises(turn);
    }
    else if (turn.phase == Seed || turn.phase == FindRaises)
    {
      generation.NoteRaises(turn, !hasItem ? 0 : turn.phase == Seed ? SeedWays(turn.item) : RaisedWays(turn.item));
    }
    else if (hasItem)
    {
      turn.phase == Link ? Enter(turn.item)
      : turn.phase == Offer
        ? SettleOffer(turn.item, turn.front)
        : Sign(turn.item, turn.phase == SignForwards ? neighbors.Backwards() : ~neighbors.Backwards(), turn.front);
    }
  }

  __device__ Phase
  After(int phase) const
  {
    auto & counts = *generation.counts;
    if (counts.raises > static_cast<Wide>(generation.capacity))
    {
      *halt = QueueIsFull;
      return {};
    }
    if (phase == Advance)
    {
      counts = { 1 - counts.side, static_cast<int>(counts.raises), 0 };
    }
    return { phase == FindRaises ? Advance : phase + 1, phase == SignForwards ? 0 : counts.entries };
  }
};

/** ITK pads the image with the lowest finite number, which raises the infinity below it. */
template <typename T>
void
BeginScan(Stream stream, const RaisingQueue<T> & queue, const Raster & raster, const Region & untouched)
{
  ForEachItem(stream, { queue.pixels }, [=] __device__(std::int64_t pixel) {
    const T padding = queue.isDilation ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
    T       value = queue.values[pixel];
    if (queue.IsAbove(padding, value) && !queue.IsAbove(padding, queue.mask[pixel]) &&
        !untouched.Has(raster.IndexOf(pixel)))
    {
      queue.values[pixel] = value = padding;
    }
    queue.Unscanned()[pixel] = value;
    if (pixel == 0)
    {
      *queue.generation.counts = { 0, queue.pixels, 0 };
    }
    if (pixel % (ItemThreads * ItemThreads) == 0)
    {
      queue.generation.groupRaises[pixel / (ItemThreads * ItemThreads)] = 0;
    }
  });
}

/** The pixels for which a scan meets no padding. */
Region
UntouchedBy(Ways scan, const Extent & size, int dimension, Connectivity connectivity)
{
  const Extent behind{ 1, dimension > 1, dimension > 2 };
  const Extent ahead = connectivity == Connectivity::Full ? Extent{ dimension > 1, dimension > 2, 0 } : Extent{};
  return scan == Ways::Forwards ? Region{ behind, size - ahead } : Region{ ahead, size - behind };
}

template <typename T>
std::function<void(const Operands &)>
Carve(Scratch & scratch, const Extent & size, Morphology operation, int dimension, Connectivity connectivity)
{
  const Pixel     pixels = CountPixels({ {}, size });
  const TileFlood tiles(scratch, size, PixelTypeOf<T>(), operation, connectivity);
  RaisingQueue<T> queue{ pixels, { size, connectivity }, operation == Morphology::Dilate, { scratch, pixels } };
  const Rounds    rounds(scratch, queue.generation.capacity);
  return [=](const Operands & operands) mutable {
    queue.values = reinterpret_cast<T *>(operands.output.data);
    queue.mask = reinterpret_cast<const T *>(operands.input.data);
    queue.halt = static_cast<int *>(operands.findings);
    for (const Ways scan : { Ways::Forwards, Ways::Backwards })
    {
      BeginScan(operands.stream, queue, { size }, UntouchedBy(scan, size, dimension, connectivity));
      tiles.Enqueue(operands, scan);
      const Phase first{ scan == Ways::Forwards ? RaisingQueue<T>::SignForwards : RaisingQueue<T>::SignBackwards,
                         pixels };
      RunRounds(operands, rounds, queue, first, ItemWarps * sizeof(Wide));
    }
  };
}
} // namespace

std::function<void(const Operands &)>
CarveRealReconstruction(Scratch &      scratch,
                        const Extent & size,
                        PixelType      type,
                        Morphology     operation,
                        int            dimension,
                        Connectivity   connectivity)
{
  return (type == PixelType::Float32 ? Carve<float> : Carve<double>)(scratch, size, operation, dimension, connectivity);
}
} // namespace cudafilters::internal
