#ifndef cudafilters_Batch_h
#define cudafilters_Batch_h

#include "wrapping/jobs/Request.h"

namespace cudafilters::jobs
{
/** The name of an input's result: its own, with `extension` if that is given. DICOM becomes NRRD. */
std::filesystem::path
OutputNameFor(const std::filesystem::path & input, const std::string & extension = "");

/** A copy of `request` for each input. `output` is a file, a template, or a folder, which is made if it ends in a
 * slash. The names of the preview and of further images may be templates too. Throws if results would replace an input
 * or each other. With `skipsExisting`, inputs whose results exist are left out, and so are those results. */
std::vector<Request>
PairFiles(const Request &                            request,
          const std::vector<std::filesystem::path> & inputs,
          const std::filesystem::path &              output,
          const std::string &                        extension,
          bool                                       skipsExisting);

/** Whether a name holds a field such as {name}, which each input fills in. */
bool
IsTemplate(const std::filesystem::path & name);
} // namespace cudafilters::jobs

#endif
