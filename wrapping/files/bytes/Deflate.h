#ifndef cudafilters_Deflate_h
#define cudafilters_Deflate_h

#include "wrapping/files/bytes/OutputFile.h"

#include <optional>
#include <vector>

namespace cudafilters::files
{
enum class Wrapper : std::uint8_t
{
  Gzip,
  Zlib
};

/** `before` is that of the bytes that precede these. */
std::uint32_t
ChecksumOf(std::string_view bytes, Wrapper wrapper, std::optional<std::uint32_t> before = {});

/** What follows a stream's last block. */
std::string
Trailer(Wrapper wrapper, std::uint32_t checksum, std::uint64_t length);

/** Compresses the parts on all cores into a single stream, since some readers stop after the first. The bytes do not
 * depend on the number of cores. */
void
WriteDeflated(OutputFile & file, Wrapper wrapper, const std::vector<std::string_view> & parts);

/** The same for another file's bytes from `offset` on, of which it holds only a few pieces at a time. */
void
WriteDeflated(OutputFile & file, Wrapper wrapper, const std::filesystem::path & source, std::uint64_t offset);

/** Blocks without a wrapper, made on all cores. Another compressor's blocks may follow them, and must end the stream.
 */
std::string
DeflatedBlocks(std::string_view bytes);

/** A zlib stream, made on this thread. */
std::string
Deflated(std::string_view bytes);
} // namespace cudafilters::files

#endif
