#ifndef cudafilters_KernelTimes_h
#define cudafilters_KernelTimes_h

#include "cuda/plan/Graph.h"

namespace cudafilters::internal
{
/** For benchmarks: runs a graph `runs` times on images that stay on the device, and returns the
 * milliseconds of each run. `outputs` get the results; all host views are whole, dense images. */
std::vector<double>
TimeKernels(const Graph & graph, const std::vector<View> & inputs, const std::vector<View> & outputs, int runs);
} // namespace cudafilters::internal

#endif
