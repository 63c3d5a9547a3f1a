#ifndef cudafilters_RealReconstruction_cuh
#define cudafilters_RealReconstruction_cuh

#include "cuda/flood/TileFlood.cuh"

namespace cudafilters::internal
{
/** Returns a function that reconstructs the output in place, under the mask in the first input, as ITK does for real
 * pixels. */
std::function<void(const Operands &)>
CarveRealReconstruction(Scratch &      scratch,
                        const Extent & size,
                        PixelType      type,
                        Morphology     operation,
                        int            dimension,
                        Connectivity   connectivity);
} // namespace cudafilters::internal

#endif
