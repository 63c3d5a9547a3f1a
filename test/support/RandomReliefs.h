#ifndef cudafilters_test_RandomReliefs_h
#define cudafilters_test_RandomReliefs_h

#include "test/support/Test.h"

/** Inputs for the filters whose result follows the order of a queue. */
namespace cudafilters::test
{
bool
Floods(FilterName filter);

/** Plateaus, ties, noise, ramps, or numbers a few ulps apart. Extremes are infinities and zeros of both signs. */
AnyImage
RandomRelief(PixelType type, const Extent & size, bool mayHaveExtremes, Random random);

/** Points or blots with few or many labels, on the image's grid and of the type that the filter takes. */
AnyImage
MarkersFor(FilterName filter, const AnyImage & image, Random random = Random());

/** What a marker can grow to: the image, but for some pixels further in the direction of the filter. */
AnyImage
LimitFor(FilterName filter, const AnyImage & marker, Random random = Random());
} // namespace cudafilters::test

#endif
