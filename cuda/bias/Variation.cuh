#ifndef cudafilters_Variation_cuh
#define cudafilters_Variation_cuh

#include "cuda/device/Items.cuh"

namespace cudafilters::internal
{
/** ITK's running mean, and its sum of squared deviations. */
struct RunningSpread
{
  float mean = 0;
  float squares = 0;
};

struct VariationMemory
{
  /** For each chunk of numbers. */
  RunningSpread * starts;
  RunningSpread * ends;
  bool *          isStale;

  int * mismatches;

  VariationMemory(Scratch & scratch, std::int64_t most);
};

/** The deviation of some numbers on the device over their mean, with the bits of ITK's serial recurrence. It waits for
 * the stream, and throws GpuUnavailable if the sums are not finite. */
float
CoefficientOfVariation(Stream stream, const float * numbers, std::int64_t count, const VariationMemory & memory);
} // namespace cudafilters::internal

#endif
