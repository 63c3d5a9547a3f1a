#ifndef itkCudaDerivativePlans_h
#define itkCudaDerivativePlans_h

#include "cuda/core/Errors.h"
#include "cuda/derivative/Derivatives.h"
#include "cuda/pixel/Pointwise.h"
#include "plans/itkCudaDiffusionPlans.h"
#include "plans/itkCudaLinearPlans.h"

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

inline Plan
DerivativePass(const Plan & input, const GaussianScale & scale, int axis, int order)
{
  return plans::RecursiveGaussian(input, { axis, scale.sigma, order, scale.normalizeAcrossScale }, PixelType::Float32);
}

/** Along all axes but these two. */
inline Plan
SmoothAcross(Plan plan, const GaussianScale & scale, int first, int second)
{
  for (int axis = 0; axis < scale.dimension; ++axis)
  {
    plan = axis == first || axis == second ? plan : DerivativePass(plan, scale, axis, 0);
  }
  return plan;
}

/** One for each axis. */
inline Plans
DerivativeTerms(const Plan & input, const GaussianScale & scale, int order)
{
  DemandPlaneOrVolume(scale.dimension);
  Plans terms(scale.dimension);
  for (int axis = 0; axis < scale.dimension; ++axis)
  {
    terms[axis] = SmoothAcross(DerivativePass(input, scale, axis, order), scale, axis, axis);
  }
  return terms;
}

/** One for each entry of the Hessian. */
inline Plans
SecondDerivativeTerms(const Plan & input, const GaussianScale & scale)
{
  const Plans diagonal = DerivativeTerms(input, scale, 2);
  Plans       terms;
  for (int row = 0; row < scale.dimension; ++row)
  {
    terms.push_back(diagonal[row]);
    const Plan slope = DerivativePass(input, scale, row, 1);
    for (int column = row + 1; column < scale.dimension; ++column)
    {
      terms.push_back(SmoothAcross(DerivativePass(slope, scale, column, 1), scale, row, column));
    }
  }
  return terms;
}

inline void
CheckObjectDimension(const ObjectnessRule & rule, int dimension)
{
  DemandPlaneOrVolume(dimension);
  if (rule.objectDimension < 0 || rule.objectDimension >= dimension)
  {
    throw GpuUnavailable("the object's dimension must be lower than the image's");
  }
}

namespace plans
{
inline Plan
GradientMagnitude(const Plan & input, int dimension, bool usesSpacing, PixelType output)
{
  return internal::GradientMagnitude(input, DifferencesOf(input, dimension, usesSpacing), output);
}

inline Plan
GradientMagnitudeRecursiveGaussian(const Plan & input, const GaussianScale & scale, PixelType output)
{
  return MagnitudeOfTerms(DerivativeTerms(input, scale, 1), output);
}

inline Plan
LaplacianRecursiveGaussian(const Plan & input, const GaussianScale & scale, PixelType output)
{
  return LaplacianOfTerms(DerivativeTerms(input, scale, 2), output);
}

inline Plan
HessianRecursiveGaussian(const Plan & input, const GaussianScale & scale, PixelType output)
{
  DemandReals(output);
  return HessianOfTerms(SecondDerivativeTerms(input, scale), output);
}

/** The blurred image is rounded to the real type `precision`. */
inline Plan
UnsharpMask(const Plan &           input,
            int                    dimension,
            const Triple<double> & sigma,
            const UnsharpRule &    rule,
            PixelType              precision,
            PixelType              output)
{
  if (rule.threshold < 0)
  {
    throw GpuUnavailable("the threshold must not be negative");
  }
  return Unsharp(input, Cast(SmoothingRecursiveGaussian(input, dimension, sigma, false), precision), rule, output);
}

inline Plan
HessianToObjectnessMeasure(const Plan & tensors, int dimension, const ObjectnessRule & rule, PixelType output)
{
  DemandReals(tensors->format.type);
  CheckObjectDimension(rule, dimension);
  return ObjectnessOfTensors(tensors, rule, output);
}

inline Plan
ObjectnessMeasure(const Plan & input, int dimension, const ObjectnessRule & rule, PixelType output)
{
  DemandReals(input->format.type);
  CheckObjectDimension(rule, dimension);
  return ObjectnessOfPixels(input, dimension, rule, output);
}

/** The greatest objectness at any of these sigmas, as MultiScaleHessianBasedMeasureImageFilter gives it. */
inline Plan
Vesselness(const Plan & input, int dimension, const std::vector<double> & sigmas, const ObjectnessRule & rule)
{
  Plan best = Constant(input->format.type, {});
  for (const double sigma : sigmas)
  {
    best = ObjectnessOfTerms(SecondDerivativeTerms(input, { dimension, sigma, true }), rule, best);
  }
  return best;
}
} // namespace plans
} // namespace cudafilters::internal

#endif
