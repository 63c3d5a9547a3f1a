#ifndef cudafilters_Selection_h
#define cudafilters_Selection_h

#include "cuda/core/Element.h"
#include "cuda/plan/Plan.h"

#include <optional>

/** The algorithms that select one sample of a window. Each declines the cases that it cannot do. */
namespace cudafilters::internal
{
/** Which sample of a window to take. */
struct Choice
{
  /** Whether the window drops pixels beyond the border. Otherwise it repeats the edge and takes the median. */
  bool  cropped = false;
  float rank = 0.5F;

  /** ITK multiplies in float. Rounding could push the product past the end of a huge window. */
  constexpr std::int64_t
  PositionAmong(std::int64_t samples) const
  {
    return cropped ? std::min(static_cast<std::int64_t>(rank * static_cast<float>(samples - 1)), samples - 1)
                   : samples / 2;
  }
};

struct Selection
{
  Element   element;
  Choice    choice;
  PixelType type;
  Extent    imageSize;
};

/** For medians of small boxes: generated networks of minima and maxima. */
std::optional<Launcher>
PrepareNetwork(const Selection & selection);

/** For any rank of a few samples. */
std::optional<Launcher>
PrepareSortedWindow(const Selection & selection);

/** For windows that fit shared memory: sorts a tile once for all its windows. */
std::optional<Launcher>
PrepareSortedTile(const Selection & selection, const DeviceLimits & limits);

/** For larger boxes: counts a tile's samples below a band of values, and sorts only those within. */
std::optional<Launcher>
PrepareSortedBands(const Selection & selection, const DeviceLimits & limits);

/** For any window: narrows the range of values by counting. */
Launcher
PrepareBisection(const Selection & selection);
} // namespace cudafilters::internal

#endif
