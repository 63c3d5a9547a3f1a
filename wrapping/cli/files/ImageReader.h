#ifndef cudafilters_ImageReader_h
#define cudafilters_ImageReader_h

#include "wrapping/cli/files/ImageFile.h"

#include <filesystem>

namespace cudafilters::cli
{
/** Reads an image file, or a folder of DICOM files. Throws std::runtime_error with a message that names it. */
class ImageReader
{
public:
  /** `series` chooses among several in a folder, by position or UID. */
  explicit ImageReader(const std::filesystem::path & path, const std::string & series = "");
  ImageReader(const ImageReader &) = delete;
  ImageReader &
  operator=(const ImageReader &) = delete;
  ~ImageReader();

  /** May lack the pixels. */
  const ImageFile &
  Header() const
  {
    return m_Header;
  }

  ImageFile
  Read() const;

  bool
  CanReadParts() const;

  AnyImage
  ReadPart(std::size_t volume, const Region & region) const;

private:
  struct Source;

  std::filesystem::path   m_Path;
  std::unique_ptr<Source> m_Source;
  ImageFile               m_Header;
};

inline ImageFile
ReadImageFile(const std::filesystem::path & path)
{
  return ImageReader(path).Read();
}
} // namespace cudafilters::cli

#endif
