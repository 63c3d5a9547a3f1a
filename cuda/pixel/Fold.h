#ifndef cudafilters_Fold_h
#define cudafilters_Fold_h

#include "cuda/pixel/Copy.h"

/** Kernels work on wide tiles, most of which a long, narrow image would leave empty. */
namespace cudafilters::internal
{
/** The share of its tiles that an image fills, if it is long enough for that to matter; otherwise one. */
double
TileFill(const Extent & imageSize);

/** Where it pays, cuts each launch along the image's length and lays the pieces side by side, each within its own
 * border. `launcher` reads one input within `radius`, and needs no scratch memory. The border is not periodic. */
Launcher
Folded(Launcher       launcher,
       const Extent & imageSize,
       const Extent & radius,
       const Border & border,
       PixelType      input,
       PixelType      output);
} // namespace cudafilters::internal

#endif
