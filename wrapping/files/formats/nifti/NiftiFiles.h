#ifndef cudafilters_NiftiFiles_h
#define cudafilters_NiftiFiles_h

#include "wrapping/files/Names.h"
#include "wrapping/files/bytes/InputFile.h"

/** The one or two files of a NIfTI image, each of which may be compressed. */
namespace cudafilters::files
{
/** The names of a header and of its pixels; the same twice for a .nii file. */
std::pair<Path, Path>
PairOf(const Path & path);

/** One half of a pair may be compressed and the other not. */
Path
FindHalf(const Path & path);

/** A header is known by its first bytes. Pixels may start with any. */
Compression
CompressionOf(const Path & path, bool hasHeader);

/** Compressed if the name says so. */
void
WriteParts(const Path & path, const std::vector<std::string_view> & parts);
} // namespace cudafilters::files

#endif
