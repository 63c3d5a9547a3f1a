#ifndef cudafilters_InputFile_h
#define cudafilters_InputFile_h

#include "wrapping/files/bytes/ParallelInflater.h"

#include <filesystem>
#include <fstream>
#include <memory>

namespace cudafilters::files
{
enum class Compression : std::uint8_t
{
  None,
  Deflate, ///< In gzip's or zlib's wrapper.
  Bzip2
};

/** The content of a file, from start to end. Parallel compressors write one stream after another; those count as one.
 */
class InputFile
{
public:
  /** `offset` counts the file's own bytes. */
  explicit InputFile(const std::filesystem::path & path,
                     Compression                   compression = Compression::None,
                     std::uint64_t                 offset = 0);
  InputFile(const InputFile &) = delete;
  InputFile &
  operator=(const InputFile &) = delete;
  ~InputFile();

  /** Throws if the content ends first. */
  void
  Read(void * target, std::size_t bytes);

  /** Shorter only if the content ends first. */
  std::string
  ReadUpTo(std::size_t bytes);

  /** These return how many there were. */
  std::size_t
  ReadUpTo(char * target, std::size_t bytes);

  std::uint64_t
  SkipUpTo(std::uint64_t bytes);

  /** Reads on to the checksum of what was read, and throws if that is missing or wrong. */
  void
  Finish();

  /** Before the first read. By default there is a piece for each core. */
  void
  SetLookahead(const Lookahead & lookahead)
  {
    m_Lookahead = lookahead;
  }

private:
  /** Stops at the end of a compressed stream; the next call begins another. */
  std::size_t
  ReadSome(char * target, std::size_t bytes);

  void
  Refill();

  std::filesystem::path    m_Path;
  std::ifstream            m_File;
  Compression              m_Compression;
  std::uint64_t            m_Offset;
  Lookahead                m_Lookahead;
  std::unique_ptr<Decoder> m_Decoder; ///< Null between streams.
  std::string              m_Buffer;
  std::string_view         m_Unread;
};

/** Fills `target` from a zlib stream, and returns the count of bytes. Throws if the stream is cut short or damaged. */
std::size_t
Inflate(std::string_view stream, void * target, std::size_t room);

bool
StartsAsGzip(std::string_view bytes);
} // namespace cudafilters::files

#endif
