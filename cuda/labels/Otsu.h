#ifndef cudafilters_Otsu_h
#define cudafilters_Otsu_h

#include "cuda/plan/Plan.h"

namespace cudafilters::internal
{
struct OtsuRule
{
  static constexpr int MostBins = 1 << 20;

  std::int64_t bins;

  /** Whether the bins span the pixels' values, or else the whole type. */
  bool spansValues;
  bool takesMiddleOfBin;

  /** Of the output's type, for the pixels up to the threshold and for the others. */
  PixelValue inside;
  PixelValue outside;
};

/** The histogram of an image that comes in parts, on the host. It has ITK's default bins. */
struct OtsuHistogram
{
  PixelType type;

  /** Of the whole image's counted pixels; infinities the wrong way round if there are none. */
  double lowest;
  double highest;

  std::vector<std::uint64_t> counts;

  /** None of the pixels may be NaN. */
  void
  Add(const std::byte * pixels, std::int64_t count);

  PixelValue
  Threshold() const;
};

/** Thresholds as ITK does, after Otsu, "A threshold selection method from gray-level histograms", 1979. `onThreshold`
 * is told the threshold. If `counted` is not null, only the pixels where its bytes are not zero go into the
 * histogram. */
Plan
Otsu(const Plan &                    input,
     const Plan &                    counted,
     PixelType                       type,
     const OtsuRule &                rule,
     std::function<void(PixelValue)> onThreshold);
} // namespace cudafilters::internal

#endif
