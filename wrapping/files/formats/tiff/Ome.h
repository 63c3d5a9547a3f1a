#ifndef cudafilters_Ome_h
#define cudafilters_Ome_h

#include "wrapping/files/formats/tiff/TiffStack.h"

/** The XML in the description of an OME-TIFF file. */
namespace cudafilters::files
{
TiffStack
FromOme(const std::string & description, const TiffPage & page, std::size_t pageCount);

bool
OmeHolds(PixelType type);

/** OME's description gets the new type. ImageJ's loses its range to show, and any other stays. */
std::string
DescriptionWithType(const std::string & description, PixelType type);

/** For an image with its pages in ImageJ's order. */
std::string
OmeDescription(const ImageFile & image);
} // namespace cudafilters::files

#endif
