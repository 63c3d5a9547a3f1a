#ifndef cudafilters_TileRun_cuh
#define cudafilters_TileRun_cuh

#include "cuda/executor/Executor.h"
#include "cuda/plan/Wavefront.h"
#include "cuda/runtime/Queues.cuh"

namespace cudafilters::internal
{
/** Overlaps one tile's uploads, kernels and downloads. The views are on the host, one for each source and each result
 * of `graph`. The n-th source and the n-th result use the n-th Queues. Adds the bytes moved to `execution`. */
void
RunTile(const Graph &                                graph,
        Wavefront &                                  wavefront,
        const std::vector<View> &                    inputs,
        const std::vector<View> &                    outputs,
        const std::vector<std::shared_ptr<Queues>> & queues,
        const ProgressCallback &                     progress,
        double &                                     patienceSeconds,
        Execution &                                  execution);
} // namespace cudafilters::internal

#endif
