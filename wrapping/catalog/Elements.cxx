#include "wrapping/catalog/Elements.h"

#include "detail/itkCudaElements.h"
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
  if (call.Has(key::Kernel) || !call.Takes(key::Shape))
  {
    return call[key::Kernel];
  }
  const Shape shape = call[key::Shape];
  return shape == Shape::Box ? std::nullopt : std::optional(RecallElement(shape, RadiusOf(call, dimension), dimension));
}

Element
FlatElementOf(const Call & call, int dimension)
{
  const std::optional<Kernel> kernel = ElementOf(call, dimension);
  if (!kernel)
  {
    return Element(RadiusOf(call, dimension));
  }
  std::vector<std::uint8_t> mask(kernel->values.size());
  std::transform(kernel->values.begin(), kernel->values.end(), mask.begin(), [](double value) { return value != 0; });
  return { kernel->Radius(), std::move(mask) };
}

Extent
ElementRadiusOf(const Call & call, int dimension)
{
  const Kernel * kernel = call.Find(key::Kernel);
  return kernel != nullptr ? kernel->Radius() : RadiusOf(call, dimension);
}

MorphologyAlgorithm
AlgorithmOf(const Call & call, PixelType type, int dimension)
{
  if (call.Has(key::Algorithm))
  {
    return call[key::Algorithm];
  }
  const Element element = FlatElementOf(call, dimension);

  // A top-hat keeps its default box if it is given an equal mask, such as a 2-D ball of radius 1.
  const std::string_view name = call.GetFilter().name;
  const bool             keepsBox = name.find("TopHat") != std::string_view::npos && element.IsBox() &&
                                    element.Radius() == Extent{ 1, 1, dimension - 2 };
  if (keepsBox || (!call.Has(key::Kernel) && call[key::Shape] == Shape::Box))
  {
    return MorphologyAlgorithm::ANCHOR;
  }
  const bool isSinglePass =
    name == "GrayscaleDilate" || name == "GrayscaleErode" || name.find("ByReconstruction") != std::string_view::npos;
  return DefaultAlgorithm(element, type, dimension, isSinglePass);
}

Call
WithReliableAlgorithm(Call call, const AnyImage & image)
{
  if (!call.Takes(key::Algorithm))
  {
    return call;
  }
  const PixelType           type = image.format.type;
  const Extent              size = image.region.Size();
  const Extent              radius = ElementRadiusOf(call, image.dimension);
  const MorphologyAlgorithm chosen = AlgorithmOf(call, type, image.dimension);
  const MorphologyAlgorithm reliable =
    ReliableAlgorithm(chosen, &radius, size, size, image.dimension, IsFloatingPoint(type));
  return reliable == chosen ? call : call.Set(key::Algorithm, reliable);
}
} // namespace cudafilters::catalog
