#ifndef cudafilters_UncompressedCopy_h
#define cudafilters_UncompressedCopy_h

#include "cuda/runtime/System.h"
#include "wrapping/files/Names.h"
#include "wrapping/files/TemporaryFolder.h"

#include <list>
#include <memory>

namespace cudafilters::files
{
/** An uncompressed copy of a NIfTI, NRRD or MetaImage file, which the caller's own ITK reads or writes in the file's
 * place. So that ITK decides everything about the file, and we only compress or decompress it faster. The copy lies in
 * memory and ends with the process; only a link to it has a name. If anything fails here, the caller should let its ITK
 * use the real file. */
class UncompressedCopy
{
public:
  /** The compression that ITK's writer is set to. NIfTI ignores it, and goes by the file's name. */
  struct WriterSettings
  {
    bool        isCompressed = false;
    int         level = -1;
    std::string compressor{};
  };

  /** Null unless the file is compressed in the usual way, and its pixels have at most about so many bytes and fit into
   * memory. */
  static std::unique_ptr<UncompressedCopy>
  ForReading(const Path & file, std::uint64_t pixelBytes);

  /** Null unless ITK would deflate this file, at a level that ours stands for, and so many bytes of pixels fit into
   * memory. */
  static std::unique_ptr<UncompressedCopy>
  ForWriting(const Path & file, const WriterSettings & settings, std::uint64_t pixelBytes);

  UncompressedCopy(Path file, std::uint64_t pixelBytes);

  const Path &
  Name() const
  {
    return m_Copy;
  }

  /** Writes the file from the copy, and returns whether it could. */
  bool
  Deflate() const;

private:
  /** A link to new storage. Links outlast a killed process, so their names say nothing of the image. */
  Path
  AddFile(const Path & extension);

  Path                             m_File;
  std::uint64_t                    m_PixelBytes;
  TemporaryFolder                  m_Folder;
  std::list<internal::UnnamedFile> m_Storage;
  Path                             m_Copy;

  /** For a detached header. */
  Path m_Pixels;
};
} // namespace cudafilters::files

#endif
