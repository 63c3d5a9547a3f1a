#ifndef cudafilters_Formats_h
#define cudafilters_Formats_h

#include "itkImageIOBase.h"
#include "wrapping/catalog/Options.h"
#include "wrapping/cli/Messages.h"
#include "wrapping/cli/files/ImageFile.h"

#include <filesystem>

/** What reading and writing share: ITK's ImageIO classes, in the terms of ImageFile. */
namespace cudafilters::cli
{
/** In lower case, and with both parts of ".nii.gz". */
std::string
ExtensionOf(const std::filesystem::path & path);

/** The file's name with ExtensionOf; several of ITK's classes know no other spelling. */
std::filesystem::path
PlainNameOf(const std::filesystem::path & path);

itk::ImageIOBase::Pointer
OpenImageIO(const std::filesystem::path & path, itk::IOFileModeEnum mode);

bool
IsMetaImage(const itk::ImageIOBase & io);

/** Without pixels. */
ImageFile
ReadHeader(itk::ImageIOBase & io);

void
SetHeader(itk::ImageIOBase & io, const ImageFile & header);

void
SelectAllPixels(itk::ImageIOBase & io);

void
SelectPart(itk::ImageIOBase & io, std::size_t volume, const Region & region);

std::string
CauseOf(const std::exception & error);

/** Runs `work` with the libraries' chatter held back, and names the file in any error. */
template <typename TWork>
auto
AboutFile(const char * verb, const std::filesystem::path & path, TWork work)
{
  try
  {
    const QuietLibraries quiet;
    return work();
  }
  catch (const std::exception & error)
  {
    throw std::runtime_error(std::string("cannot ") + verb + " '" + path.string() + "': " + CauseOf(error));
  }
}
} // namespace cudafilters::cli

#endif
