#ifndef itkCudaMorphologyAlgorithms_h
#define itkCudaMorphologyAlgorithms_h

#include "cuda/morphology/Morphology.h"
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
MorphologyAlgorithm
DefaultAlgorithm(const Element & element, PixelType type, int dimension, bool isSinglePass);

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
std::string_view
FindMorphologyDifference(const View & input, int dimension, const Extent & radius, MorphologyAlgorithm algorithm);

/** The same for the rank filter, which always moves a histogram. */
std::string_view
FindRankDifference(const View & input, int dimension);
} // namespace cudafilters::internal

#endif
