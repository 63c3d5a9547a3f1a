// A *candidate* is a pixel without a higher neighbour. Candidates that touch are equal, so each connected component of
// them lies within one plateau. It is a regional maximum unless it touches an equal pixel that is no candidate.
#include "cuda/labels/Extrema.h"

#include "cuda/labels/Marking.cuh"
#include "cuda/labels/Neighbors.cuh"
#include "cuda/morphology/Morphology.h"

namespace cudafilters::internal
{
namespace
{
enum class Candidacy : std::uint8_t
{
  None,
  Candidate,
  BesideEqualNonCandidate
};

struct Plateaus
{
  Pixel                 pixels;
  Neighbors             neighbors;
  Candidacy *           candidacies;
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

/** Finds each pixel's Candidacy. A NaN is never a candidate. */
template <typename T>
void
FindCandidates(Stream stream, const Plateaus & plateaus, Heights<T> heights, bool * isUneven)
{
  const Neighbors   neighbors = plateaus.neighbors;
  Candidacy * const candidacies = plateaus.candidacies;
  ForEachItem(stream, { plateaus.pixels }, [=] __device__(std::int64_t item) {
    const auto pixel = static_cast<Pixel>(item);
    const T    grey = heights.greys[pixel];
    // NOLINTNEXTLINE(misc-redundant-expression)
    const bool isCandidate = grey == grey && neighbors.Where(pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) {
      return heights.IsAbove(heights.greys[other], grey);
    }) == 0;
    candidacies[pixel] = isCandidate ? Candidacy::Candidate : Candidacy::None;
    if (!isCandidate && !*isUneven)
    {
      *isUneven = true;
    }
  });
  ForEachItem(stream, { plateaus.pixels }, [=] __device__(std::int64_t item) {
    const auto pixel = static_cast<Pixel>(item);
    if (candidacies[pixel] != Candidacy::None &&
        neighbors.Where(pixel, neighbors.DirectionsFrom(pixel), [&](Pixel other) {
          return (candidacies[other] == Candidacy::None) & (heights.greys[other] == heights.greys[pixel]);
        }) != 0)
    {
      candidacies[pixel] = Candidacy::BesideEqualNonCandidate;
    }
  });
}

/** Leaves the extrema in the marking's mask. */
void
KeepWholePlateaus(Stream stream, const Plateaus & plateaus)
{
  const Candidacy * const candidacies = plateaus.candidacies;
  for (const Candidacy least : { Candidacy::Candidate, Candidacy::BesideEqualNonCandidate })
  {
    PackBits(stream,
             { plateaus.pixels },
             least == Candidacy::Candidate ? plateaus.marking.runs.pixels : plateaus.marking.markers,
             [=] __device__(std::int64_t pixel) { return candidacies[pixel] >= least; });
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
        pixels, { size, connectivity }, scratch.Take<Candidacy>(pixels), { scratch, size, connectivity }
      };
    },
    [=](const Operands & operands, const Plateaus & plateaus) {
      auto * const isUneven = static_cast<bool *>(operands.findings);
      FillItems(operands.stream, { 1 }, isUneven, false);
      VisitPixelType(operands.input.format.type, [&](auto zero) {
        using T = decltype(zero);
        const Heights<T> heights{ reinterpret_cast<const T *>(operands.input.data), extremum == Extremum::Maximum };
        FindCandidates(operands.stream, plateaus, heights, isUneven);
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
