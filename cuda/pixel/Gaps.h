#ifndef cudafilters_Gaps_h
#define cudafilters_Gaps_h

#include "cuda/plan/Plan.h"

namespace cudafilters::internal
{
/** Gives each pixel where the bytes of `valid` are zero the value of the nearest valid one, counting steps along the
 * axes that are not zero in `axes`. To a filter, the edge of a gap then looks like the edge of the image. A pixel that
 * can reach no valid one becomes zero. The step also runs on the host. */
Plan
FillGaps(const Plan & input, const Plan & valid, const Int3 & axes);
} // namespace cudafilters::internal

#endif
