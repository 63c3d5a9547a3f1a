#ifndef cudafilters_Pictures_h
#define cudafilters_Pictures_h

#include "wrapping/files/FileFormat.h"

/** What the formats for pictures share. An image may lack pixels, and gets new ones if they change. */
namespace cudafilters::files
{
/** Grey, grey with opacity, RGB or RGBA. */
itk::IOPixelEnum
PixelKindOfPicture(int channels);

/** Makes a file of indices give the first `format.channels` components of their colours, in 8 or 16 bits. */
void
ReadAsColors(OpenFile & file, const Format & format);

/** Moves the pixels to where the orientation shows them. */
void
TurnUpright(ImageFile & image);

/** From unsigned CMYK without a profile. Adobe's JPEG files store the absence of each ink. */
void
ConvertInksToRgb(ImageFile & image, bool areInverted);
} // namespace cudafilters::files

#endif
