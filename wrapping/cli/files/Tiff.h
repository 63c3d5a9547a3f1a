#ifndef cudafilters_Tiff_h
#define cudafilters_Tiff_h

#include "itkImageIOBase.h"

/** Where ITK's TIFF reader gives a wrong image without an error. */
namespace cudafilters::cli
{
/** Throws if pages are missing or unlike each other. ITK takes the pages up to the first that it cannot find for all.
 */
void
CheckTiffPages(const char * path);

/** ITK's reader, but for what that would scramble or reduce to 8-bit colour: tiles, separate planes, 64-bit samples,
 * and grey with further samples. */
itk::ImageIOBase::Pointer
MakeTiffReader();
} // namespace cudafilters::cli

#endif
