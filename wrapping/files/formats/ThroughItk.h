#ifndef cudafilters_ThroughItk_h
#define cudafilters_ThroughItk_h

#include "itkImageIOBase.h"
#include "wrapping/files/FileFormat.h"

/** For the formats whose ImageIO class loses nothing that matters. */
namespace cudafilters::files
{
/** The only owner, as WriteWithItk needs it. */
template <typename TImageIO>
itk::ImageIOBase::Pointer
NewImageIO()
{
  return TImageIO::New().GetPointer();
}

OpenFile
OpenWithItk(const itk::ImageIOBase::Pointer & io, const Path & path);

/** Lets go of `io`, since some close their file only then. Most of ITK's writers do not notice a full disk, so the
 * file is opened again as `format`; that description is returned. */
ImageFile
WriteWithItk(itk::ImageIOBase::Pointer io, const ImageFile & image, const Draft & draft, const FileFormat & format);
} // namespace cudafilters::files

#endif
