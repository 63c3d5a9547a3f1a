#ifndef cudafilters_Installation_h
#define cudafilters_Installation_h

#include <filesystem>

namespace cudafilters::jobs
{
/** An optional part of the build, among the libraries beside this program. Empty if it is missing, as is the next. */
std::filesystem::path
FindLibrary(const std::string & name);

std::filesystem::path
FindInPythonPackage(const std::filesystem::path & name);
} // namespace cudafilters::jobs

#endif
