#ifndef cudafilters_HostLabels_h
#define cudafilters_HostLabels_h

#include "plans/itkCudaShapePlans.h"
#include "wrapping/catalog/AnyImage.h"

/** The CPU path of `measure` and `compare`, for labels of any integer type. All leave out label 0. */
namespace cudafilters::catalog
{
/** Only the groups and their runs. Throws std::invalid_argument for an image of 2^32 pixels or more. */
LabelObjects
GroupOnHost(const AnyImage & labels);

/** In ascending order, without bins. Each label's values are added in memory order. */
std::vector<LabelValues>
MeasureOnHost(const AnyImage & image, const AnyImage & labels);

/** The pixels of each of these labels of `first` that have the same label in `second`. */
std::vector<std::uint64_t>
CountEqualOnHost(const LabelObjects & first, const AnyImage & second);

std::vector<Intercepts>
CountInterceptsOnHost(const LabelObjects & objects, const AnyImage & labels);

/** They count from the first pixel. */
std::vector<Region>
BoxesOnHost(const LabelObjects & objects);
} // namespace cudafilters::catalog

#endif
