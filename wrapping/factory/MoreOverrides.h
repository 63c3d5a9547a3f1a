#ifndef cudafilters_MoreOverrides_h
#define cudafilters_MoreOverrides_h

#include "wrapping/catalog/cpu/ItkClasses.h"

namespace cudafilters::catalog
{
/** The template arguments that programs often use, and that the catalog has no need of. Each build of MoreOverrides.cxx
 * adds its own as the library loads. */
inline std::vector<Override> &
MoreOverrides()
{
  static std::vector<Override> overrides;
  return overrides;
}

} // namespace cudafilters::catalog

#endif
