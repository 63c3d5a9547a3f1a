#ifndef cudafilters_Samples_cuh
#define cudafilters_Samples_cuh

#include "cuda/bias/Bias.h"
#include "cuda/device/Radix.cuh"
#include "cuda/exact/Libm.cuh"

namespace cudafilters::internal
{
/** The pixels that count, in memory order, and what is known of each. */
struct BiasSamples
{
  std::int64_t   count = 0;
  unsigned int * pixels;
  float *        logarithms;
  float *        field;

  BiasSamples(Scratch & scratch, std::int64_t most)
    : pixels(scratch.Take<unsigned int>(most + 1))
    , logarithms(scratch.Take<float>(most))
    , field(scratch.Take<float>(most))
  {}

  __device__ float
  CorrectedAt(std::int64_t sample) const
  {
    return logarithms[sample] - field[sample];
  }
};

/** Where a value lies among a histogram's bins. */
struct BinScale
{
  float        lowest;
  float        width;
  unsigned int bins;

  struct Place
  {
    /** A value below the lowest wraps around, as in ITK. */
    unsigned int bin;
    float        offset;
  };

  __device__ Place
  operator()(float value) const
  {
    const float place = (value - lowest) / width;
    const auto  bin = static_cast<unsigned int>(Truncate<int>(std::rint(2 * place - 0.5F)) >> 1);
    return { bin, place - static_cast<float>(bin) };
  }
};

struct HistogramMemory
{
  struct Range
  {
    /** Keys that rise with the highest value, and as the lowest one falls. */
    unsigned int highest;
    unsigned int lowest;
    unsigned int nonFinite;
  };

  Range * range;

  /** Each sample has two shares, for its own bin and the next. */
  RadixMemory    radix;
  unsigned int * shares;
  unsigned int * spare;
  unsigned int * sharesBefore;
  float *        counts;

  HistogramMemory(Scratch & scratch, std::int64_t most, int bins)
    : range(scratch.Take<Range>(1))
    , radix(scratch, 2 * most)
    , shares(scratch.Take<unsigned int>(2 * most))
    , spare(scratch.Take<unsigned int>(2 * most))
    , sharesBefore(scratch.Take<unsigned int>(bins + 2))
    , counts(scratch.Take<float>(bins))
  {}
};

/** Throws GpuUnavailable for values that are all equal, or not finite. */
BiasHistogram
CountSamples(Stream stream, const BiasSamples & samples, int bins, HistogramMemory memory);
} // namespace cudafilters::internal

#endif
