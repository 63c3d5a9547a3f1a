#include "plans/itkCudaIntensities.h"

#include "itkMath.h"

namespace cudafilters::internal
{
namespace
{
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
  constexpr int secondMoments[3][3]{ { 7, 8, 9 }, { 8, 10, 11 }, { 9, 11, 12 } };
  found.center = { sums[4] / found.sum, sums[5] / found.sum, sums[6] / found.sum };
  Matrix central;
  for (int i = 0; i < 3; ++i)
  {
    for (int j = 0; j < 3; ++j)
    {
      central[i][j] = sums[secondMoments[i][j]] / found.sum - found.center[i] * found.center[j];
    }
    central[i][i] += spacing[i] * spacing[i] / 12; // That of a pixel about its own centre.
  }
  found.principal = PrincipalAxes::Of(central, dimension);
  if (const Point & moments = found.principal.moments; itk::Math::NotAlmostEquals(moments.x, 0.0))
  {
    found.elongation = std::sqrt(moments[dimension - 1] / moments[dimension - 2]);
    found.flatness = std::sqrt(moments.y / moments.x);
  }
}
} // namespace

Intensities
IntensitiesOf(const MomentSums & sums, double pixels, const Spacing & spacing, int dimension)
{
  Intensities found{};
  AddDistribution(found, sums, pixels);
  if (itk::Math::NotAlmostEquals(found.sum, 0.0))
  {
    AddPrincipalAxes(found, sums, spacing, dimension);
  }
  return found;
}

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

} // namespace cudafilters::internal
