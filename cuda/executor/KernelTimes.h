#ifndef cudafilters_KernelTimes_h
#define cudafilters_KernelTimes_h

#include "cuda/plan/Graph.h"

namespace cudafilters::internal
{
/** For benchmarks: runs a graph `runs` times on one image that stays on the device, and returns the
 * milliseconds of each run. `output` gets the result; both host views are whole images. */
std::vector<double>
TimeKernels(const Graph & graph, const View & input, const View & output, int runs);
} // namespace cudafilters::internal

#endif
