#ifndef cudafilters_Watershed_h
#define cudafilters_Watershed_h

#include "cuda/core/Connectivity.h"
#include "cuda/plan/Plan.h"

namespace cudafilters::internal
{
/** Floods a relief from the nonzero markers, in the order of ITK's queues. The result has the markers' type, and zero
 * on any lines. Running it on a NaN throws GpuUnavailable. */
Plan
Watershed(const Plan & relief, const Plan & markers, Connectivity connectivity, bool marksLines);

/** The same in the order of scikit-image's heap, where `mask`, if given, is not zero. Its lines do not stop the flood.
 * That heap takes equally high markers in an order which depends on all that it has held. So running this throws
 * BadPixels if their order decides a pixel. */
Plan
WatershedLikeSkimage(const Plan & relief,
                     const Plan & markers,
                     const Plan & mask,
                     Connectivity connectivity,
                     bool         marksLines);

/** The markers are the numbered minima that are deeper than `level`. Running it throws BadPixels if `type` cannot
 * hold them. */
Plan
WatershedFromMinima(const Plan & relief,
                    double       level,
                    int          dimension,
                    Connectivity connectivity,
                    bool         marksLines,
                    PixelType    type);
} // namespace cudafilters::internal

#endif
