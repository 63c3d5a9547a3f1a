#ifndef cudafilters_RealReconstruction_cuh
#define cudafilters_RealReconstruction_cuh

#include "cuda/flood/TileFlood.cuh"

namespace cudafilters::internal
{
/** Grows the output under the first input as ITK does it for real pixels. */
std::function<void(const Operands &)>
CarveRealReconstruction(Scratch &      scratch,
                        const Extent & size,
                        PixelType      type,
                        Morphology     operation,
                        int            dimension,
                        Connectivity   connectivity);
} // namespace cudafilters::internal

#endif
