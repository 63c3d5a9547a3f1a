#ifndef cudafilters_Formats_h
#define cudafilters_Formats_h

#include "wrapping/files/FileFormat.h"

/** Each has a source file of its own, and a row in the table of FileFormat.cxx. */
namespace cudafilters::files
{
const FileFormat &
BmpFormat();
const FileFormat &
DicomFormat();
const FileFormat &
JpegFormat();
const FileFormat &
MetaImageFormat();
const FileFormat &
NiftiFormat();
const FileFormat &
NiftiTextFormat();
const FileFormat &
NrrdFormat();
const FileFormat &
PngFormat();
const FileFormat &
TiffFormat();
const FileFormat &
VtkFormat();

/** Writes the header of an uncompressed MetaImage, and returns the file that the pixels go to, at their start. */
OutputFile
BeginMetaImage(const ImageFile & image, Draft & draft);
} // namespace cudafilters::files

#endif
