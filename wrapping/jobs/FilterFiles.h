#ifndef cudafilters_FilterFiles_h
#define cudafilters_FilterFiles_h

#include "wrapping/jobs/FilterVolumes.h"

namespace cudafilters::jobs
{
/** Gets a request's totals, or the reason why it failed. */
using Outcome = std::function<void(const Request &, std::future<Totals>)>;

/** Filters each file while the next is read and the one before is written, as far as the host's memory allows.
 * Tells `outcome` in the order of the requests, on this thread. */
void
FilterFiles(const std::vector<Request> & requests, const Outcome & outcome);
} // namespace cudafilters::jobs

#endif
