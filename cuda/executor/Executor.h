#ifndef cudafilters_Executor_h
#define cudafilters_Executor_h

#include "cuda/plan/Graph.h"

namespace cudafilters::internal
{
struct Execution
{
  /** The distinct algorithms of the steps, in order. */
  std::string algorithms;
  std::size_t tiles = 0;
  std::size_t uploadedBytes = 0;
  std::size_t downloadedBytes = 0;
};

/** Receives the share of the work that is done, on the calling thread. Throw from it to abort. */
using ProgressCallback = std::function<void(double)>;

/** Fills each output with its region of a result, tiling as memory requires.
 *
 * All views are interleaved host memory, and the inputs cover all that the graph needs of its sources.
 * Throws GpuUnavailable once fronts have advanced for longer than `patienceSeconds`.
 * Needs a DeviceScope. On an exception, no work is left in flight and the inputs are unchanged. */
Execution
Execute(const Graph &             graph,
        const std::vector<View> & inputs,
        const std::vector<View> & outputs,
        const ProgressCallback &  progress,
        double                    patienceSeconds = std::numeric_limits<double>::infinity());
} // namespace cudafilters::internal

#endif
