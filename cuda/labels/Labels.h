#ifndef cudafilters_Labels_h
#define cudafilters_Labels_h

#include "cuda/core/Connectivity.h"
#include "cuda/pixel/Pointwise.h"

/** Steps on the objects of a mask or a label map. Labels are integers, and zero is the background. */
namespace cudafilters::internal
{
/** The pixels in an interval, or all others. */
struct PixelChoice
{
  Interval interval;
  bool     isInverted = false;

  static PixelChoice
  EqualTo(PixelValue value)
  {
    return { { value, value } };
  }

  static PixelChoice
  OtherThan(PixelValue value)
  {
    return { { value, value }, true };
  }

  /** For integers. */
  static PixelChoice
  All()
  {
    return { { { 1 }, { 0 } }, true };
  }
};

/** Which neighbours belong to one object. */
enum class Grouping : std::uint8_t
{
  Nonzero,
  Labels,   ///< Those of one value that is not zero.
  AllValues ///< Those of one value, so that the background falls into objects too.
};

/** Labels the connected components in the order of their first pixels, counting from zero and
 * skipping `background`. `onCount` is told their number. Running it throws BadPixels if `type` cannot hold them. */
Plan
Components(const Plan &                       input,
           Connectivity                       connectivity,
           PixelType                          type,
           PixelValue                         background,
           std::function<void(std::uint64_t)> onCount,
           Grouping                           grouping = Grouping::Nonzero);

struct Census
{
  /** The number of the input's labels, including those that were dropped as too small. */
  std::uint64_t labels = 0;

  /** The pixels of each label that was kept, in the order of the new labels. */
  std::vector<std::uint64_t> sizes;
};

/** Numbers the labels of at least `leastSize` pixels from one on: by falling size if `sortsBySize`, and then by
 * value. Running it throws BadPixels if `type` cannot hold them. */
Plan
Relabel(const Plan &                input,
        PixelType                   type,
        std::uint64_t               leastSize,
        bool                        sortsBySize,
        std::function<void(Census)> onCensus);

/** A cast of labels that count from one. Running it throws BadPixels if `type` cannot hold them. */
Plan
CastLabels(const Plan & input, PixelType type);

/** Throws BadPixels unless `type` holds every number up to `count`. */
void
CheckObjectCount(std::uint64_t count, PixelType type);

struct IslandRule
{
  std::uint64_t leastSize = 0;

  /** How many of the largest islands to keep, or zero for all. Of two equal ones, the first in memory counts as
   * larger. */
  std::uint64_t largestKept = 0;

  /** Whether each label has islands of its own. Otherwise all nonzero pixels count as one label. */
  bool isByLabel = false;
};

struct IslandCounts
{
  std::uint64_t kept;
  std::uint64_t removed;
  std::uint64_t removedPixels;
};

/** The input, without the objects that the rule leaves out. */
Plan
Islands(const Plan &                              input,
        Connectivity                              connectivity,
        const IslandRule &                        rule,
        std::function<void(const IslandCounts &)> onCounts);

/** Sets to `foreground` all pixels that the foreground cuts off from the image's faces. A 2-D image has no faces along
 * z. */
Plan
FillHoles(const Plan & input, int dimension, Connectivity ofHoles, PixelValue foreground);

/** The same for each label, on background pixels alone. A pixel in nested holes gets the label of the innermost. */
Plan
FillLabelHoles(const Plan & input, int dimension, Connectivity ofHoles);

/** `value` on the objects of pixels in the interval that hold a seed, and zero elsewhere. */
Plan
GrowRegions(const Plan &               input,
            Connectivity               connectivity,
            const Interval &           interval,
            const std::vector<Index> & seeds,
            PixelType                  type,
            PixelValue                 value);

/** The mask, with `background` on its objects of `foreground` in which the marker has no such pixel. */
Plan
KeepMarked(const Plan & marker,
           const Plan & mask,
           Connectivity connectivity,
           PixelValue   foreground,
           PixelValue   background);

/** The input as `type`, with `background` where all neighbours equal the pixel; if `only` is given, equal that. */
Plan
Contour(const Plan &              input,
        Connectivity              connectivity,
        std::optional<PixelValue> only,
        PixelType                 type,
        PixelValue                background);
} // namespace cudafilters::internal

#endif
