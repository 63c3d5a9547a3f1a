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

/** Maurer's signed distance to the contour of what is not background, rounded as ITK rounds it in the real `type`. */
Plan
SignedDistance(const Plan & input, PixelType type, const DistanceRule & rule);
} // namespace cudafilters::internal

#endif
