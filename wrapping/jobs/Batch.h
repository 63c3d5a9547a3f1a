#ifndef cudafilters_Batch_h
#define cudafilters_Batch_h

#include "wrapping/jobs/Request.h"

namespace cudafilters::jobs
{
/** The name of an input's result: its own, with `extension` if that is given. DICOM becomes NRRD. */
std::filesystem::path
OutputNameFor(const std::filesystem::path & input, const std::string & extension = "");

/** A copy of `request` for each input. `output` is a file, or a folder, which is made if it ends in a slash.
 * Throws if results in a folder would replace an input or each other. */
std::vector<Request>
PairFiles(Request                                    request,
          const std::vector<std::filesystem::path> & inputs,
          const std::filesystem::path &              output,
          const std::string &                        extension);
} // namespace cudafilters::jobs

#endif
