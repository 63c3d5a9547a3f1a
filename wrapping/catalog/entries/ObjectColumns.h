#ifndef cudafilters_ObjectColumns_h
#define cudafilters_ObjectColumns_h

#include "plans/itkCudaShapePlans.h"
#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog::entry
{
/** By the names of SimpleITK's getters. A column has the same number of values for each label, one label after another.
 * "RunsOfLabel" has the number of its first run, and how many it has. */
Measures
ColumnsOf(const LabelObjects & objects, PixelType labelType, const ShapeRule & rule);
} // namespace cudafilters::catalog::entry

#endif
