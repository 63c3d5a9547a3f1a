#ifndef itkCudaShapePlans_h
#define itkCudaShapePlans_h

#include "plans/itkCudaMeasurePlans.h"

/** Internal. What ITK's label objects hold, as far as it comes from all of their pixels. */
namespace cudafilters::internal
{
struct ShapeRule
{
  int        dimension;
  PixelValue background;
  bool       findsPerimeter;
  bool       findsDiameter;
  /** For the values. */
  unsigned int bins = 0;
  bool         keepsBins = false;
};

/** Those of a StatisticsLabelObject. Moments and axes are weighted by the values. */
struct Intensities
{
  double least, most, sum, mean, median, variance, skewness, kurtosis, elongation, flatness;
  Index  leastIndex, mostIndex;
  Point  center, principalMoments;
  /** The axes are its rows. */
  Matrix                     principalAxes;
  std::vector<std::uint32_t> bins;
};

/** The last three lists have an entry for each group, if the rule asks for them. */
struct LabelObjects
{
  Grid                    grid;
  std::vector<LabelGroup> groups;
  LabelRuns               runs;
  /** Of the bins. */
  double                   lowerBound = 0;
  double                   upperBound = 0;
  std::vector<double>      perimeters{};
  std::vector<double>      diameters{};
  std::vector<Intensities> intensities{};
};

/** The place of a pixel, from its number in memory order. */
inline Index
IndexOf(std::int64_t pixel, const Region & region)
{
  const Extent size = region.Size();
  return region.begin + Index{ pixel % size.x, pixel / size.x % size.y, pixel / (size.x * size.y) };
}

/** Crofton's formula, with ITK's weights. See Lehmann and Legland, "Efficient N-dimensional surface estimation using
 * Crofton formula and run-length encoding", 2012. */
double
PerimeterOf(const Intercepts & intercepts, const Spacing & spacing, int dimension);

namespace plans
{
/** The inputs are the labels, and perhaps an image of values. */
Plan
LabelShapes(const Plans & inputs, const ShapeRule & rule, OnResult<LabelObjects> onResult);
} // namespace plans
} // namespace cudafilters::internal

#endif
