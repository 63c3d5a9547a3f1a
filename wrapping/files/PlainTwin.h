#ifndef cudafilters_PlainTwin_h
#define cudafilters_PlainTwin_h

#include "cuda/runtime/System.h"
#include "wrapping/files/Names.h"
#include "wrapping/files/TemporaryFolder.h"

#include <list>
#include <memory>

namespace cudafilters::files
{
/** A copy of a NIfTI, NRRD or MetaImage file that is not compressed. It lies in memory, and goes with the process; only
 * a link to it has a name. Any ITK reads or writes it in the file's place, and so decides all but the compression.
 * Whatever fails here, the caller should leave to that ITK. */
class PlainTwin
{
public:
  /** As ITK's writer has it. NIfTI ignores it, and goes by the name. */
  struct Wish
  {
    bool        isCompressed = false;
    int         level = -1;
    std::string compressor{};
  };

  /** Null unless the file is compressed in the usual way, and its pixels have at most about so many bytes and fit into
   * memory. */
  static std::unique_ptr<PlainTwin>
  ForReading(const Path & file, std::uint64_t pixelBytes);

  /** Null unless ITK would deflate this file, at a level that ours stands for, and so many bytes of pixels fit into
   * memory. */
  static std::unique_ptr<PlainTwin>
  ForWriting(const Path & file, const Wish & wish, std::uint64_t pixelBytes);

  PlainTwin(Path file, std::uint64_t pixelBytes);

  const Path &
  Name() const
  {
    return m_Twin;
  }

  /** Writes the file from the twin, and returns whether it could. */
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
  Path                             m_Twin;

  /** For a detached header. */
  Path m_Pixels;
};
} // namespace cudafilters::files

#endif
