#ifndef cudafilters_LibraryFolder_h
#define cudafilters_LibraryFolder_h

#include <filesystem>

namespace cudafilters::catalog
{
/** The folder of this library, beside which the modules and the helper program lie. */
const std::filesystem::path &
LibraryFolder();

/** For a program that does not know of us. See internal::UseCardProcess. */
void
KeepCudaOutOfThisProcess();
} // namespace cudafilters::catalog

#endif
