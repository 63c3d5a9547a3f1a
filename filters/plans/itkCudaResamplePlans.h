#ifndef itkCudaResamplePlans_h
#define itkCudaResamplePlans_h

#include "cuda/resample/Resample.h"
#include "itkTransformBase.h"

namespace cudafilters::internal::plans
{
/** For two or three dimensions, which the transform has too. It must be linear. `outside` is of the output's type. */
Plan
Resample(const Plan &               input,
         int                        dimension,
         const Grid &               grid,
         const itk::TransformBase * transform,
         Interpolation              interpolation,
         PixelValue                 outside,
         PixelType                  output);
} // namespace cudafilters::internal::plans

#endif
