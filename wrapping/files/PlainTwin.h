#ifndef cudafilters_PlainTwin_h
#define cudafilters_PlainTwin_h

#include "wrapping/files/Names.h"
#include "wrapping/files/TemporaryFolder.h"

#include <memory>

namespace cudafilters::files
{
/** A temporary copy of a NIfTI, NRRD or MetaImage file that is not compressed. Any ITK reads or writes it in the file's
 * place, and so decides all but the compression. Whatever fails here, the caller should leave to that ITK. */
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

  /** Null unless the file is compressed in the usual way, and its pixels have at most about so many bytes. */
  static std::unique_ptr<PlainTwin>
  ForReading(const Path & file, std::uint64_t pixelBytes);

  /** Null unless ITK would deflate this file, at a level that ours stands for. */
  static std::unique_ptr<PlainTwin>
  ForWriting(const Path & file, const Wish & wish);

  explicit PlainTwin(Path file);

  const Path &
  Name() const
  {
    return m_Twin;
  }

  /** Writes the file from the twin, and returns whether it could. The twin must hold so many bytes of pixels, since ITK
   * may not notice a full disk. */
  bool
  Deflate(std::uint64_t pixelBytes) const;

private:
  Path            m_File;
  TemporaryFolder m_Folder;
  Path            m_Twin;
};
} // namespace cudafilters::files

#endif
