#include "wrapping/catalog/FilterSettings.h"

#include "itkCudaImageViews.h"
#include "itkFlatStructuringElement.h"

namespace cudafilters::catalog
{
namespace
{
template <unsigned int VDimension>
Kernel
MakeElement(Shape shape, const Extent & radius)
{
  using Flat = itk::FlatStructuringElement<VDimension>;
  const auto size = ToImageRegion<VDimension>({ {}, radius }).GetSize();
  const Flat element = shape == Shape::Ball  ? Flat::Ball(size)
                       : shape == Shape::Box ? Flat::Box(size)
                                             : Flat::Cross(size);
  return { ToTriple<std::int64_t>(element.GetSize(), 1), { element.Begin(), element.End() } };
}
} // namespace

Kernel
MakeElement(Shape shape, const Extent & radius, int dimension)
{
  return dimension == 2 ? MakeElement<2>(shape, radius) : MakeElement<3>(shape, radius);
}
} // namespace cudafilters::catalog
