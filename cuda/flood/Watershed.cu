// ITK empties one queue for each grey level, from the lowest up. Internals.md tells why these phases give its answer.
#include "cuda/flood/Watershed.h"

#include "cuda/flood/Arrival.cuh"
#include "cuda/flood/Reconstruction.h"
#include "cuda/flood/Rounds.cuh"
#include "cuda/labels/Extrema.h"

namespace cudafilters::internal
{
namespace
{
enum class FloodOrder : std::uint8_t
{
  Itk,
  Skimage
};

template <typename TLevel>
struct Flooding
{
  static constexpr int  BatchItems = ItemThreads;
  static constexpr bool IsWide = sizeof(TLevel) > sizeof(unsigned int);

  /** The phases. Without watershed lines only the first two run. With them, five repeat until no line
   * changes. scikit-image's lines need only one more phase, which is the last. */
  enum : std::uint8_t
  {
    Arrive,
    Inherit,
    FindLines,
    Block,
    ArriveAgain,
    Disinherit,
    DrawLines
  };

  Pixel       pixels;
  Neighbors   neighbors;
  bool        marksLines;
  bool        drawsLines;
  TLevel *    levels;
  Arrival *   arrivals;
  Lineage *   lineages;
  bool *      haveLinesChanged;
  LabelPixels markers{};

  /** The step's Failure, if the order of equally high markers is unknown. Otherwise it is their order in memory. */
  int * tie = nullptr;

  __device__ Time<TLevel>
  TimeOf(Arrival arrival) const
  {
    const unsigned int generation = arrival.Generation();
    if constexpr (IsWide)
    {
      return { generation == Arrival::BeforeAll ? 0
               : generation == Arrival::Never   ? ~TLevel{}
                                                : levels[arrival.Level()],
               generation };
    }
    else
    {
      return { arrival.Level(), generation };
    }
  }

  __device__ Time<TLevel>
  TimeAt(Pixel pixel) const
  {
    return TimeOf(arrivals[pixel]);
  }

  /** The earliest arrival that the pixel's own grey value allows. */
  __device__ Arrival
  FloorAt(Pixel pixel) const
  {
    return Arrival::At(IsWide ? pixel : static_cast<unsigned int>(levels[pixel]), Arrival::First);
  }

  /** When the flood that passes a neighbour at `from` reaches the pixel. */
  __device__ Arrival
  Reaching(Pixel pixel, Arrival from) const
  {
    const Arrival floor = FloorAt(pixel);
    return TimeOf(from) < TimeOf(floor) ? floor : Arrival::At(from.Level(), from.Generation() + 1);
  }

  /** When the flood first passes one of these neighbours. */
  __device__ Time<TLevel>
  FirstPassing(Pixel pixel, BitWord directions) const
  {
    return neighbors.Least(
      pixel, directions, TimeOf(Arrival::Unreached()), [&](Pixel other) { return TimeOf(arrivals[other].Passed()); });
  }

  __device__ BitWord
  PassingAt(Pixel pixel, BitWord directions, Time<TLevel> time) const
  {
    return neighbors.Where(pixel, directions, [&](Pixel other) { return TimeOf(arrivals[other].Passed()) == time; });
  }

  /** Negative if ITK takes `a` first, positive if `b`, and zero if both descend from one pixel, so that the order does
   * not matter. Empty if an ancestor's lineage was written in this round, and this thread cannot see it yet. */
  __device__ std::optional<int>
  Compare(Pixel a, Pixel b) const
  {
    for (; a != Lineage::Unknown && b != Lineage::Unknown; a = lineages[a].Source(), b = lineages[b].Source())
    {
      if (a == b || a < 0 || b < 0)
      {
        if (tie != nullptr && a < 0 && b < 0 && !IsSameBasin(Lineage::MarkerOfSource(a), Lineage::MarkerOfSource(b)))
        {
          *tie = MarkersTie;
        }
        return (a > b) - (a < b);
      }
      if (const Time<TLevel> first = TimeAt(a), second = TimeAt(b); !(first == second))
      {
        return first < second ? -1 : 1;
      }
    }
    return std::nullopt;
  }

  __device__ bool
  IsSameBasin(Pixel a, Pixel b) const
  {
    return a == b || (a >= 0 && b >= 0 && markers[a] == markers[b]);
  }

  /** Recomputes a stale pixel's arrival from its neighbours that are not stale. A pixel that touches two different
   * markers is on a line, whatever the order. */
  __device__ void
  Restart(Pixel pixel, const Front & front) const
  {
    const BitWord directions =
      neighbors.Where(pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) { return !lineages[other].IsStale(); });
    Arrival first = Arrival::Unreached();
    Pixel   marker = Lineage::NoBasin;
    bool    isBlocked = arrivals[pixel].IsBlocked();
    neighbors.ForEach(pixel, directions, [&](Pixel other) {
      const Arrival passed = arrivals[other].Passed();
      first = TimeOf(passed) < TimeOf(first) ? passed : first;
      if (passed.Generation() == Arrival::BeforeAll)
      {
        isBlocked = isBlocked || (marker >= 0 && !IsSameBasin(marker, other));
        marker = other;
      }
    });
    const bool isReached = first.Generation() != Arrival::Never;
    arrivals[pixel] = (isReached ? Reaching(pixel, first) : first).Blocked(isBlocked);
    if (isReached)
    {
      front.Add(pixel);
    }
  }

  /** Offers the neighbours an earlier arrival, as in a search for shortest paths. Arrivals only ever become earlier, so
   * the order of these calls does not matter. */
  __device__ void
  RelaxNeighbors(Pixel pixel, bool makesStale, const Front & front) const
  {
    const Arrival own = arrivals[pixel];
    if (own.IsBlocked())
    {
      return;
    }
    const Time<TLevel> next{ TimeOf(own).level, own.Generation() + 1 };
    const BitWord      later = neighbors.Where(pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) {
      const Time<TLevel> time = TimeAt(other);
      return next < time && time.generation != Arrival::First;
    });
    neighbors.ForEach(pixel, later, [&](Pixel other) {
      const Arrival offer = Reaching(other, own);
      for (Arrival old = arrivals[other]; TimeOf(offer) < TimeOf(old);)
      {
        const Wide expected = old.bits;
        old.bits = atomicCAS(&arrivals[other].bits, expected, offer.Blocked(old.IsBlocked()).bits);
        if (old.bits == expected)
        {
          if (makesStale)
          {
            lineages[other] = Lineage::Stale();
          }
          front.Add(other);
          break;
        }
      }
    });
  }

  /** Gives a stale pixel the lineage of the neighbour that ITK takes first, once all candidates have theirs. */
  __device__ void
  ChooseParent(Pixel pixel, const Front & front) const
  {
    const Arrival own = arrivals[pixel];
    if (own.Generation() == Arrival::Never || (own.IsBlocked() && !marksLines)) // The latter is beyond the mask.
    {
      return;
    }
    const BitWord directions = neighbors.DirectionsFrom(pixel);
    Pixel         parent = -1;
    Lineage       inherited{};
    for (BitWord rest = PassingAt(pixel, directions, FirstPassing(pixel, directions)); rest != 0; rest &= rest - 1)
    {
      const Pixel   candidate = neighbors.Along(pixel, LowestBit(rest));
      const Lineage lineage = lineages[candidate];
      if (lineage.IsStale())
      {
        return; // That candidate adds this pixel to the front again, once it has a lineage.
      }
      const std::optional<int> order = parent < 0 ? -1 : Compare(lineage.Source(), inherited.Source());
      if (!order)
      {
        front.Add(pixel);
        return;
      }
      parent = *order < 0 ? candidate : parent;
      inherited = *order < 0 ? lineage : inherited;
    }
    lineages[pixel] = Lineage::Of(own.Generation() == Arrival::First ? parent : inherited.Source(),
                                  own.IsBlocked() ? +Lineage::Line : inherited.Basin());

    const Time<TLevel> time = TimeOf(own.Passed());
    neighbors.ForEach(pixel,
                      neighbors.Where(pixel, directions, [&](Pixel other) { return time < TimeAt(other); }),
                      [&](Pixel other) { front.Add(other); });
  }

  /** Keeps the order fixed, and gives a pixel the label of its earlier neighbours. If they disagree, it becomes a
   * line. */
  __device__ void
  Label(Pixel pixel, const Front & front) const
  {
    const Lineage      own = lineages[pixel];
    const Time<TLevel> time = TimeAt(pixel);
    if (own.IsStale() || time.generation == Arrival::BeforeAll)
    {
      return;
    }
    const BitWord directions = neighbors.DirectionsFrom(pixel);
    Pixel         basin = Lineage::NoBasin;
    neighbors.ForEach(pixel,
                      neighbors.Where(pixel, directions, [&](Pixel other) { return !(time < TimeAt(other)); }),
                      [&](Pixel other) {
                        const Pixel seen = lineages[other].Basin();
                        if (seen >= 0 && basin != Lineage::Line && !IsSameBasin(seen, basin) &&
                            Compare(other, pixel).value_or(0) < 0)
                        {
                          basin = basin == Lineage::NoBasin ? seen : Lineage::Line;
                        }
                      });
    if (!IsSameBasin(basin, own.Basin()))
    {
      lineages[pixel] = Lineage::Of(own.Source(), basin);
      neighbors.ForEach(pixel,
                        neighbors.Where(pixel, directions, [&](Pixel other) { return !(TimeAt(other) < time); }),
                        [&](Pixel other) { front.Add(other); });
    }
  }

  /** Makes the flood stop at a new line, or pass one that has gone. */
  __device__ void
  UpdateBlock(Pixel pixel, const Front & front) const
  {
    if (const bool isLine = lineages[pixel].Basin() == Lineage::Line; isLine != arrivals[pixel].IsBlocked())
    {
      arrivals[pixel] = arrivals[pixel].Blocked(isLine);
      lineages[pixel] = Lineage::Stale();
      *haveLinesChanged = true;
      front.Add(pixel);
    }
  }

  /** Marks as stale every neighbour whose parent this stale pixel could be. */
  __device__ void
  SpreadStaleness(Pixel pixel, const Front & front) const
  {
    const Time<TLevel> time = TimeAt(pixel);
    const BitWord      later =
      neighbors.Where(pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) { return time < TimeAt(other); });
    neighbors.ForEach(pixel, later, [&](Pixel other) {
      if (!lineages[other].IsStale() && !(FirstPassing(other, neighbors.DirectionsFrom(other)) < time))
      {
        lineages[other] = Lineage::Stale();
        front.Add(other);
      }
    });
  }

  /** scikit-image draws a line where it sees another label: on a later marker, or an earlier pixel that is no line. */
  __device__ void
  DrawLine(Pixel pixel, const Front & front) const
  {
    const Pixel basin = lineages[pixel].Basin();
    if (basin < 0)
    {
      return;
    }
    const BitWord foreign = neighbors.Where(pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) {
      return lineages[other].Basin() >= 0 && !IsSameBasin(lineages[other].Basin(), basin);
    });
    bool          isLine = false;
    neighbors.ForEach(pixel, foreign, [&](Pixel other) {
      isLine = isLine || (Compare(other, pixel).value_or(0) < 0 ? !arrivals[other].IsBlocked()
                                                                : lineages[other].Basin() == other);
    });
    if (isLine != arrivals[pixel].IsBlocked())
    {
      arrivals[pixel] = arrivals[pixel].Blocked(isLine);
      neighbors.ForEach(pixel, foreign, [&](Pixel other) { front.Add(other); });
    }
  }

  __device__ void
  Visit(const WorkItem & work) const
  {
    const Pixel pixel = work.item;
    const bool  arrives = work.phase == Arrive || work.phase == ArriveAgain;
    if (pixel == WorkItem::None)
    {
      return;
    }
    if (arrives && !work.isSweep)
    {
      RelaxNeighbors(pixel, work.phase == ArriveAgain, work.front);
    }
    else if (work.phase == FindLines)
    {
      Label(pixel, work.front);
    }
    else if (work.phase == DrawLines)
    {
      DrawLine(pixel, work.front);
    }
    else if (work.phase == Block && work.isSweep)
    {
      UpdateBlock(pixel, work.front);
    }
    else if (lineages[pixel].IsStale())
    {
      arrives                 ? Restart(pixel, work.front)
      : work.phase == Inherit ? ChooseParent(pixel, work.front)
                              : SpreadStaleness(pixel, work.front);
    }
  }

  __device__ Phase
  After(int phase) const
  {
    if (drawsLines && phase != Arrive)
    {
      return { DrawLines, phase == Inherit ? pixels : 0 };
    }
    const bool isOver = phase == Inherit ? !marksLines : phase == Block && !*haveLinesChanged;
    *haveLinesChanged = false;
    return { phase == Disinherit ? Inherit : phase + 1, isOver ? 0 : pixels };
  }
};

/** A marker enters the queue of its own grey value. With lines, ITK queues its neighbours instead, so it precedes
 * all. */
template <typename TLevel>
void
PlaceMarkers(const Operands & operands, const Flooding<TLevel> & flooding, int * failure)
{
  const View        relief = operands.input;
  const LabelPixels mask = operands.otherInputs.size() > 1 ? LabelPixels(operands.otherInputs.back()) : LabelPixels();
  ForEachItem(operands.stream, { flooding.pixels }, [=] __device__(std::int64_t item) {
    const auto pixel = static_cast<Pixel>(item);
    flooding.levels[pixel] = VisitPixelType(relief.format.type, [&](auto zero) {
      using T = decltype(zero);
      const T grey = reinterpret_cast<const T *>(relief.data)[pixel];
      if (grey != grey) // NOLINT(misc-redundant-expression)
      {
        *failure = NotANumber;
      }
      return static_cast<TLevel>(KeyRange::Between(grey, grey).upper);
    });
    const bool isMasked = mask.data != nullptr && mask[pixel] == 0;
    const bool isMarker = flooding.markers[pixel] != 0 && !isMasked;
    flooding.lineages[pixel] = isMarker ? Lineage::Of(Lineage::SourceOfMarker(pixel), pixel) : Lineage::Stale();
    flooding.arrivals[pixel] = !isMarker             ? Arrival::Unreached().Blocked(isMasked)
                               : flooding.marksLines ? Arrival::At(0, Arrival::BeforeAll)
                                                     : flooding.FloorAt(pixel);
  });
}

/** If `drawn` is given, its blocked pixels are lines, unless they are markers. */
template <typename TLabel>
void
PaintBasins(const Operands & operands, const Lineage * lineages, const Arrival * drawn)
{
  const auto * const markers = reinterpret_cast<const TLabel *>(operands.otherInputs.front().data);
  MakePixels<TLabel>(operands.stream, operands.output, [=] __device__(std::int64_t pixel) {
    const Pixel basin = lineages[pixel].Basin();
    return basin >= 0 && (drawn == nullptr || basin == pixel || !drawn[pixel].IsBlocked()) ? markers[basin] : TLabel{};
  });
}

template <typename TLevel>
Plan
FloodingStep(const Step & step, FloodOrder order, Connectivity connectivity, bool marksLines)
{
  using Memory = std::pair<Rounds, Flooding<TLevel>>;
  const Pixel     pixels = CountPixels(step.domain);
  const Neighbors neighbors(step.domain.Size(), connectivity);
  return GlobalStep(
    step,
    "watershed in rounds",
    [=](Scratch & scratch) {
      return Memory{ { scratch, pixels },
                     { pixels,
                       neighbors,
                       marksLines && order == FloodOrder::Itk,
                       marksLines && order == FloodOrder::Skimage,
                       scratch.Take<TLevel>(pixels),
                       scratch.Take<Arrival>(pixels),
                       scratch.Take<Lineage>(pixels),
                       scratch.Take<bool>(1) } };
    },
    [order](const Operands & operands, Memory memory) {
      Flooding<TLevel> & flooding = memory.second;
      flooding.markers = LabelPixels(operands.otherInputs.front());
      int * const failure = ClearFailure(operands);
      flooding.tie = order == FloodOrder::Skimage ? failure : nullptr;
      PlaceMarkers(operands, flooding, failure);
      RunRounds(operands, memory.first, flooding, { Flooding<TLevel>::Arrive, flooding.pixels });
      VisitPixelBits(operands.output.format.type, [&](auto zero) {
        PaintBasins<decltype(zero)>(operands, flooding.lineages, flooding.drawsLines ? flooding.arrivals : nullptr);
      });
    });
}

/** `others` are the markers, and perhaps a mask. */
Plan
FloodFromMarkers(const Plan &  relief,
                 const Plans & others,
                 FloodOrder    order,
                 Connectivity  connectivity,
                 bool          marksLines)
{
  const Plan & markers = others.front();
  if (IsFloatingPoint(markers->format.type))
  {
    throw GpuUnavailable("the GPU takes only integers for labels");
  }
  if (!(markers->domain.Size() == relief->domain.Size()))
  {
    throw GpuUnavailable("the markers and the image must have the same size");
  }
  Step step = StepAfter(relief);
  step.inputs.insert(step.inputs.end(), others.begin(), others.end());
  step.format.type = markers->format.type;
  step.findings = FailureFindings(IsFloatingPoint(relief->format.type) || order == FloodOrder::Skimage);
  step.serialSeconds = 100e-9; // On a plain image. It is several times that on a real one.
  return SizeOf(relief->format.type) == sizeof(Wide)
           ? FloodingStep<Wide>(step, order, connectivity, marksLines)
           : FloodingStep<unsigned int>(step, order, connectivity, marksLines);
}
} // namespace

Plan
Watershed(const Plan & relief, const Plan & markers, Connectivity connectivity, bool marksLines)
{
  return FloodFromMarkers(relief, { markers }, FloodOrder::Itk, connectivity, marksLines);
}

Plan
WatershedLikeSkimage(const Plan & relief,
                     const Plan & markers,
                     const Plan & mask,
                     Connectivity connectivity,
                     bool         marksLines)
{
  return FloodFromMarkers(
    relief, mask ? Plans{ markers, mask } : Plans{ markers }, FloodOrder::Skimage, connectivity, marksLines);
}

Plan
WatershedFromMinima(const Plan & relief,
                    double       level,
                    int          dimension,
                    Connectivity connectivity,
                    bool         marksLines,
                    PixelType    type)
{
  const Plan filled =
    level != 0 ? ReconstructShifted(relief, level, Morphology::Erode, dimension, connectivity) : relief;
  const Plan minima = MarkExtrema(filled, Extremum::Minimum, connectivity, { PixelType::UInt8, { 1 }, {}, true });
  return Watershed(relief, Components(minima, connectivity, type, {}, [](std::uint64_t) {}), connectivity, marksLines);
}
} // namespace cudafilters::internal
