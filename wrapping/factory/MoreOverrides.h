#ifndef cudafilters_MoreOverrides_h
#define cudafilters_MoreOverrides_h

#include "wrapping/catalog/cpu/ItkClasses.h"

namespace cudafilters::catalog
{
/** The template arguments that programs often use, and that the catalog has no need of. */
template <typename TPixel, unsigned int VDimension>
void
AddMoreOverrides(std::vector<Override> & overrides);

/** The same for the grey filters, which also get them for `double`. */
template <typename TPixel, unsigned int VDimension>
void
AddGreyOverrides(std::vector<Override> & overrides);

/** The same for the types of labels around a watershed. */
template <typename TPixel, unsigned int VDimension>
void
AddFloodOverrides(std::vector<Override> & overrides);

template <typename... TCuda>
void
AddOverrides(std::vector<Override> & overrides)
{
  (overrides.push_back(Override::With<TCuda>()), ...);
}
} // namespace cudafilters::catalog

#endif
