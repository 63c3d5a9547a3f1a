#ifndef cudafilters_LabelWindows_h
#define cudafilters_LabelWindows_h

#include "cuda/plan/Plan.h"

/** Morphology and a median for all labels at once. ITK has neither, so the steps of morphology also run on the host. */
namespace cudafilters::internal
{
/** The offsets `k` within `reach` whose `k * step` has a squared length of at most `limit`. In integers, ties are
 * exact, and a pixel's place in the image does not matter. */
struct Vicinity
{
  static constexpr std::int64_t LongestReach = 32'767;

  /** The limit on the length of any `k * step`. */
  static constexpr std::int64_t LongestLength = 1 << 30;

  Int3         reach;
  Int3         step;
  std::int64_t limit;

  /** Whether only offsets along one axis count. */
  bool isCross = false;
};

/** A background pixel takes the nearest label in its vicinity; in a tie, the smallest. The domain grows by `growth`. */
Plan
GrowLabels(const Plan & input, const Vicinity & vicinity, const Extent & growth = {});

/** A pixel becomes background if another value lies in its vicinity. Nothing lies beyond the image. */
Plan
ShrinkLabels(const Plan & input, const Vicinity & vicinity);

/** The labels of `upper`, and on its background those of `lower`. */
Plan
OverlayLabels(const Plan & upper, const Plan & lower);

/** The commonest value in a box, which repeats the edge's pixels. In a tie the pixel's own wins, or else the smallest.
 */
Plan
Majority(const Plan & input, const Extent & radius);
} // namespace cudafilters::internal

#endif
