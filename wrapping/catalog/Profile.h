#ifndef cudafilters_Profile_h
#define cudafilters_Profile_h

#include <filesystem>
#include <string>

/** The table of `--profile`. Every process of a program adds its calls to one file, and whoever started it prints them.
 */
namespace cudafilters::catalog
{
/** Names that file. */
constexpr const char * ProfileVariable = "CUDAFILTERS_INTERNAL_PROFILE";

/** `caller` is a script's line or a program's name. Does nothing without that file. */
void
AddToProfile(const std::string & caller,
             const std::string & call,
             bool                ranOnGpu,
             const std::string & detail,
             double              seconds);

/** `whole` is the subject of the last sentence, and took `seconds`. */
std::string
FormatProfile(const std::filesystem::path & file, const std::string & whole, double seconds);
} // namespace cudafilters::catalog

#endif
