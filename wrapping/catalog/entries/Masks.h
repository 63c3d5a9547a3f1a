#ifndef cudafilters_entries_Masks_h
#define cudafilters_entries_Masks_h

#include "wrapping/catalog/entries/Objects.h"
#include "wrapping/catalog/entries/Reconstruction.h"
#include "wrapping/catalog/entries/Watershed.h"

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
                         HMinima,
                         RegionalMaxima,
                         ValuedRegionalMaxima,
                         RegionalMinima,
                         ValuedRegionalMinima,
                         MorphologicalWatershed,
                         WatershedFromMarkers,
                         WatershedFromWideMarkers>;
} // namespace cudafilters::catalog::entry

#endif
