#ifndef cudafilters_Errors_h
#define cudafilters_Errors_h

#include "wrapping/catalog/Errors.h"
#include "wrapping/files/Names.h"

namespace cudafilters::files
{
/** Runs `work`, and names the file in any error. */
template <typename TWork>
auto
AboutFile(const char * verb, const Path & path, TWork work)
{
  try
  {
    return work();
  }
  catch (const std::exception & error)
  {
    throw std::runtime_error(std::string("cannot ") + verb + " '" + path.string() + "': " + catalog::OneLine(error));
  }
}
} // namespace cudafilters::files

#endif
