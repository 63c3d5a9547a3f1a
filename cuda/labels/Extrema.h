#ifndef cudafilters_Extrema_h
#define cudafilters_Extrema_h

#include "cuda/core/Connectivity.h"
#include "cuda/plan/Plan.h"

/** A regional maximum is a plateau without a higher neighbour. Minima are the dual. */
namespace cudafilters::internal
{
enum class Extremum : std::uint8_t
{
  Maximum,
  Minimum
};

/** Keeps the regional extrema, and sets to `elsewhere` all other plateaus that are higher than that value. `onFlat` is
 * told whether all pixels are equal. */
Plan
KeepExtrema(const Plan &              input,
            Extremum                  extremum,
            Connectivity              connectivity,
            PixelValue                elsewhere,
            std::function<void(bool)> onFlat);

struct ExtremaMarks
{
  PixelType  type;
  PixelValue foreground;
  PixelValue background;
  bool       isFlatAnExtremum;
};

/** As in ITK, a NaN or an infinity below the type's lowest number counts as a maximum, and that number does not. */
Plan
MarkExtrema(const Plan & input, Extremum extremum, Connectivity connectivity, const ExtremaMarks & marks);
} // namespace cudafilters::internal

#endif
