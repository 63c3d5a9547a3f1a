#ifndef itkCudaShapePlans_h
#define itkCudaShapePlans_h

#include "plans/itkCudaIntensities.h"
#include "plans/itkCudaMeasurePlans.h"
#include "plans/itkCudaShapes.h"

/** Internal. What ITK's label objects hold, as far as it comes from all of their pixels. */
namespace cudafilters::internal
{
struct ShapeRule
{
  int        dimension;
  PixelValue background;
  bool       findsPerimeter;
  bool       findsDiameter;
  bool       orientsBoxes;
  /** For the values. */
  unsigned int bins = 0;
  bool         keepsBins = false;
};

/** The last two lists have an entry for each group; the second only if there are values. */
struct LabelObjects
{
  Grid                    grid;
  std::vector<LabelGroup> groups;
  LabelRuns               runs;
  /** Of the bins. */
  double                   lowerBound = 0;
  double                   upperBound = 0;
  std::vector<LabelShape>  shapes{};
  std::vector<Intensities> intensities{};
};

/** Fills in the shapes of the groups from their runs. The last two lists have an entry for each group, or none. */
void
AddShapes(LabelObjects &                  objects,
          const ShapeRule &               rule,
          const std::vector<Intercepts> & intercepts,
          const std::vector<double> &     squaredDiameters);

namespace plans
{
/** The inputs are the labels, and perhaps an image of values. */
Plan
LabelShapes(const Plans & inputs, const ShapeRule & rule, OnResult<LabelObjects> onResult);
} // namespace plans
} // namespace cudafilters::internal

#endif
