#ifndef cudafilters_Derivatives_h
#define cudafilters_Derivatives_h

#include "cuda/diffusion/Diffusion.h"

/** Derivatives, and what ITK makes of them. A *term* is an image of `float`: a derivative per pixel, not yet divided by
 * the spacing. There is one for each axis, or for each entry of a Hessian in ITK's order. */
namespace cudafilters::internal
{
/** By central differences. */
Plan
GradientMagnitude(const Plan & input, const Differences & differences, PixelType type);

Plan
MagnitudeOfTerms(const Plans & terms, PixelType type);

Plan
LaplacianOfTerms(const Plans & terms, PixelType type);

/** An image with a channel for each term. */
Plan
HessianOfTerms(const Plans & terms, PixelType type);

struct UnsharpRule
{
  double amount;
  double threshold;
  bool   clamps;
};

/** Works in the real type of `blurred`. */
Plan
Unsharp(const Plan & input, const Plan & blurred, const UnsharpRule & rule, PixelType type);

struct ObjectnessRule
{
  double alpha;
  double beta;
  double gamma;

  /** 0 for blobs, 1 for lines and 2 for sheets. It lies below the image's dimension. */
  int  objectDimension;
  bool isBright;

  /** Whether the measure is multiplied by the largest magnitude among the eigenvalues. */
  bool isScaled;
};

/** The measure of Antiga, "Generalizing vesselness with respect to dimensionality and shape", 2007, for an image of
 * symmetric tensors with three or six real channels. */
Plan
ObjectnessOfTensors(const Plan & tensors, const ObjectnessRule & rule, PixelType type);

/** The same for the Hessian of real pixels, which is computed by central differences. */
Plan
ObjectnessOfPixels(const Plan & input, int dimension, const ObjectnessRule & rule, PixelType type);

/** The same for the Hessian that `terms` give, in `double`. The result is the larger of that and `least`, which is an
 * image or a scalar. */
Plan
ObjectnessOfTerms(const Plans & terms, const ObjectnessRule & rule, const Plan & least);
} // namespace cudafilters::internal

#endif
