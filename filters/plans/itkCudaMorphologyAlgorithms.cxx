#include "plans/itkCudaMorphologyAlgorithms.h"

#include "detail/itkCudaHostPixels.h"

namespace cudafilters::internal
{
MorphologyAlgorithm
DefaultAlgorithm(const Element & element, PixelType type, int dimension, bool isSinglePass)
{
  // A moving histogram gains and loses one pixel for each run of the element. ITK compares that with the size of the
  // element that the filter had before, which for a new filter is a box of radius 1.
  const double boxSize = dimension == 2 ? 9 : 27;
  const double weight = !isSinglePass ? 4 : dimension == 2 ? 5.4 : 4.5;
  bool         takesHistogram = SizeOf(type) == 1;
  for (int axis = 0; axis < dimension && !takesHistogram; ++axis)
  {
    takesHistogram = 2 * static_cast<double>(element.RunsAlong(axis).size()) * weight <= boxSize;
  }
  return takesHistogram ? MorphologyAlgorithm::HISTO : MorphologyAlgorithm::BASIC;
}

std::string_view
FindMorphologyDifference(const View & input, int dimension, const Extent & radius, MorphologyAlgorithm algorithm)
{
  const Extent size = input.region.Size();
  if (FollowsLines(algorithm) ? !AreLinesReliable(radius, size, dimension)
                              : !IsHistogramReliable(size, size, dimension))
  {
    return "the image or the box is thin";
  }
  const std::string_view unordered = FindUnorderedValues(input);
  if (unordered.empty() && FollowsLines(algorithm) && IsFloatingPoint(input.format.type))
  {
    // ANCHOR takes numbers for equal that lie within 4 steps of rounding, or within a tenth of epsilon.
    const auto [lowest, highest] = FindRange(input);
    const bool areApart = std::max({ -lowest, highest, 1.0L }) < 0x1p20L * FindQuantum(input);
    return areApart && !FindSpecialValues(input).hasInfinity ? "" : "values may be almost equal";
  }
  return unordered;
}

std::string_view
FindRankDifference(const View & input, int dimension)
{
  const Extent size = input.region.Size();
  return IsHistogramReliable(size, size, dimension) ? FindUnorderedValues(input) : "the image is thin";
}
} // namespace cudafilters::internal
