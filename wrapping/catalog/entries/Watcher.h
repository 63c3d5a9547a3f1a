#ifndef cudafilters_Watcher_h
#define cudafilters_Watcher_h

#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog
{
/** Gets the getters' values after each iteration on the GPU. Returning false ends a registration. */
using Watcher = std::function<bool(const Measures &)>;

namespace key
{
constexpr Key<Watcher> Watch("watch");
} // namespace key
} // namespace cudafilters::catalog

#endif
