#ifndef cudafilters_DicomFolder_h
#define cudafilters_DicomFolder_h

#include "wrapping/cli/files/ImageFile.h"

#include <filesystem>

namespace cudafilters::cli
{
/** Stacks one series in the order of its slices' positions. `series` is its position in the list that the error
 * shows if a folder has several, or its UID. */
ImageFile
ReadDicomFolder(const std::filesystem::path & folder, const std::string & series);
} // namespace cudafilters::cli

#endif
