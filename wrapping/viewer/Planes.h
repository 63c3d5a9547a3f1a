#ifndef cudafilters_Planes_h
#define cudafilters_Planes_h

#include "wrapping/viewer/Canvas.h"

namespace cudafilters::viewer
{
/** An axis of the image as it lies on the screen. */
struct ScreenAxis
{
  int  axis = 0;
  bool isReversed = false;

  /** Where it starts and ends in the patient, such as "RL"; empty if the format does not say. */
  std::string ends;
};

/** The slices across one axis of the image. */
struct Plane
{
  std::string name;
  ScreenAxis  across;
  ScreenAxis  down;
  int         normal = 2;
};

/** One plane, or three, of which the first is the one that was acquired. They are turned as radiologists read them.
 * Oblique images keep their own slices, since resampling would hide what the filter did. */
std::vector<Plane>
PlanesOf(const ImageFile & file);
} // namespace cudafilters::viewer

#endif
