// ITK follows Vincent, "Morphological grayscale reconstruction in image analysis", 1993, but does not raise a pixel
// that almost equals its mask. So its result depends on the order of its queue, which this file reproduces one
// generation at a time. "Above" and "raise" describe a dilation; an erosion is the dual.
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

  /** Indexed by entry. `pixels` is a double buffer, for this generation and the next. */
  Pixel *   pixels;
  T *       offers;
  BitWord * raisedDirections;
  int *     nextOfPixel;

  /** Indexed by pixel: the head of the linked list of its entries, which goes on in `nextOfPixel`. */
  int * firstEntries;

  /** How many pixels each batch of entries raises, and each group of ItemThreads batches. */
  int * batchRaises;
  int * groupRaises;

  /** Small images get room to spare, since a few noisy pixels can fill a queue. */
  Generation(Scratch & scratch, Pixel count)
    : capacity(static_cast<int>(std::min<std::int64_t>(std::int64_t{ count } + (1 << 14), None)))
    , counts(scratch.Take<Counts>(1))
    , pixels(scratch.Take<Pixel>(2 * std::int64_t{ capacity }))
    , offers(scratch.Take<T>(capacity))
    , raisedDirections(scratch.Take<BitWord>(capacity))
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

  /** Records which neighbours an entry raises; each will be an entry of the next generation. The whole block calls
   * this. */
  __device__ void
  NoteRaises(const WorkItem & work, BitWord directions) const
  {
    if (work.item != WorkItem::None)
    {
      raisedDirections[work.item] = directions;
    }
    const Wide total =
      __syncthreads_or(directions != 0) != 0 ? SumOverBlock(__popc(directions), ProgramMemory<Wide>()).total : 0;
    if (ThreadIndex() == 0)
    {
      batchRaises[work.batch] = static_cast<int>(total);
    }
    if (ThreadIndex() == 0 && total > 0)
    {
      atomicAdd(&groupRaises[GroupOf(work.batch)], static_cast<int>(total));
      atomicAdd(&counts->raises, total);
    }
  }

  /** Counts the raises of all earlier entries, if this batch has any of its own. The whole block calls this. */
  __device__ int
  RaisesBefore(int batch, BitWord directions) const
  {
    if (__syncthreads_or(directions != 0) == 0)
    {
      return 0;
    }
    const int sibling = GroupOf(batch) * ItemThreads + ThreadIndex();
    Wide      earlier = sibling < batch ? batchRaises[sibling] : 0;
    for (int group = ThreadIndex(); group < GroupOf(batch); group += ItemThreads)
    {
      earlier += groupRaises[group];
    }
    const BlockSums sums = SumOverBlock(earlier << 32 | __popc(directions), ProgramMemory<Wide>());
    return static_cast<int>(sums.total >> 32) + static_cast<int>(sums.before);
  }
};

template <typename T>
struct RaisingQueue
{
  static constexpr int BatchItems = ItemThreads;

  /** The phases. The first completes ITK's forward scan, and the second its backward scan. The last four repeat. */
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
  int *         failure = nullptr;

  constexpr bool
  IsAbove(T a, T b) const
  {
    return isDilation ? a > b : a < b;
  }

  /** The pixels' values before a scan. They borrow the queue's memory, which is unused at that time. */
  constexpr T *
  Unscanned() const
  {
    return generation.offers;
  }

  /** Gives a zero the sign that ITK's scan would: that of the first zero that it meets. No other value depends on the
   * scan's order. */
  __device__ void
  Sign(Pixel pixel, BitWord scanned, const Front & front) const
  {
    const T old = values[pixel];
    if (old != 0)
    {
      return;
    }
    const BitWord directions = neighbors.DirectionsFrom(pixel);
    T             value = Unscanned()[pixel];
    neighbors.ForEach(pixel, directions & scanned, [&](Pixel other) {
      const T seen = values[other];
      value = IsAbove(seen, value) ? seen : value;
    });
    value = IsAbove(value, mask[pixel]) ? mask[pixel] : value;
    if (std::signbit(value) != std::signbit(old))
    {
      values[pixel] = value;
      neighbors.ForEach(pixel, directions & ~scanned, [&](Pixel other) { front.Add(other); });
    }
  }

  /** ITK's backward scan queues each pixel that could raise an already scanned one. Here such a pixel is queued by
   * counting it as raising itself. */
  __device__ BitWord
  SeedDirections(int entry) const
  {
    const Pixel pixel = pixels - 1 - entry;
    const T     value = values[pixel];
    generation.PixelOf(entry) = pixel;
    generation.offers[entry] = value;
    const BitWord lower =
      neighbors.Where(pixel, neighbors.DirectionsFrom(pixel) & ~neighbors.Backwards(), [&](Pixel other) {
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

  /** The value that a pixel has when ITK takes entry `end` from the queue. */
  __device__ T
  Replay(Pixel pixel, int end) const
  {
    const BitWord queued = neighbors.Where(pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) {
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

  /** Computes the value that an entry offers its neighbours: its pixel's, as earlier entries have left it. */
  __device__ void
  SettleOffer(int entry, const Front & front) const
  {
    const Pixel pixel = generation.PixelOf(entry);
    if (const T offer = Replay(pixel, entry); ToWord(offer) != ToWord(generation.offers[entry]))
    {
      generation.offers[entry] = offer;
      neighbors.ForEach(pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) {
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
  RaisedDirections(int entry) const
  {
    const Pixel pixel = generation.PixelOf(entry);
    const T     offer = generation.offers[entry];
    BitWord     directions = neighbors.Where(
      pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) { return Raises(offer, values[other], mask[other]); });
    ForEachBit(directions, [&](int direction) {
      const Pixel other = neighbors.Along(pixel, direction);
      directions ^= Raises(offer, Replay(other, entry), mask[other]) ? 0 : 1U << direction;
    });
    return directions;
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

  /** Raises the pixels, and queues them by entry and then by direction, as ITK does. The whole block calls this. */
  __device__ void
  MakeRaises(const WorkItem & work) const
  {
    const BitWord directions = work.item != WorkItem::None ? generation.raisedDirections[work.item] : 0;
    int           next = generation.RaisesBefore(work.batch, directions);
    if (work.item == WorkItem::None)
    {
      return;
    }
    const Pixel pixel = generation.PixelOf(work.item);
    generation.firstEntries[pixel] = Generation<T>::None;
    neighbors.ForEach(pixel, directions, [&](Pixel other) {
      const T offer = generation.offers[work.item];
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
  Visit(const WorkItem & work) const
  {
    const bool hasItem = work.item != WorkItem::None;
    if (work.phase == Advance)
    {
      MakeRaises(work);
    }
    else if (work.phase == Seed || work.phase == FindRaises)
    {
      generation.NoteRaises(work,
                            !hasItem             ? 0
                            : work.phase == Seed ? SeedDirections(work.item)
                                                 : RaisedDirections(work.item));
    }
    else if (hasItem)
    {
      work.phase == Link ? Enter(work.item)
      : work.phase == Offer
        ? SettleOffer(work.item, work.front)
        : Sign(work.item, work.phase == SignForwards ? neighbors.Backwards() : ~neighbors.Backwards(), work.front);
    }
  }

  __device__ Phase
  After(int phase) const
  {
    auto & counts = *generation.counts;
    if (counts.raises > static_cast<Wide>(generation.capacity))
    {
      *failure = QueueIsFull;
      return {};
    }
    if (phase == Advance)
    {
      counts = { 1 - counts.side, static_cast<int>(counts.raises), 0 };
    }
    return { phase == FindRaises ? Advance : phase + 1, phase == SignForwards ? 0 : counts.entries };
  }
};

/** ITK pads the image with the lowest finite number. That padding raises pixels of minus infinity at the border. */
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
UntouchedBy(ScanDirection scan, const Extent & size, int dimension, Connectivity connectivity)
{
  const Extent behind{ 1, dimension > 1, dimension > 2 };
  const Extent ahead = connectivity == Connectivity::Full ? Extent{ dimension > 1, dimension > 2, 0 } : Extent{};
  return scan == ScanDirection::Forwards ? Region{ behind, size - ahead } : Region{ ahead, size - behind };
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
    queue.failure = static_cast<int *>(operands.findings);
    for (const ScanDirection scan : { ScanDirection::Forwards, ScanDirection::Backwards })
    {
      BeginScan(operands.stream, queue, { size }, UntouchedBy(scan, size, dimension, connectivity));
      tiles.Enqueue(operands, scan);
      const Phase first{ scan == ScanDirection::Forwards ? RaisingQueue<T>::SignForwards
                                                         : RaisingQueue<T>::SignBackwards,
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
