#ifndef cudafilters_Survey_h
#define cudafilters_Survey_h

#include "wrapping/catalog/Parameter.h"

#include <functional>

/** What an image's pixels say of their meaning. */
namespace cudafilters::catalog
{
/** Returns whether it wants more. */
using PartVisitor = std::function<bool(const AnyImage & part)>;

/** Shows an image in parts. Together they hold at least some whole rows, its extremes, and a third value if it has one.
 */
using Parts = std::function<void(const PartVisitor &)>;

/** If the image holds zeros, one positive value and nothing else: that value. */
std::optional<Number>
FindMaskValue(const Parts & parts);

/** Whether integers are more likely names than measurements. */
bool
LooksLikeLabels(const Parts & parts);

/** The lowest finite value, or zero if there is none. */
Number
FindLowest(const Parts & parts);

bool
IsFinite(const AnyImage & image);
} // namespace cudafilters::catalog

#endif
