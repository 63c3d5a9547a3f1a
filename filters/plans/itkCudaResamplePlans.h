#ifndef itkCudaResamplePlans_h
#define itkCudaResamplePlans_h

#include "cuda/resample/Resample.h"
#include "itkCudaFilterBase.h"
#include "itkTransformBase.h"

/** Internal. Resampling in two or three dimensions, which a transform has too. */
namespace cudafilters::internal
{
GridSteps
GridStepsOf(const Grid & grid, int dimension);

/** The fields of displacements in a transform, in the order in which a point passes them. */
std::vector<OtherInput>
FieldsOf(const itk::TransformBase * transform, int dimension);

/** Recognizes a windowed sinc, and the interpolator of labels that blends linearly. Their templates have too many
 * arguments to name each type. Throws GpuUnavailable for any other. */
Interpolator
InterpolatorOfType(const std::type_info & type);

struct ResampleRule
{
  int                        dimension;
  Grid                       output;
  const itk::TransformBase * transform;
  Interpolator               interpolator;
  PixelType                  type;
  /** As in Resampling. */
  std::vector<PixelValue> outside;
};

namespace plans
{
/** The inputs are the image and then FieldsOf the transform. */
Plan
Resample(const Plans & inputs, const ResampleRule & rule);
} // namespace plans
} // namespace cudafilters::internal

#endif
