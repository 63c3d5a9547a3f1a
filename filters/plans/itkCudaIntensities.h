#ifndef itkCudaIntensities_h
#define itkCudaIntensities_h

#include "plans/itkCudaShapes.h"

/** Internal. The attributes of ITK's StatisticsLabelObject, with its roundings. */
namespace cudafilters::internal
{
/** The centre and the axes are weighted by the values. */
struct Intensities
{
  double                     least, most, sum, mean, median, variance, skewness, kurtosis, elongation, flatness;
  Index                      leastIndex, mostIndex;
  Point                      center;
  PrincipalAxes              principal;
  std::vector<std::uint32_t> bins;
};

/** Without the extremes, the median and the bins. */
Intensities
IntensitiesOf(const MomentSums & sums, double pixels, const Spacing & spacing, int dimension);

/** The middle of the bin that holds it, or the mean of two such middles. */
double
MedianOfObject(const std::uint32_t * counts, const std::vector<double> & edges, std::uint64_t pixels);
} // namespace cudafilters::internal

#endif
