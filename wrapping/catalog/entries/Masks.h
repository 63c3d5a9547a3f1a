#ifndef cudafilters_entries_Masks_h
#define cudafilters_entries_Masks_h

#include "wrapping/catalog/entries/Objects.h"
#include "wrapping/catalog/entries/Reconstruction.h"

namespace cudafilters::catalog::entry
{
using Masks = std::tuple<OtsuThreshold,
                         ConnectedThreshold,
                         SignedMaurerDistanceMap,
                         ConnectedComponent,
                         RelabelComponent,
                         LabelContour,
                         BinaryContour,
                         GrayscaleFillhole,
                         BinaryFillhole,
                         ReconstructionByDilation,
                         ReconstructionByErosion,
                         BinaryReconstruction,
                         HMaxima,
                         HMinima>;
} // namespace cudafilters::catalog::entry

#endif
