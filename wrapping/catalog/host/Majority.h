#ifndef cudafilters_Majority_h
#define cudafilters_Majority_h

#include "wrapping/catalog/AnyImage.h"

namespace cudafilters::catalog
{
/** The CPU path of internal::Majority. */
void
FindMajorities(const AnyImage & input, const Extent & radius, const AnyImage & output);
} // namespace cudafilters::catalog

#endif
