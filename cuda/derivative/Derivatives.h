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

  /** By the largest eigenvalue. */
  bool isScaled;
};

/** For three or six real channels. */
Plan
ObjectnessOfTensors(const Plan & tensors, const ObjectnessRule & rule, PixelType type);

/** Of the Hessian by central differences, for real pixels. */
Plan
ObjectnessOfPixels(const Plan & input, int dimension, const ObjectnessRule & rule, PixelType type);

/** Of the Hessian in `double`, wherever that exceeds `least`, an image or a scalar. Elsewhere the result is `least`. */
Plan
ObjectnessOfTerms(const Plans & terms, const ObjectnessRule & rule, const Plan & least);
} // namespace cudafilters::internal

#endif
