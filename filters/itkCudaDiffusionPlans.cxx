#include "itkCudaDiffusionPlans.h"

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
} // namespace

void
DemandPlaneOrVolume(int dimension)
{
  if (dimension != 2 && dimension != 3)
  {
    throw GpuUnavailable("this filter takes only images of two or three dimensions on the GPU");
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
BilateralRadius(const Triple<double> & sigma, double sigmas, const Spacing & spacing)
{
  Extent radius;
  for (int axis = 0; axis < 3; ++axis)
  {
    const double pixels = std::ceil(sigmas * sigma[axis] / spacing[axis]);
    if (!(pixels >= 0))
    {
      throw GpuUnavailable("the domain's sigma must not be negative");
    }
    radius[axis] = static_cast<std::int64_t>(std::min<double>(pixels, MostBilateralTaps));
  }
  return radius;
}

Weights
BilateralDomainWeights(const Grid & grid, int dimension, const Triple<double> & sigma, const Extent & radius)
{
  DemandPlaneOrVolume(dimension);
  if (Volume(Convert<double>(WindowSize(radius))) > MostBilateralTaps)
  {
    throw GpuUnavailable("the GPU takes a window of at most " + std::to_string(MostBilateralTaps) + " pixels");
  }
  Weights      weights{ radius, (dimension == 2 ? SampleGaussian<2> : SampleGaussian<3>)(grid, sigma, radius) };
  const double sum = std::accumulate(weights.values.begin(), weights.values.end(), 0.0);
  std::for_each(weights.values.begin(), weights.values.end(), [sum](double & weight) { weight /= sum; });
  return weights;
}

RangeWeights
BilateralRangeWeights(double sigma, std::size_t count)
{
  RangeWeights weights{ 4 * sigma, {} };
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
} // namespace cudafilters::internal
