#ifndef cudafilters_test_RandomGrids_h
#define cudafilters_test_RandomGrids_h

#include "test/support/Images.h"
#include "wrapping/catalog/Parameter.h"

namespace cudafilters::test
{
/** Often the plain one, and else turned or mirrored. */
Placement
RandomPlacement(int dimension, Random & random);

/** One that mostly lies on the image. Many have pixels on its pixels, or halfway between them. */
Grid
RandomGridOver(const AnyImage & image, Random & random);

/** The rows of a transform that leaves the image's middle about where it is. */
Lengths
RandomAffine(const AnyImage & image, Random & random);

/** Whether ITK's B-spline stays inside the image's lines. */
bool
TakesSplines(const AnyImage & image);
} // namespace cudafilters::test

#endif
