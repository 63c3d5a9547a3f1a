#ifndef cudafilters_Reconstruction_h
#define cudafilters_Reconstruction_h

#include "cuda/core/Connectivity.h"
#include "cuda/morphology/Morphology.h"

/** Greyscale reconstruction. On real pixels ITK stops within a few ulps of the exact result, and these steps do the
 * same. Running them on a NaN throws GpuUnavailable. */
namespace cudafilters::internal
{
/** Dilates or erodes the marker until it is stable, without passing the mask. Running it throws BadPixels if the marker
 * is beyond the mask from the start. */
Plan
Reconstruct(const Plan & marker, const Plan & mask, Morphology operation, int dimension, Connectivity connectivity);

/** The marker is the input plus `shift`, added in `double` and limited to the type's range. */
Plan
ReconstructShifted(const Plan & input, double shift, Morphology operation, int dimension, Connectivity connectivity);

/** Raises every pixel to the lowest level at which a path leads to a face. A 2-D image has none along z. */
Plan
FillBasins(const Plan & input, int dimension, Connectivity connectivity);

/** Reconstructs `marker`, and then again from the mask's pixels wherever that changed nothing. */
Plan
ReconstructFromUnchanged(const Plan & marker,
                         const Plan & mask,
                         Morphology   operation,
                         int          dimension,
                         Connectivity connectivity);

/** The message of that BadPixels. */
const char *
DescribeMarkerBeyondMask(Morphology operation);
} // namespace cudafilters::internal

#endif
