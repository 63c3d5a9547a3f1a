#ifndef cudafilters_DicomMosaic_h
#define cudafilters_DicomMosaic_h

#include "wrapping/files/formats/dicom/DicomInstance.h"

/** Siemens' mosaics, and United Imaging's grids. */
namespace cudafilters::files::dicom
{
bool
IsMosaic(const Instance & instance);

/** `whole` is the picture as one frame. Throws if the maker's tags are gone. */
Mosaic
FindMosaic(const Instance & instance, const Frame & whole);

std::vector<Frame>
TilesOf(const Mosaic & mosaic, Frame whole);

/** From a mosaic's picture to all its tiles, one after another. */
Block
Untiled(const Block & picture, const Instance & instance);

/** The other way, with zeros in the tiles that are left. */
AnyImage
Tiled(const std::vector<AnyImage> & tiles, const Mosaic & mosaic);
} // namespace cudafilters::files::dicom

#endif
