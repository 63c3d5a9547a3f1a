#ifndef cudafilters_Transforms_h
#define cudafilters_Transforms_h

#include "wrapping/catalog/Parameter.h"

/** Makes ITK's transforms in two or three dimensions. */
namespace cudafilters::catalog
{
/** The matrix row by row, each ending with its shift. */
itk::TransformBase::Pointer
NewAffine(const std::vector<double> & rows, int dimension);

/** A cubic B-spline, from ITK's two lists of parameters. */
itk::TransformBase::Pointer
NewSpline(const std::vector<double> & fixed, const std::vector<double> & coefficients, int dimension);

/** From an image with a channel for each axis. It shares pixels of `double`. Throws std::invalid_argument. */
itk::TransformBase::Pointer
NewField(const AnyImage & displacements);

/** Null if it has none. */
itk::TransformBase::Pointer
InverseOf(const itk::TransformBase & transform);

/** One transform for all; without any, the identity. They must have this dimension. */
itk::TransformBase::Pointer
Composed(const Transforms & parts, int dimension);

Point
TransformPoint(const itk::TransformBase & transform, const Point & point);

/** The matrix and the shift of the linear parts, as if the others moved nothing. */
std::pair<Matrix, Point>
LinearPartOf(const itk::TransformBase & transform);
} // namespace cudafilters::catalog

#endif
