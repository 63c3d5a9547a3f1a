#ifndef itkCudaDerivativePlans_h
#define itkCudaDerivativePlans_h

#include "cuda/derivative/Derivatives.h"

/** Internal. Derivatives, sharpening and vesselness. ITK rounds to `float` after each recursive pass, so the order of
 * its passes shows in the pixels. */
namespace cudafilters::internal
{
struct GaussianScale
{
  int    dimension;
  double sigma;
  bool   normalizeAcrossScale;
};

namespace plans
{
Plan
GradientMagnitude(const Plan & input, int dimension, bool usesSpacing, PixelType output);

Plan
GradientMagnitudeRecursiveGaussian(const Plan & input, const GaussianScale & scale, PixelType output);

Plan
LaplacianRecursiveGaussian(const Plan & input, const GaussianScale & scale, PixelType output);

Plan
HessianRecursiveGaussian(const Plan & input, const GaussianScale & scale, PixelType output);

/** The blurred image is rounded to the real type `precision`. */
Plan
UnsharpMask(const Plan &           input,
            int                    dimension,
            const Triple<double> & sigma,
            const UnsharpRule &    rule,
            PixelType              precision,
            PixelType              output);

Plan
HessianToObjectnessMeasure(const Plan & tensors, int dimension, const ObjectnessRule & rule, PixelType output);

Plan
ObjectnessMeasure(const Plan & input, int dimension, const ObjectnessRule & rule, PixelType output);

/** The greatest objectness at any of these sigmas, as MultiScaleHessianBasedMeasureImageFilter gives it. */
Plan
Vesselness(const Plan & input, int dimension, const std::vector<double> & sigmas, const ObjectnessRule & rule);
} // namespace plans
} // namespace cudafilters::internal

#endif
