#ifndef cudafilters_ObjectColumns_h
#define cudafilters_ObjectColumns_h

#include "plans/itkCudaShapePlans.h"
#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog::entry
{
/** By the names of SimpleITK's getters. A column has the same number of values for each label, one label after another.
 * Only the last, "Runs", has two for each run: its first pixel's number, and its length. */
Measures
ColumnsOf(const LabelObjects & objects, PixelType labelType, const ShapeRule & rule, bool orientsBoxes, bool listsRuns);
} // namespace cudafilters::catalog::entry

#endif
