#ifndef itkCudaMorphologyAlgorithms_h
#define itkCudaMorphologyAlgorithms_h

#include "cuda/morphology/Morphology.h"
#include "detail/itkCudaHostPixels.h"
#include "itkMathematicalMorphologyEnums.h"

#include <string_view>

/** Internal. ITK has four algorithms for flat grey morphology. This says which it takes, and where they go wrong.
 * TSize is an Extent, or ITK's size in any dimension. */
namespace cudafilters::internal
{
using MorphologyAlgorithm = itk::MathematicalMorphologyEnums::Algorithm;

/** These two take a decomposable element line by line. */
constexpr bool
FollowsLines(MorphologyAlgorithm algorithm)
{
  return algorithm == MorphologyAlgorithm::ANCHOR || algorithm == MorphologyAlgorithm::VHGW;
}

/** What a new filter of ITK's takes for an element that is not decomposable. Dilation and erosion are single passes;
 * the other filters weigh the element a little differently. */
inline MorphologyAlgorithm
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

/** The window that gives an algorithm's pixels. Only BASIC makes infinities finite. */
inline FlatWindow
ToWindow(Element element, MorphologyAlgorithm algorithm)
{
  return { std::move(element), algorithm == MorphologyAlgorithm::BASIC ? Infinity::MadeFinite : Infinity::Kept };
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

/** The algorithm `chosen`, unless that is known to go wrong on this part of an image. `box` is the element's radius,
 * or null if the element is no plain box. `allowsHistogram` says whether HISTO may stand in for lines. */
template <typename TSize>
MorphologyAlgorithm
ReliableAlgorithm(MorphologyAlgorithm chosen,
                  const TSize *       box,
                  const TSize &       part,
                  const TSize &       image,
                  int                 dimension,
                  bool                hasRealPixels,
                  bool                allowsHistogram = true)
{
  using Algorithm = MorphologyAlgorithm;
  if (FollowsLines(chosen) && box != nullptr)
  {
    if (part == image && AreLinesReliable(*box, image, dimension))
    {
      return hasRealPixels ? Algorithm::VHGW : chosen; // ANCHOR takes numbers that are almost equal for equal.
    }
    chosen = allowsHistogram ? Algorithm::HISTO : Algorithm::BASIC;
  }
  return chosen == Algorithm::HISTO && !IsHistogramReliable(part, image, dimension) ? Algorithm::BASIC : chosen;
}

/** Why an algorithm of ITK's might give other pixels for this whole image than ours; empty if it cannot. */
inline std::string_view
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

/** The same for the rank filter, which always moves a histogram. */
inline std::string_view
FindRankDifference(const View & input, int dimension)
{
  const Extent size = input.region.Size();
  return IsHistogramReliable(size, size, dimension) ? FindUnorderedValues(input) : "the image is thin";
}
} // namespace cudafilters::internal

#endif
