#ifndef cudafilters_Stores_h
#define cudafilters_Stores_h

#include "wrapping/jobs/Request.h"

/** Zarr stores. Their libraries and Dask are Python's, so the package does the whole job, in `_stores/command.py`. */
namespace cudafilters::jobs
{
/** Whether the name ends in .zarr, or is that of a folder with Zarr's metadata. */
bool
IsStore(const std::filesystem::path & path);

/** Whether the request reads or writes any store. */
bool
NeedsPython(const Request & request);

/** Returns whether it succeeded. The job prints its own messages, each after `prefix`. A request without an output
 * describes its input. `settings` are further words for another job, as `name=text`. */
bool
RunInPython(const Request & request, const std::string & prefix, const std::vector<std::string> & settings = {});
} // namespace cudafilters::jobs

#endif
