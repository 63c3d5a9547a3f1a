#ifndef cudafilters_LongWindow_h
#define cudafilters_LongWindow_h

#include "cuda/plan/Plan.h"

/** Ordered sums over windows so large that one block of the tiled kernels would hold the card for too long. */
namespace cudafilters::internal
{
struct LongWindow
{
  enum class Result : std::uint8_t
  {
    WeightedSum,
    Mean,
    Deviation
  };

  Result result;
  Extent radius;

  /** A mean counts only the pixels within these bounds, if there are any. */
  Region counted{};
};

bool
IsLongWindow(const Extent & radius, const DeviceLimits & limits);

/** Each phase adds some more taps to sums in the scratch. A weighted sum takes the launcher's table for its weights. */
Launcher
PrepareLongWindow(const LongWindow & window);
} // namespace cudafilters::internal

#endif
