#ifndef cudafilters_Installation_h
#define cudafilters_Installation_h

#include <filesystem>

namespace cudafilters::jobs
{
/** These find optional parts of the installation, relative to this program. They return an empty path for a missing
 * one. */
std::filesystem::path
FindLibrary(const std::string & name);

std::filesystem::path
FindInPythonPackage(const std::filesystem::path & name);

/** The one that CUDAFILTERS_PYTHON names, which a wheel's command sets; or that of this installation; or the path's. */
std::filesystem::path
FindPython();
} // namespace cudafilters::jobs

#endif
