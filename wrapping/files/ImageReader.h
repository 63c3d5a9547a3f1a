#ifndef cudafilters_ImageReader_h
#define cudafilters_ImageReader_h

#include "wrapping/files/FileFormat.h"

namespace cudafilters::files
{
/** Reads an image file, or a folder of DICOM files. Throws std::runtime_error with a message that names it. */
class ImageReader
{
public:
  /** Reads the header alone. */
  explicit ImageReader(Path path, const ReadOptions & options = {});

  /** Without pixels. */
  const ImageFile &
  Header() const
  {
    return m_Header;
  }

  const std::vector<std::string> &
  Warnings() const
  {
    return m_File.warnings;
  }

  /** All that the image lies in. */
  std::vector<Path>
  Files() const;

  ImageFile
  Read() const;

  bool
  CanReadParts() const;

  AnyImage
  ReadPart(std::size_t volume, const Region & region) const;

private:
  Path      m_Path;
  OpenFile  m_File;
  Picks     m_Picks;
  ImageFile m_Header;
};

inline ImageFile
ReadImageFile(const Path & path)
{
  return ImageReader(path).Read();
}
} // namespace cudafilters::files

#endif
