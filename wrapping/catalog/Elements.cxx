#include "wrapping/catalog/Elements.h"

#include "itkCudaElements.h"
#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog
{
namespace
{
template <unsigned int VDimension>
Kernel
MakeElementOf(Shape shape, const Extent & radius)
{
  using Flat = itk::FlatStructuringElement<VDimension>;
  const auto size = ToImageRegion<VDimension>({ {}, radius }).GetSize();
  const Flat element = shape == Shape::Ball  ? Flat::Ball(size)
                       : shape == Shape::Box ? Flat::Box(size)
                                             : Flat::Cross(size);
  return { ToTriple<std::int64_t>(element.GetSize(), 1), { element.Begin(), element.End() } };
}

/** A loop over images asks for the same element again and again. */
Kernel
RecallElement(Shape shape, const Extent & radius, int dimension)
{
  constexpr std::int64_t largestKept = 1 << 20;
  if (Volume(WindowSize(radius)) > largestKept)
  {
    return MakeElement(shape, radius, dimension);
  }
  thread_local std::optional<std::tuple<Shape, Extent, int>> kept;
  thread_local Kernel                                        element;
  if (!(kept == std::tuple(shape, radius, dimension)))
  {
    element = MakeElement(shape, radius, dimension);
    kept.emplace(shape, radius, dimension);
  }
  return element;
}
} // namespace

Extent
RadiusOf(const Call & call, int dimension)
{
  return Convert<std::int64_t>(NumbersOf(call[key::Radius], dimension));
}

Kernel
MakeElement(Shape shape, const Extent & radius, int dimension)
{
  return dimension == 2 ? MakeElementOf<2>(shape, radius) : MakeElementOf<3>(shape, radius);
}

std::optional<Kernel>
ElementOf(const Call & call, int dimension)
{
  if (call.Find(key::Kernel) != nullptr || !call.Takes(key::Shape))
  {
    return call[key::Kernel];
  }
  const Shape shape = call[key::Shape];
  return shape == Shape::Box ? std::nullopt : std::optional(RecallElement(shape, RadiusOf(call, dimension), dimension));
}

bool
IsDecomposable(const Call & call, int dimension)
{
  // A top-hat keeps its default box if it is given an equal mask, such as a 2-D ball of radius 1.
  const std::optional<Kernel> element = ElementOf(call, dimension);
  return !element || (call.GetFilter().name.find("TopHat") != std::string_view::npos &&
                      element->size == Extent{ 3, 3, dimension == 3 ? 3 : 1 } &&
                      std::count(element->values.begin(), element->values.end(), 0) == 0);
}

Call
WithReliableAlgorithm(Call call, const AnyImage & image)
{
  using Algorithm = itk::MathematicalMorphologyEnums::Algorithm;
  if (!call.Takes(key::Algorithm))
  {
    return call;
  }
  const Extent size = image.region.Size();
  const Extent radius = call.Find(key::Kernel) != nullptr ? Extent{ 1, 1, 1 } : RadiusOf(call, image.dimension);
  const bool   followsLines = call.Find(key::Algorithm) == nullptr && IsDecomposable(call, image.dimension);
  if (!IsHistogramReliable(size, size, image.dimension))
  {
    call.Set(key::Algorithm, Algorithm::BASIC);
  }
  else if (followsLines && !AreLinesReliable(radius, size, image.dimension))
  {
    call.Set(key::Algorithm, Algorithm::HISTO);
  }
  else if (followsLines && IsFloatingPoint(image.format.type))
  {
    call.Set(key::Algorithm, Algorithm::VHGW); // ANCHOR takes numbers that are almost equal for equal.
  }
  return call;
}
} // namespace cudafilters::catalog
