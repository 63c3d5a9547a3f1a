#ifndef itkCudaElements_h
#define itkCudaElements_h

#include "cuda/core/Element.h"
#include "detail/itkCudaImageViews.h"
#include "itkFlatStructuringElement.h"

/** Internal. ITK's flat structuring elements. */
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
} // namespace cudafilters::internal

#endif
