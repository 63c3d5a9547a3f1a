#include "plans/itkCudaDemonsPlans.h"

#include "itkMath.h"
#include "plans/itkCudaLinearPlans.h"
#include "plans/itkCudaResamplePlans.h"
#include "plans/itkCudaWorkUnits.h"

#include <numeric>

namespace cudafilters::internal
{
namespace
{
FieldWeights
WeightsOf(const Spacing & sigma, const DemonsRule & rule)
{
  FieldWeights weights;
  for (int axis = 0; axis < rule.dimension; ++axis)
  {
    if (const bool isTaken = std::abs(sigma[axis]) <= 26 && rule.maximumError > 0 && rule.maximumError < 1; !isTaken)
    {
      throw GpuUnavailable("the GPU takes a sigma of up to 26 pixels, and a maximum error between 0 and 1");
    }
    weights[axis] = GaussianWeights(axis, sigma[axis] * sigma[axis], rule.maximumError, rule.maximumKernelWidth).values;
    if (weights[axis].size() > MostFieldWeights)
    {
      throw GpuUnavailable("the GPU takes a Gaussian of at most " + std::to_string(MostFieldWeights) + " weights");
    }
  }
  return weights;
}

bool
HasEfficientForces(const DemonsRule & rule)
{
  return rule.method >= DemonsMethod::FastSymmetric;
}
} // namespace

void
DemonsIterations::Advance(const DemonsRule & rule, Errors & errors)
{
  const auto smoothField = [&] { rule.fieldSigma ? m_Session.SmoothField(WeightsOf(*rule.fieldSigma, rule)) : void(); };
  if (!HasEfficientForces(rule))
  {
    smoothField();
  }

  const ForceSums sums = m_Session.ComputeUpdate({ rule.gradient, NormalizerOf(rule), rule.leastDifference });
  const auto      meanOf = [&](const std::vector<double> & pieces) {
    return std::accumulate(pieces.begin(), pieces.end(), 0.0) / static_cast<double>(sums.pixels);
  };
  if (sums.pixels > 0)
  {
    errors = { meanOf(sums.squaredDifferences), std::sqrt(meanOf(sums.squaredChanges)) };
  }

  if (rule.updateSigma)
  {
    m_Session.SmoothUpdate(WeightsOf(*rule.updateSigma, rule));
  }
  rule.method == DemonsMethod::Diffeomorphic ? m_Session.ComposeWithUpdate(CountHalvings(rule)) : m_Session.AddUpdate();
  if (HasEfficientForces(rule))
  {
    smoothField();
  }
  m_Session.Report();
}

double
DemonsIterations::NormalizerOf(const DemonsRule & rule) const
{
  const auto [x, y, z] = m_FixedSpacing * m_FixedSpacing;
  const double squares = rule.dimension == 2 ? x + y : x + y + z;
  return !HasEfficientForces(rule) ? squares / rule.dimension
         : rule.longestStep > 0    ? squares * (rule.longestStep * rule.longestStep / rule.dimension)
                                   : -1;
}

/** So many that no step is longer than a quarter of a pixel. */
int
DemonsIterations::CountHalvings(const DemonsRule & rule)
{
  constexpr double mostHalvings = 30; // ITK shifts an int.
  double           halvings = 0;
  if (!rule.isFirstOrder && rule.longestStep > 0)
  {
    halvings = std::ceil(2 + std::log(rule.longestStep) / itk::Math::ln2);
  }
  else if (!rule.isFirstOrder)
  {
    const double finest = Finest(m_FieldSpacing, rule.dimension);
    const double squared = m_Session.LargestSquaredUpdate() / (finest * finest);
    const double exact = squared > 0 ? 2 + 0.5 * std::log(squared) / itk::Math::ln2 : 0;
    halvings = exact >= 0 ? std::floor(exact + 1) : 0;
  }
  if (halvings > mostHalvings)
  {
    throw GpuUnavailable("an update is longer than any image");
  }
  return static_cast<int>(std::max(halvings, 0.0));
}

Plan
plans::Demons(const Plan &                            fixed,
              const Plan &                            moving,
              const Plan &                            initial,
              const DemonsRule &                      rule,
              std::function<void(DemonsIterations &)> steer)
{
  const Grid   grid = (initial ? initial : fixed)->GetGrid();
  const Extent size = grid.region.Size();
  const auto   isPlain = [](const Plan & image) {
    return image->format.channels == 1 && (SizeOf(image->format.type) < 8 || IsFloatingPoint(image->format.type));
  };
  if (rule.dimension < 2 || !IsFloatingPoint(rule.fieldType) || !isPlain(fixed) || !isPlain(moving))
  {
    throw GpuUnavailable(
      "the GPU takes scalar images of two or three dimensions, no integers of 64 bits, and a real field");
  }
  if (!(grid.region == fixed->domain) || (initial && initial->format.channels != rule.dimension) ||
      std::min({ size.x, size.y, rule.dimension == 3 ? size.z : 2 }) < 2)
  {
    throw GpuUnavailable("the GPU takes a field on the fixed image's pixels, two or more along each axis");
  }
  for (const std::optional<Spacing> & sigma : { rule.fieldSigma, rule.updateSigma })
  {
    WeightsOf(sigma.value_or(Spacing{}), rule);
  }

  const DemonsLayout layout{ rule.dimension,
                             HasEfficientForces(rule) ? Forces::Efficient : static_cast<Forces>(rule.method),
                             rule.fieldType,
                             GridStepsOf(fixed->GetGrid(), rule.dimension),
                             GridStepsOf(moving->GetGrid(), rule.dimension),
                             GridStepsOf(grid, rule.dimension),
                             PixelsPerPiece(size, rule.workUnits) };
  Step               step =
    DemonsStep(fixed, moving, initial, grid, layout, [layout, steer = std::move(steer)](DemonsSession & session) {
      DemonsIterations iterations(session, layout.fixed.spacing, layout.field.spacing);
      steer(iterations);
    });
  step.serialSeconds = OnAllThreads(400e-9 * rule.iterations);
  step.doubleOperations = 300 * rule.iterations;
  return ToPlan(std::move(step));
}
} // namespace cudafilters::internal
