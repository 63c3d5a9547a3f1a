#ifndef cudafilters_KernelTimes_h
#define cudafilters_KernelTimes_h

#include "cuda/runtime/Plan.h"

namespace cudafilters::internal
{
/** For benchmarks: runs a plan `runs` times on an image that stays on the device, and returns the
 * milliseconds of each run. `output` gets the result; both host views are whole images. */
std::vector<double>
TimeKernels(const Plan & plan, const View & input, const View & output, int runs);
} // namespace cudafilters::internal

#endif
