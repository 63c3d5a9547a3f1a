#ifndef cudafilters_SampleAnywhere_h
#define cudafilters_SampleAnywhere_h

#include "cuda/resample/Resample.h"

namespace cudafilters::internal
{
/** The name in a run's report. */
const char *
AlgorithmOf(Interpolation interpolation);

/** A step on the output's grid, for the caller to complete. It reads `source` within `reach` of each straight place. */
Step
ResamplingStep(const Plan & source, const Resampling & resampling, std::int64_t reach);

/** Resample for any transform and any interpolator. */
Plan
SampleAnywhere(const Plan & input, const Resampling & resampling);
} // namespace cudafilters::internal

#endif
