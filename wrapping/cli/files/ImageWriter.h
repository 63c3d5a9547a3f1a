#ifndef cudafilters_ImageWriter_h
#define cudafilters_ImageWriter_h

#include "wrapping/cli/files/ImageFile.h"
#include "wrapping/cli/files/TemporaryFolder.h"

namespace cudafilters::cli
{
/** Writes a draft, which Commit puts in place: a file appears whole or not at all.
 * Throws std::runtime_error with a message that names the file. */
class ImageWriter
{
public:
  /** Fails early on an unknown extension, or a folder that is missing or read-only. */
  explicit ImageWriter(const std::filesystem::path & path);

  /** Fails early on pixels that the format is known not to hold. */
  void
  CheckHolds(const ImageFile & header) const;

  void
  Write(const ImageFile & file) const;

  bool
  CanWriteParts() const;

  /** The part's region counts from the file's first pixel. */
  void
  WritePart(const ImageFile & header, std::size_t volume, const AnyImage & part) const;

  void
  Commit() const;

private:
  std::filesystem::path
  DraftPath() const;

  std::filesystem::path m_Path;

  /** A folder rather than another name: a header such as .mhd names its data file. */
  TemporaryFolder m_Draft;
};

void
WriteImageFile(const ImageFile & file, const std::filesystem::path & path);
} // namespace cudafilters::cli

#endif
