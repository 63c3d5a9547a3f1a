#ifndef cudafilters_ImageWriter_h
#define cudafilters_ImageWriter_h

#include "wrapping/files/FileFormat.h"

namespace cudafilters::files
{
struct WriteOptions
{
  /** For NRRD, MetaImage and TIFF. Unset, only an input of the same format passes its compression on. */
  std::optional<bool> compress{};

  /** Whether the output is a folder, with a DICOM file for each of the input's. */
  bool isDicomSeries = false;
};

/** Writes a draft, which Commit puts in place: a file appears whole or not at all.
 * Throws std::runtime_error with a message that names the file. */
class ImageWriter
{
public:
  /** Fails early on an unknown extension, or a folder that is missing or read-only. */
  explicit ImageWriter(const Path & path, const WriteOptions & options = {});

  /** These are replaced only if the output is one of them. */
  void
  Spare(const std::vector<Path> & inputs);

  /** Fails early on pixels that the format does not hold. */
  void
  CheckHolds(const ImageFile & header) const;

  bool
  Holds(const ImageFile & header) const;

  /** Given the only owner of the pixels, it needs memory for at most one copy. */
  void
  Write(ImageFile image);

  bool
  CanWriteParts() const;

  /** The part's region counts from the file's first pixel. */
  void
  WritePart(const ImageFile & header, std::size_t volume, const AnyImage & part);

  /** Returns a warning if the file lacks some of the image's meaning. */
  std::optional<std::string>
  Commit();

private:
  ImageFile
  Fitted(ImageFile image, Losses & losses) const;

  bool
  MayReplace(const Path & file) const;

  WriteOptions              m_Options;
  const FileFormat &        m_Format;
  Draft                     m_Draft;
  std::vector<Path>         m_Inputs;
  Losses                    m_Losses;
  std::optional<OutputFile> m_Parts;
  std::uint64_t             m_PartsOffset = 0;
};

/** As Commit. */
std::optional<std::string>
WriteImageFile(const ImageFile & image, const Path & path);
} // namespace cudafilters::files

#endif
