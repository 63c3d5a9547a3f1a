#ifndef itkCudaDiffusionPlans_h
#define itkCudaDiffusionPlans_h

#include "cuda/diffusion/Diffusion.h"

/** Internal. Smoothing that keeps edges, and the numbers that ITK's filters for it keep private. */
namespace cudafilters::internal
{
/** A plan holds the steps of every iteration. */
constexpr int MostIterations = 10'000;

void
DemandPlaneOrVolume(int dimension);

void
DemandReals(PixelType type);

Differences
DifferencesOf(const Plan & input, int dimension, bool usesSpacing);

/** ITK warns of a longer one. */
double
StableTimeStep(const Spacing & spacing, int dimension, bool usesSpacing);

struct BilateralRule
{
  Triple<double> domainSigma;
  /** Without a radius, the window reaches so many sigmas. */
  double                sigmasInRadius;
  std::optional<Extent> radius;
  double                rangeSigma;
  std::size_t           rangeSamples;

  Extent
  Radius(const Spacing & spacing) const;

  /** Their last bits depend on the grid's origin. */
  Weights
  GetDomainWeights(const Grid & grid, int dimension) const;

  RangeWeights
  GetRangeWeights() const;
};

/** What the filters that iterate have in common. */
struct Iterations
{
  int           dimension;
  bool          usesSpacing;
  double        timeStep;
  std::uint64_t count;
};

struct Conductance
{
  double parameter;
  /** The mean gradient, which scales the parameter, is measured again after so many iterations, unless it is fixed. */
  unsigned int          updateInterval;
  std::optional<double> fixedGradient;
};

namespace plans
{
Plan
Bilateral(const Plan & input, int dimension, const BilateralRule & rule, PixelType output);

Plan
AnisotropicDiffusion(const Plan &        input,
                     Flux                flux,
                     const Conductance & conductance,
                     const Iterations &  iterations,
                     PixelType           output);

Plan
CurvatureFlow(const Plan & input, const Iterations & iterations, PixelType output);
} // namespace plans
} // namespace cudafilters::internal

#endif
