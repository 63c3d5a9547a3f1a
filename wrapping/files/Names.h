#ifndef cudafilters_Names_h
#define cudafilters_Names_h

#include <filesystem>
#include <vector>

namespace cudafilters::files
{
using Path = std::filesystem::path;

/** In lower case, and with both parts of ".nii.gz". */
std::string
ExtensionOf(const Path & path);

/** The file's name without ExtensionOf. */
std::string
StemOf(const Path & path);

/** Where a chain of symbolic links ends, whether or not a file is there. */
Path
FollowLinks(Path path);

/** Whether the file exists, and is one of these under any name. */
bool
IsAmong(const Path & file, const std::vector<Path> & files);

/** Fills in the one %d or %03d of a header's pattern. */
std::string
NumberedName(const std::string & pattern, long number);
} // namespace cudafilters::files

#endif
