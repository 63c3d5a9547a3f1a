#ifndef cudafilters_FilterFile_h
#define cudafilters_FilterFile_h

#include "wrapping/cli/Job.h"

namespace cudafilters::cli
{
/** Reads, filters and writes; in slabs if the image is too large for the host's memory and its formats allow that. */
Totals
FilterFile(const Request & request, const Progress & progress);
} // namespace cudafilters::cli

#endif
