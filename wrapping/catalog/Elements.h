#ifndef cudafilters_Elements_h
#define cudafilters_Elements_h

#include "plans/itkCudaMorphologyAlgorithms.h"
#include "wrapping/catalog/Call.h"

/** Flat structuring elements, and ITK's choice of algorithm for them. All calls here are resolved. */
namespace cudafilters::catalog
{
Extent
RadiusOf(const Call & call, int dimension);

/** ITK's element of this shape. Making it can take longer than filtering with it. */
Kernel
MakeElement(Shape shape, const Extent & radius, int dimension);

/** The call's kernel, or else the element of its shape. Unset for a box, which ITK decomposes into lines. */
std::optional<Kernel>
ElementOf(const Call & call, int dimension);

/** The call's element in the kernel library's form. */
Element
FlatElementOf(const Call & call, int dimension);

Extent
ElementRadiusOf(const Call & call, int dimension);

/** The algorithm that ITK's class for grey morphology takes. */
MorphologyAlgorithm
AlgorithmOf(const Call & call, PixelType type, int dimension);

/** For comparing with ITK: the call with another algorithm, if ITK's own choice goes wrong on this image. */
Call
WithReliableAlgorithm(Call call, const AnyImage & image);
} // namespace cudafilters::catalog

#endif
