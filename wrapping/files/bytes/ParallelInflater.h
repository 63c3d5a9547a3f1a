#ifndef cudafilters_ParallelInflater_h
#define cudafilters_ParallelInflater_h

#include "wrapping/files/bytes/Decoder.h"

#include <filesystem>
#include <memory>

namespace cudafilters::files
{
/** How many pieces of a compressed file other threads decode ahead of the reader, and how long they are in the file. */
struct Lookahead
{
  std::size_t pieces;
  std::size_t pieceBytes = std::size_t{ 512 } << 10;
};

/** For the gzip or zlib stream that begins at `offset` of this file. Its input must be the file from there on.
 * Null if the file is too short, or the pieces too few, for that to pay. */
std::unique_ptr<Decoder>
MakeParallelInflater(const std::filesystem::path & path,
                     std::uint64_t                 offset,
                     bool                          isGzip,
                     const Lookahead &             lookahead);
} // namespace cudafilters::files

#endif
