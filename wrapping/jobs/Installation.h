#ifndef cudafilters_Installation_h
#define cudafilters_Installation_h

#include <filesystem>

namespace cudafilters::jobs
{
/** An optional part of the build, among the libraries beside this program. Throws `complaint` if it is missing. */
std::filesystem::path
FindLibrary(const std::string & name, const std::string & complaint);
} // namespace cudafilters::jobs

#endif
