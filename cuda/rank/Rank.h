#ifndef cudafilters_Rank_h
#define cudafilters_Rank_h

#include "cuda/core/Element.h"
#include "cuda/plan/Plan.h"

namespace cudafilters::internal
{
/** The median of a box that repeats the edge pixel. */
Plan
Median(const Plan & input, const Extent & radius);

/** The same, ordering whole pixels by their first channel, then their second, and so on.
 * Throws GpuUnavailable unless a pixel is at most 64 bits of integers. */
Plan
LexicographicMedian(const Plan & input, const Extent & radius);

/** Sorted sample trunc(rank * (n - 1)) among the n pixels of the element that lie in the image. */
Plan
Rank(const Plan & input, const Element & element, float rank);

/** Foreground where most of a clamped box is, and background elsewhere. */
Plan
BinaryMedian(const Plan & input, const Extent & radius, PixelValue foreground, PixelValue background);
} // namespace cudafilters::internal

#endif
