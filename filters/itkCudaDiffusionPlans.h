#ifndef itkCudaDiffusionPlans_h
#define itkCudaDiffusionPlans_h

#include "cuda/diffusion/Diffusion.h"
#include "itkCudaImageViews.h"

/** Internal. The numbers that ITK's edge-preserving filters keep private. Functions throw GpuUnavailable. */
namespace cudafilters::internal
{
/** A plan holds the steps of every iteration. */
constexpr int MostIterations = 10'000;

void
DemandPlaneOrVolume(int dimension);

Differences
DifferencesOf(const Plan & input, int dimension, bool usesSpacing);

/** ITK warns of a longer one. */
double
StableTimeStep(const Spacing & spacing, int dimension, bool usesSpacing);

/** Of a window that reaches `sigmas` times the sigma. */
Extent
BilateralRadius(const Triple<double> & sigma, double sigmas, const Spacing & spacing);

/** Their last bits depend on the grid's origin. */
Weights
BilateralDomainWeights(const Grid & grid, int dimension, const Triple<double> & sigma, const Extent & radius);

RangeWeights
BilateralRangeWeights(double sigma, std::size_t count);
} // namespace cudafilters::internal

#endif
