#ifndef cudafilters_Rescale_h
#define cudafilters_Rescale_h

#include "cuda/pixel/Pointwise.h"

namespace cudafilters::internal
{
/** The linear map `pixel * scale + shift`, and the lowest and the highest pixel that it was made for. */
struct Rescaling
{
  PixelValue lowest;
  PixelValue highest;
  double     scale;
  double     shift;
};

/** Maps the range of the input's pixels onto an interval of `type`, with ITK's rounding. NaNs do not count for the
 * range. `onRescaling` gets the map once the step has run. */
Plan
Rescale(const Plan &                           input,
        const Interval &                       interval,
        PixelType                              type,
        std::function<void(const Rescaling &)> onRescaling);
} // namespace cudafilters::internal

#endif
