#ifndef cudafilters_BiasKeys_h
#define cudafilters_BiasKeys_h

#include "plans/itkCudaBiasPlans.h"
#include "wrapping/catalog/Call.h"

namespace cudafilters::catalog::key
{
constexpr auto ControlPoints = Key<Lengths>("number-of-control-points").Default("4");
constexpr auto SplineOrder = Key<int>("spline-order").Default("3").UpTo(3);
constexpr auto BiasBins = Key<int>("number-of-histogram-bins").Default("200").UpTo(65535);
constexpr auto WienerNoise = Key<double>("wiener-filter-noise").Default("0.01").Within(Range::NotNegative);
constexpr auto FullWidth = Key<double>("bias-field-full-width-at-half-maximum").Default("0.15").Within(Range::Positive);
} // namespace cudafilters::catalog::key

/** What the entries of N4 share with its CPU path. */
namespace cudafilters::catalog::entry
{
constexpr auto Confidence =
  Key<AnyImage>("confidence", "IMAGE", "On the input's grid; how much each pixel counts").NotSampled();

BiasRule
BiasRuleOf(const Call & call, int dimension);
} // namespace cudafilters::catalog::entry

#endif
