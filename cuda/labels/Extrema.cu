// Two pixels that touch, and that have no higher neighbour, are equal. So such pixels form objects that lie within
// plateaus, and an object is a maximum unless its plateau goes on beside it.
#include "cuda/labels/Extrema.h"

#include "cuda/labels/Marking.cuh"
#include "cuda/labels/Neighbors.cuh"
#include "cuda/morphology/Morphology.h"

namespace cudafilters::internal
{
namespace
{
enum class Standing : std::uint8_t
{
  Overtopped,
  Top,
  TopBesideOvertopped
};

struct Plateaus
{
  Pixel                 pixels;
  Neighbors             neighbors;
  Standing *            standings;
  Marking<unsigned int> marking;
};

template <typename T>
struct Heights
{
  const T * greys;
  bool      seeksMaxima;

  constexpr bool
  IsAbove(T a, T b) const
  {
    return seeksMaxima ? a > b : a < b;
  }
};

/** A NaN joins no plateau. */
template <typename T>
void
FindStandings(Stream stream, const Plateaus & plateaus, Heights<T> heights, bool * isUneven)
{
  const Neighbors  neighbors = plateaus.neighbors;
  Standing * const standings = plateaus.standings;
  ForEachItem(stream, { plateaus.pixels }, [=] __device__(std::int64_t item) {
    const auto pixel = static_cast<Pixel>(item);
    const T    grey = heights.greys[pixel];
    // NOLINTNEXTLINE(misc-redundant-expression)
    const bool isTop = grey == grey && neighbors.Where(pixel, neighbors.WaysFrom(pixel), [&](Pixel other) {
      return heights.IsAbove(heights.greys[other], grey);
    }) == 0;
    standings[pixel] = isTop ? Standing::Top : Standing::Overtopped;
    if (!isTop && !*isUneven)
    {
      *isUneven = true;
    }
  });
  ForEachItem(stream, { plateaus.pixels }, [=] __device__(std::int64_t item) {
    const auto pixel = static_cast<Pixel>(item);
    if (standings[pixel] != Standing::Overtopped && neighbors.Where(pixel, neighbors.WaysFrom(pixel), [&](Pixel other) {
          return (standings[other] == Standing::Overtopped) & (heights.greys[other] == heights.greys[pixel]);
        }) != 0)
    {
      standings[pixel] = Standing::TopBesideOvertopped;
    }
  });
}

/** Leaves the extrema in the marking's mask. */
void
KeepWholePlateaus(Stream stream, const Plateaus & plateaus)
{
  const Standing * const standings = plateaus.standings;
  for (const Standing least : { Standing::Top, Standing::TopBesideOvertopped })
  {
    PackBits(stream,
             { plateaus.pixels },
             least == Standing::Top ? plateaus.marking.runs.pixels : plateaus.marking.markers,
             [=] __device__(std::int64_t pixel) { return standings[pixel] >= least; });
  }
  KeepByMarkers(stream, plateaus.marking, false);
}

/** Puts into the marking's markers the pixels that the valued filter does not set to `elsewhere`. With `marksFlat`, it
 * leaves out those that have this value already, and takes all or none of a flat image. */
template <typename T>
void
SelectPixels(Stream              stream,
             const Plateaus &    plateaus,
             Heights<T>          heights,
             T                   elsewhere,
             std::optional<bool> marksFlat,
             const bool *        isUneven)
{
  const BitMask extrema = plateaus.marking.runs.pixels;
  PackBits(stream, { plateaus.pixels }, plateaus.marking.markers, [=] __device__(std::int64_t pixel) {
    const T    grey = heights.greys[pixel];
    const bool stays = extrema.Has(pixel) || !heights.IsAbove(grey, elsewhere);
    return !marksFlat ? stays : *isUneven ? stays && grey != elsewhere : *marksFlat;
  });
}

Plan
ExtremaStep(const Step &                        step,
            Extremum                            extremum,
            Connectivity                        connectivity,
            PixelValue                          elsewhere,
            const std::optional<ExtremaMarks> & marks)
{
  const Extent size = step.domain.Size();
  const Pixel  pixels = CountPixels(step.domain);
  return GlobalStep(
    step,
    "union-find of runs",
    [=](Scratch & scratch) {
      return Plateaus{
        pixels, { size, connectivity }, scratch.Take<Standing>(pixels), { scratch, size, connectivity }
      };
    },
    [=](const Operands & operands, const Plateaus & plateaus) {
      auto * const isUneven = static_cast<bool *>(operands.findings);
      FillItems(operands.stream, { 1 }, isUneven, false);
      VisitPixelType(operands.input.format.type, [&](auto zero) {
        using T = decltype(zero);
        const Heights<T> heights{ reinterpret_cast<const T *>(operands.input.data), extremum == Extremum::Maximum };
        FindStandings(operands.stream, plateaus, heights, isUneven);
        KeepWholePlateaus(operands.stream, plateaus);
        SelectPixels(operands.stream,
                     plateaus,
                     heights,
                     elsewhere.As<T>(),
                     marks ? std::optional(marks->isFlatAnExtremum) : std::nullopt,
                     isUneven);
      });
      PaintPixels(operands.stream,
                  plateaus.marking.markers,
                  marks ? Paint{ nullptr, marks->foreground } : Paint{ operands.input.data },
                  { nullptr, marks ? marks->background : elsewhere },
                  operands.output);
    });
}

Step
StepForExtrema(const Plan & input)
{
  Step step = StepAfter(input);
  step.findings.bytes = sizeof(bool);
  step.serialSeconds = 60e-9;
  return step;
}
} // namespace

Plan
KeepExtrema(const Plan &              input,
            Extremum                  extremum,
            Connectivity              connectivity,
            PixelValue                elsewhere,
            std::function<void(bool)> onFlat)
{
  Step step = StepForExtrema(input);
  step.findings.inspect = [onFlat = std::move(onFlat)](const FindingsReader & findings) {
    onFlat(!findings.Get<bool>());
  };
  return ExtremaStep(step, extremum, connectivity, elsewhere, std::nullopt);
}

Plan
MarkExtrema(const Plan & input, Extremum extremum, Connectivity connectivity, const ExtremaMarks & marks)
{
  Step step = StepForExtrema(input);
  step.format.type = marks.type;
  const Morphology dual = extremum == Extremum::Maximum ? Morphology::Dilate : Morphology::Erode;
  return ExtremaStep(step, extremum, connectivity, NeutralValue(dual, input->format.type), marks);
}
} // namespace cudafilters::internal
