#ifndef itkCudaResamplePlans_h
#define itkCudaResamplePlans_h

#include "cuda/resample/Resample.h"
#include "itkTransform.h"

namespace cudafilters::internal
{
/** Internal. From the output's indices to the input's, as ITK rounds. For two or three dimensions.
 * Throws GpuUnavailable unless the transform is linear. */
template <unsigned int VDimension>
std::vector<Move>
MovesOf(const Grid & output, const itk::Transform<double, VDimension, VDimension> * transform, const Grid & input);
} // namespace cudafilters::internal

#endif
