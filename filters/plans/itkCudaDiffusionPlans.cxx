#include "plans/itkCudaDiffusionPlans.h"

#include "cuda/pixel/Pointwise.h"
#include "detail/itkCudaImageViews.h"
#include "itkGaussianSpatialFunction.h"

#include <numeric>

namespace cudafilters::internal
{
namespace
{
template <unsigned int VDimension>
std::vector<double>
SampleGaussian(const Grid & grid, const Triple<double> & sigma, const Extent & radius)
{
  const auto placeOf = [&](const Index & index) {
    return ToFixedArray<itk::Point<double, VDimension>>(grid.placement.origin + grid.spacing * Convert<double>(index));
  };
  const auto gaussian = itk::GaussianSpatialFunction<double, VDimension>::New();
  gaussian->SetSigma(ToFixedArray<itk::FixedArray<double, VDimension>>(sigma));
  gaussian->SetMean(placeOf(radius));
  gaussian->SetScale(1);
  gaussian->SetNormalized(true);

  std::vector<double> values;
  ForEachIndex({ {}, WindowSize(radius) },
               [&](const Index & index) { values.push_back(gaussian->Evaluate(placeOf(index))); });
  return values;
}

/** The input in the type that ITK iterates in. */
Plan
StartIterations(const Plan & input, const Iterations & iterations, PixelType output)
{
  DemandReals(output);
  if (iterations.count > MostIterations)
  {
    throw GpuUnavailable("the GPU takes at most " + std::to_string(MostIterations) + " iterations");
  }
  return Cast(input, output);
}
} // namespace

void
DemandPlaneOrVolume(int dimension)
{
  if (dimension != 2 && dimension != 3)
  {
    throw GpuUnavailable("this filter takes only images of two or three dimensions on the GPU");
  }
}

void
DemandReals(PixelType type)
{
  if (!IsFloatingPoint(type))
  {
    throw GpuUnavailable("this filter takes only float or double pixels on the GPU");
  }
}

Differences
DifferencesOf(const Plan & input, int dimension, bool usesSpacing)
{
  DemandPlaneOrVolume(dimension);
  const Spacing spacing = usesSpacing ? input->spacing : Spacing{ 1, 1, 1 };
  return { dimension, { 1 / spacing.x, 1 / spacing.y, 1 / spacing.z } };
}

double
StableTimeStep(const Spacing & spacing, int dimension, bool usesSpacing)
{
  return std::ldexp(usesSpacing ? Finest(spacing, dimension) : 1, -(dimension + 1));
}

Extent
BilateralRule::Radius(const Spacing & spacing) const
{
  if (radius)
  {
    return *radius;
  }
  Extent automatic;
  for (int axis = 0; axis < 3; ++axis)
  {
    const double pixels = std::ceil(sigmasInRadius * domainSigma[axis] / spacing[axis]);
    if (!(pixels >= 0))
    {
      throw GpuUnavailable("the domain's sigma must not be negative");
    }
    automatic[axis] = static_cast<std::int64_t>(std::min<double>(pixels, MostBilateralTaps));
  }
  return automatic;
}

Weights
BilateralRule::GetDomainWeights(const Grid & grid, int dimension) const
{
  const Extent reach = Radius(grid.spacing);
  DemandPlaneOrVolume(dimension);
  if (Volume(Convert<double>(WindowSize(reach))) > MostBilateralTaps)
  {
    throw GpuUnavailable("the GPU takes a window of at most " + std::to_string(MostBilateralTaps) + " pixels");
  }
  Weights      weights{ reach, (dimension == 2 ? SampleGaussian<2> : SampleGaussian<3>)(grid, domainSigma, reach) };
  const double sum = std::accumulate(weights.values.begin(), weights.values.end(), 0.0);
  std::for_each(weights.values.begin(), weights.values.end(), [sum](double & weight) { weight /= sum; });
  return weights;
}

RangeWeights
BilateralRule::GetRangeWeights() const
{
  const double      sigma = rangeSigma;
  const std::size_t count = rangeSamples;
  RangeWeights      weights{ 4 * sigma, {} };
  if (count == 0 || count > MostRangeWeights || !(sigma > 0) ||
      !std::isnormal(static_cast<double>(count) / weights.limit))
  {
    throw GpuUnavailable("the GPU takes a positive range sigma, with 1 to " + std::to_string(MostRangeWeights) +
                         " samples");
  }
  for (double difference = 0; weights.values.size() < count;)
  {
    weights.values.push_back(std::exp(-0.5 * difference * difference / (sigma * sigma)) /
                             (sigma * std::sqrt(2 * itk::Math::pi)));
    difference += weights.limit / static_cast<double>(count);
  }
  return weights;
}

Plan
plans::Bilateral(const Plan & input, int dimension, const BilateralRule & rule, PixelType output)
{
  return internal::Bilateral(input, rule.GetDomainWeights(input->GetGrid(), dimension), rule.GetRangeWeights(), output);
}

Plan
plans::AnisotropicDiffusion(const Plan &        input,
                            Flux                flux,
                            const Conductance & conductance,
                            const Iterations &  iterations,
                            PixelType           output)
{
  Plan                plan = StartIterations(input, iterations, output);
  const DiffusionRule rule{
    flux, DifferencesOf(plan, iterations.dimension, iterations.usesSpacing), conductance.parameter, iterations.timeStep
  };
  if (conductance.updateInterval == 0 && !conductance.fixedGradient)
  {
    itkGenericExceptionMacro(<< "ConductanceScalingUpdateInterval must not be zero.");
  }

  const double fixed = conductance.fixedGradient.value_or(0);
  Plan         mean = Constant(PixelType::Float64, PixelValue::Of(fixed * fixed));
  for (std::uint64_t iteration = 0; iteration < iterations.count; ++iteration)
  {
    if (!conductance.fixedGradient && iteration % conductance.updateInterval == 0)
    {
      mean = MeanSquaredGradient(plan, rule.differences);
    }
    plan = Diffuse(plan, mean, rule);
  }
  return plan;
}

Plan
plans::CurvatureFlow(const Plan & input, const Iterations & iterations, PixelType output)
{
  Plan              plan = StartIterations(input, iterations, output);
  const Differences differences = DifferencesOf(plan, iterations.dimension, iterations.usesSpacing);
  for (std::uint64_t iteration = 0; iteration < iterations.count; ++iteration)
  {
    plan = internal::CurvatureFlow(plan, differences, iterations.timeStep);
  }
  return plan;
}
} // namespace cudafilters::internal
