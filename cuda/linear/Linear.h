#ifndef cudafilters_Linear_h
#define cudafilters_Linear_h

#include "cuda/pixel/Copy.h"

#include <array>

/** Filters that add up pixels. All work in double, in ITK's order and without fused multiply-add,
 * and cast the result to `type`. */
namespace cudafilters::internal
{
struct Weights
{
  Extent radius;

  /** In memory order. */
  std::vector<double> values;
};

/** The sum of weight(k) * input(x + k). */
Plan
Correlate(const Plan & input, const Weights & weights, const Border & border, PixelType type);

struct SeparablePass
{
  Weights weights;
  Border  border;
};

/** Correlates with one pass after another, casting after each. */
Plan
CorrelateInTurn(const Plan & input, const std::vector<SeparablePass> & passes, PixelType type);

enum class WindowEdge : std::uint8_t
{
  Clamp, ///< The window repeats the edge pixel.
  Crop   ///< The window shrinks.
};

Plan
Mean(const Plan & input, const Extent & radius, WindowEdge edge, PixelType type);

/** The sample standard deviation of a clamped window. */
Plan
Noise(const Plan & input, const Extent & radius, PixelType type);

/** One direction of a fourth-order recursion; the nearest sample comes first in each array. */
struct Recursion
{
  std::array<double, 4> input;
  std::array<double, 4> feedback;

  /** Times the edge pixel, these replace feedback terms from beyond the end of a line. */
  std::array<double, 4> boundary;
};

/** The sum of a causal and an anticausal recursion along whole lines; see Deriche, "Recursively implementing the
 * Gaussian and its derivatives", 1993. */
Plan
RecursiveFilter(const Plan & input, int axis, const Recursion & causal, const Recursion & anticausal, PixelType type);
} // namespace cudafilters::internal

#endif
