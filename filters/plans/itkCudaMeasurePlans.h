#ifndef itkCudaMeasurePlans_h
#define itkCudaMeasurePlans_h

#include "cuda/measure/LabelSession.h"

/** Internal. ITK's filters that measure pixels. Each plan is a scalar without meaning, and calls back as it runs. */
namespace cudafilters::internal
{
template <typename TResult>
using OnResult = std::function<void(TResult)>;

struct ValueSums
{
  std::uint64_t count = 0;
  double        sum = 0;
  double        sumOfSquares = 0;

  double
  Mean() const
  {
    return sum / static_cast<double>(count);
  }

  double
  Variance() const
  {
    return (sumOfSquares - sum * sum / static_cast<double>(count)) / (static_cast<double>(count) - 1);
  }
};

/** As ITK finds it, which starts from the type's finite ends. */
struct PixelRange
{
  PixelValue least;
  PixelValue most;
};

struct ImageValues : ValueSums
{
  PixelRange range;
};

struct LabelValues : ValueSums
{
  PixelValue label;
  double     least;
  double     most;
  Region     box;
  /** The middle of the bin that holds the median; zero without bins. */
  double                     median = 0;
  std::vector<std::uint32_t> bins{};
};

/** Equal bins, as ITK rounds their edges. */
ValueBins
EqualBins(unsigned int count, double lower, double upper, bool clips);

struct LabelStatisticsRule
{
  int workUnits;
  /** Gives the bins for the range of all pixels. May be empty. */
  std::function<ValueBins(const PixelRange &)> bins{};
  bool                                         keepsBins = false;
  /** A label to leave out. ITK has none. */
  std::optional<PixelValue> background{};
};

struct HausdorffDistances
{
  double greatest;
  double average;
};

double
ToDouble(PixelValue pixel, PixelType type);

/** These two ask a session about the image that is its input `values`. The first replaces the groups by GroupAll's. */
PixelRange
FindRange(LabelSession & session, std::size_t values, PixelType type, bool takesNan);

/** Completes a session's step with ITK's time on one core and the additions in a row, both for each pixel. */
Plan
WithCosts(Step session, double itkSeconds, double links);

namespace plans
{
Plan
MinimumMaximum(const Plan & image, OnResult<PixelRange> onResult);

Plan
Statistics(const Plan & image, int workUnits, OnResult<ImageValues> onResult);

/** Labels come in the order of their first pixels. */
Plan
LabelStatistics(const Plan &                       image,
                const Plan &                       labels,
                const LabelStatisticsRule &        rule,
                OnResult<std::vector<LabelValues>> onResult);

Plan
LabelOverlapMeasures(const Plan & source, const Plan & target, OnResult<std::vector<LabelOverlap>> onResult);

Plan
HausdorffDistance(const Plan &                 first,
                  const Plan &                 second,
                  bool                         usesSpacing,
                  int                          workUnits,
                  OnResult<HausdorffDistances> onResult);
} // namespace plans
} // namespace cudafilters::internal

#endif
