#include "plans/itkCudaShapePlans.h"

#include "cuda/core/Errors.h"
#include "itkMath.h"
#include "itkMultiThreaderBase.h"
#include "plans/itkCudaResamplePlans.h"
#include "vnl/algo/vnl_real_eigensystem.h"
#include "vnl/algo/vnl_symmetric_eigensystem.h"

namespace cudafilters::internal
{
namespace
{
/** The middle of the bin that holds it, or the mean of two such middles. */
double
MedianOfObject(const std::uint32_t * counts, const std::vector<double> & edges, std::uint64_t pixels)
{
  const auto    middleOf = [&](std::size_t bin) { return (edges[bin] + edges[bin + 1]) / 2; };
  std::size_t   bin = 0;
  std::uint64_t total = counts[0];
  while (total < (pixels + 1) / 2)
  {
    total += counts[++bin];
  }
  if (2 * total != pixels)
  {
    return middleOf(bin);
  }
  const auto * next = std::find_if(counts + bin + 1, counts + edges.size() - 1, [](auto count) { return count > 0; });
  return (middleOf(bin) + middleOf(next - counts)) * 0.5;
}

void
AddDistribution(Intensities & found, const MomentSums & sums, double count)
{
  constexpr double tiny = std::numeric_limits<double>::min();
  const double     mean = found.mean = (found.sum = sums[0]) / count;
  const double     meanSquared = mean * mean;
  const double     variance = found.variance = count > 1 ? (sums[1] - sums[0] * sums[0] / count) / (count - 1) : 0;
  const double     sigmaCubed = variance * std::sqrt(variance);

  const double third = (sums[2] - 3 * mean * sums[1]) / count + 2 * mean * meanSquared;
  const double fourth =
    (sums[3] - 4 * mean * sums[2] + 6 * meanSquared * sums[1]) / count - 3 * meanSquared * meanSquared;
  found.skewness = std::abs(sigmaCubed) > tiny ? third / sigmaCubed : 0;
  found.kurtosis = std::abs(variance) > tiny ? fourth / (variance * variance) - 3 : 0;
}

void
AddPrincipalAxes(Intensities & found, const MomentSums & sums, const Spacing & spacing, int dimension)
{
  constexpr int firstMoments = 4;
  constexpr int secondMoments[3][3]{ { 7, 8, 9 }, { 8, 10, 11 }, { 9, 11, 12 } };
  for (int axis = 0; axis < dimension; ++axis)
  {
    found.center[axis] = sums[firstMoments + axis] / found.sum;
  }
  vnl_matrix<double> central(dimension, dimension);
  for (int row = 0; row < dimension; ++row)
  {
    for (int column = 0; column < dimension; ++column)
    {
      central(row, column) = sums[secondMoments[row][column]] / found.sum - found.center[row] * found.center[column];
    }
    central(row, row) += spacing[row] * spacing[row] / 12; // That of a pixel about its own centre.
  }

  // The last axis is turned so that the frame is right-handed. ITK takes the determinant from the eigenvalues.
  const vnl_symmetric_eigensystem<double> eigen(central);
  vnl_matrix<double>                      axes = eigen.V.transpose();
  const vnl_real_eigensystem              turn(axes);
  std::complex<double>                    determinant = 1;
  for (int axis = 0; axis < dimension; ++axis)
  {
    determinant *= turn.D(axis);
  }
  axes.scale_row(dimension - 1, determinant.real());

  Point & moments = found.principalMoments;
  for (int row = 0; row < dimension; ++row)
  {
    moments[row] = eigen.D(row);
    for (int column = 0; column < dimension; ++column)
    {
      found.principalAxes[column][row] = axes(row, column);
    }
  }
  if (itk::Math::NotAlmostEquals(moments.x, 0.0))
  {
    found.elongation = std::sqrt(moments[dimension - 1] / moments[dimension - 2]);
    found.flatness = std::sqrt(moments.y / moments.x);
  }
}

/** A bin for each value of a short integer type, if the rule has as many; otherwise the image's range. */
std::pair<double, double>
BoundsOfBins(LabelSession & session, PixelType type, unsigned int bins)
{
  if (SizeOf(type) <= 2 && bins == 1U << 8 * SizeOf(type))
  {
    const double lowest = IsSigned(type) ? -0.5 * bins : 0;
    return { lowest - 0.5, lowest + bins - 0.5 };
  }
  const PixelRange range = FindRange(session, 1, type, false);
  return { ToDouble(range.least, type), ToDouble(range.most, type) };
}

void
MeasureIntensities(LabelSession & session, PixelType type, const ShapeRule & rule, LabelObjects & objects)
{
  const Grid &                  grid = objects.grid;
  const std::vector<Extremes>   extremes = session.FindExtremes(1, true);
  const std::vector<MomentSums> sums = session.SumMoments(1, GridStepsOf(grid, rule.dimension).toPoints);
  if (std::any_of(sums.begin(), sums.end(), [](const MomentSums & each) { return !std::isfinite(each[3]); }))
  {
    throw GpuUnavailable("a value is not finite, or its fourth power is not");
  }

  objects.intensities.resize(sums.size());
  const auto finish = [&](std::size_t i) {
    Intensities & found = objects.intensities[i];
    found.least = ToDouble(extremes[i].least, type);
    found.most = ToDouble(extremes[i].most, type);
    found.leastIndex = IndexOf(extremes[i].leastPixel, grid.region);
    found.mostIndex = IndexOf(extremes[i].mostPixel, grid.region);
    AddDistribution(found, sums[i], objects.groups[i].pixels);
    if (itk::Math::NotAlmostEquals(found.sum, 0.0))
    {
      AddPrincipalAxes(found, sums[i], grid.spacing, rule.dimension);
    }
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, sums.size(), finish, nullptr);

  const ValueBins bins = EqualBins(rule.bins, objects.lowerBound, objects.upperBound, false);
  session.CountBins(1, bins, [&](std::size_t group, const std::vector<std::uint32_t> & counts) {
    for (const std::uint32_t * own = counts.data(); own != counts.data() + counts.size(); own += rule.bins, ++group)
    {
      objects.intensities[group].median = MedianOfObject(own, bins.edges, objects.groups[group].pixels);
      objects.intensities[group].bins.assign(own, own + (rule.keepsBins ? rule.bins : 0));
    }
  });
}

LabelObjects
MeasureObjects(LabelSession & session, const Plans & inputs, const ShapeRule & rule)
{
  LabelObjects    objects{ inputs.front()->GetGrid(), {}, {} };
  const bool      hasValues = inputs.size() > 1;
  const PixelType type = inputs.back()->format.type;
  if (hasValues)
  {
    std::tie(objects.lowerBound, objects.upperBound) = BoundsOfBins(session, type, rule.bins);
  }
  objects.groups = session.Group(0, rule.background);
  if (objects.groups.empty())
  {
    return objects;
  }
  objects.runs = session.Runs();
  for (const Intercepts & each :
       rule.findsPerimeter ? session.CountIntercepts(rule.dimension) : std::vector<Intercepts>())
  {
    objects.perimeters.push_back(PerimeterOf(each, objects.grid.spacing, rule.dimension));
  }
  for (const double squared :
       rule.findsDiameter ? session.SquaredDiameters(objects.grid.spacing) : std::vector<double>())
  {
    objects.diameters.push_back(std::sqrt(squared));
  }
  if (hasValues)
  {
    MeasureIntensities(session, type, rule, objects);
  }
  return objects;
}
} // namespace

double
PerimeterOf(const Intercepts & intercepts, const Spacing & spacing, int dimension)
{
  const auto countOf = [&](int direction) { return static_cast<double>(intercepts[direction]); };
  const auto lengthOf = [&](int direction) {
    const Spacing step = spacing * Convert<double>(Int3{ direction & 1, direction >> 1 & 1, direction >> 2 });
    return (direction & (direction - 1)) == 0 ? step.x + step.y + step.z : std::sqrt(Dot(step, step));
  };
  if (dimension == 2)
  {
    const double diagonal = spacing.x * spacing.y / lengthOf(3);
    return (spacing.y * countOf(1) / 2 + spacing.x * countOf(2) / 2 + diagonal * countOf(3) / 2) * (itk::Math::pi / 4);
  }

  // The shares of the unit sphere that lie nearest to an axis, to a face's diagonal and to the cube's.
  constexpr double axis = 0.04577789120476;
  constexpr double face = 0.03698062787608;
  constexpr double cube = 0.03519563978232;
  double           perimeter = 0;
  for (const auto & [direction, share] :
       { std::pair(1, axis), { 2, axis }, { 4, axis }, { 3, face }, { 5, face }, { 6, face }, { 7, cube } })
  {
    perimeter += Volume(spacing) / lengthOf(direction) * countOf(direction) / 2 * (share * 2);
  }
  return perimeter * 4;
}

Plan
plans::LabelShapes(const Plans & inputs, const ShapeRule & rule, OnResult<LabelObjects> onResult)
{
  if (const Extent size = inputs.front()->domain.Size(); rule.dimension < 2 || size.y * size.z == 1)
  {
    throw GpuUnavailable("ITK's threads cut the runs of an image of one row");
  }
  const auto ask = [=, onResult = std::move(onResult)](LabelSession & session) {
    onResult(MeasureObjects(session, inputs, rule));
  };
  // An object is one thread's work in ITK, so few of them are busy.
  const double seconds = (inputs.size() > 1 ? 100e-9 : 20e-9) * (rule.findsDiameter ? 100 : 1);
  return WithCosts(LabelSessionStep(inputs, Questions::Labels, ask), seconds, 0);
}
} // namespace cudafilters::internal
