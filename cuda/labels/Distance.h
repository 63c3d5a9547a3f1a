#ifndef cudafilters_Distance_h
#define cudafilters_Distance_h

#include "cuda/plan/Plan.h"

namespace cudafilters::internal
{
struct DistanceRule
{
  PixelValue background;
  Spacing    spacing;
  bool       isSquared;
  bool       isInsidePositive;
};

/** The signed distance to the contour of what is not background, rounded as ITK rounds it in the real `type`. See
 * Maurer, Qi and Raghavan, "A linear time algorithm for computing exact Euclidean distance transforms of binary images
 * in arbitrary dimensions", 2003. */
Plan
SignedDistance(const Plan & input, PixelType type, const DistanceRule & rule);
} // namespace cudafilters::internal

#endif
