#ifndef cudafilters_MoreOverrides_h
#define cudafilters_MoreOverrides_h

#include "wrapping/catalog/cpu/ItkClasses.h"

namespace cudafilters::catalog
{
/** The template arguments that programs often use, and that the catalog has no need of. */
template <typename TPixel, unsigned int VDimension>
void
AddMoreOverrides(std::vector<Override> & overrides);

} // namespace cudafilters::catalog

#endif
