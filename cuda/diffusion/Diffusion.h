#ifndef cudafilters_Diffusion_h
#define cudafilters_Diffusion_h

#include "cuda/linear/Linear.h"

/** Smoothing that keeps edges. All but the bilateral filter take real pixels, and keep their type. */
namespace cudafilters::internal
{
struct Differences
{
  /** 2 or 3. */
  int dimension;

  /** What a difference along each axis is multiplied by. */
  Triple<double> scales;
};

/** A scalar of `double`: the mean of the squared gradient, added up in ITK's order. The image need not fit the card. */
Plan
MeanSquaredGradient(const Plan & input, const Differences & differences);

enum class Flux : std::uint8_t
{
  Gradient,
  Curvature
};

struct DiffusionRule
{
  Flux        flux;
  Differences differences;
  double      conductance;
  double      timeStep;
};

/** One iteration of anisotropic diffusion; see Perona and Malik, "Scale-space and edge detection using anisotropic
 * diffusion", 1990. */
Plan
Diffuse(const Plan & input, const Plan & meanSquaredGradient, const DiffusionRule & rule);

/** One iteration of ITK's CurvatureFlowImageFilter. */
Plan
CurvatureFlow(const Plan & input, const Differences & differences, double timeStep);

/** The weight of a pixel by how far its value lies from the centre's. */
struct RangeWeights
{
  /** From this difference on, a pixel does not count. */
  double limit;

  /** A lookup table of weights, for equally spaced differences from zero to `limit`. */
  std::vector<double> values;
};

/** Limits that keep a launch short, and let the table of range weights fit into shared memory. */
constexpr std::int64_t MostBilateralTaps = 1 << 22;
constexpr std::size_t  MostRangeWeights = 6000;

Plan
Bilateral(const Plan & input, const Weights & domain, const RangeWeights & range, PixelType type);
} // namespace cudafilters::internal

#endif
