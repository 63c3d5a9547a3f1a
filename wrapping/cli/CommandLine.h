#ifndef cudafilters_CommandLine_h
#define cudafilters_CommandLine_h

#include "wrapping/cli/Request.h"

namespace cudafilters::cli
{
/** Reads words such as "median", "in.nrrd", "out.nrrd", "--radius", "2". Other fronts go through this, and so
 * cannot differ from the command. */
Request
ParseFilterCommand(const std::vector<std::string> & words);

/** The whole command. Returns its exit status. */
int
Main(int argc, char ** argv);
} // namespace cudafilters::cli

#endif
