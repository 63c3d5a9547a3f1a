#ifndef itkCudaElements_h
#define itkCudaElements_h

#include "cuda/core/Element.h"
#include "itkCudaImageViews.h"
#include "itkFlatStructuringElement.h"

/** Internal. ITK's flat structuring elements, and where its algorithms for them go wrong. */
namespace cudafilters::internal
{
template <typename TKernel>
std::ptrdiff_t
CountZeros(const TKernel & kernel)
{
  return std::count(kernel.Begin(), kernel.End(), typename TKernel::PixelType{});
}

template <typename TKernel>
bool
HasMembers(const TKernel & kernel)
{
  return CountZeros(kernel) < kernel.End() - kernel.Begin();
}

template <typename TKernel>
Element
ToElement(const TKernel & kernel)
{
  std::vector<std::uint8_t> mask(kernel.Size());
  std::transform(
    kernel.Begin(), kernel.End(), mask.begin(), [](auto value) { return value > typename TKernel::PixelType{}; });

  // ITK's algorithms disagree on whether a negative value is a member.
  if (!HasMembers(kernel) || std::count(mask.begin(), mask.end(), 0) != CountZeros(kernel))
  {
    throw GpuUnavailable("the structuring element is empty or has negative values");
  }
  return { ToRadius(kernel.GetRadius()), std::move(mask) };
}

/** Null unless the element is decomposable. */
template <typename TKernel>
auto
LinesOf(const TKernel & kernel)
{
  const auto * flat = dynamic_cast<const itk::FlatStructuringElement<TKernel::NeighborhoodDimension> *>(&kernel);
  return flat != nullptr && flat->GetDecomposable() ? &flat->GetLines() : nullptr;
}

/** Whether both the mask and the lines, if there are any, make a box. */
template <typename TKernel>
bool
IsPlainBox(const TKernel & kernel)
{
  using Flat = itk::FlatStructuringElement<TKernel::NeighborhoodDimension>;
  typename Flat::DecompType edges;
  for (unsigned int axis = 0; axis < TKernel::NeighborhoodDimension; ++axis)
  {
    typename Flat::LType edge{};
    edge[axis] = static_cast<float>(kernel.GetSize(axis));
    if (kernel.GetRadius(axis) > 0)
    {
      edges.push_back(edge);
    }
  }
  const auto * lines = LinesOf(kernel);
  return (lines == nullptr || *lines == edges) && CountZeros(kernel) == 0;
}

/** Whether ANCHOR and VHGW get a whole image right with a box. They fail on thin images and flat boxes. */
template <typename TSize>
bool
AreLinesReliable(const TSize & radius, const TSize & image, int dimension)
{
  for (int axis = 0; axis < dimension; ++axis)
  {
    if (radius[axis] == 0 || image[axis] <= 2 * radius[axis] + 1)
    {
      return false;
    }
  }
  return true;
}

/** Whether ITK's moving histogram surely gets a part of an image right. It finds its way by comparing
 * counts of steps, which tie if its lines are one pixel long or its planes two lines wide. */
template <typename TSize>
bool
IsHistogramReliable(const TSize & part, const TSize & image, int dimension)
{
  for (int axis = 0; axis < dimension - 1; ++axis)
  {
    if (part[axis] <= 2)
    {
      return false;
    }
  }
  return image[dimension - 1] > 1;
}
} // namespace cudafilters::internal

#endif
