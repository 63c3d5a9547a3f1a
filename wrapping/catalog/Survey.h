#ifndef cudafilters_Survey_h
#define cudafilters_Survey_h

#include "wrapping/catalog/Parameter.h"

#include <functional>

/** Heuristics that tell masks and label maps from grey images. */
namespace cudafilters::catalog
{
/** Returns true to get the next part. */
using PartVisitor = std::function<bool(const AnyImage & part)>;

/** Shows an image in parts. Together they hold at least some whole rows, its extremes, and a third value if it has one.
 */
using Parts = std::function<void(const PartVisitor &)>;

/** If the image holds zeros, one positive value and nothing else: that value. */
std::optional<Number>
FindMaskValue(const Parts & parts);

/** Whether an image of integers is more likely a label map than grey values. */
bool
LooksLikeLabels(const Parts & parts);

/** The lowest finite value, or zero if there is none. */
Number
FindLowest(const Parts & parts);

/** The box around the pixels that are neither zero nor NaN, counted from the image's first. It may be empty. */
Region
FindBoundingBox(const AnyImage & image);

bool
IsFinite(const AnyImage & image);
} // namespace cudafilters::catalog

#endif
