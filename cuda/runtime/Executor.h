#ifndef cudafilters_Executor_h
#define cudafilters_Executor_h

#include "cuda/runtime/Plan.h"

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

/** Fills `output` with its region of the plan's image, tiling as memory requires.
 *
 * Both views are interleaved host memory, and `input` covers all that the plan needs of its source.
 * Needs a DeviceScope. On an exception, no work is left in flight and the input is unchanged. */
Execution
Execute(const Plan & plan, const View & input, const View & output, const ProgressCallback & progress);
} // namespace cudafilters::internal

#endif
