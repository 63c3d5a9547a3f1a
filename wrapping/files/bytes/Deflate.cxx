// Pieces are compressed apart, each into blocks that end on a byte and are not marked as the last. So they can be
// joined.
#include "wrapping/files/bytes/Deflate.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/InputFile.h"
#include "wrapping/files/bytes/Parallel.h"
#include "wrapping/files/bytes/Samples.h"

#include <isa-l/igzip_lib.h>
#include <zlib-ng.h>

namespace cudafilters::files
{
namespace
{
using namespace std::string_view_literals;

constexpr std::size_t PieceBytes = std::size_t{ 2 } << 20;

constexpr std::string_view GzipHeader = "\x1F\x8B\x08\0\0\0\0\0\0\xFF"sv; // RFC 1952: no name, time or system.
constexpr std::string_view ZlibHeader = "\x78\x9C"sv;
constexpr std::string_view EmptyLastBlock = "\x03\0"sv;

std::uint8_t *
AsOctets(std::string_view bytes)
{
  return reinterpret_cast<std::uint8_t *>(const_cast<char *>(bytes.data()));
}

std::string
RoomFor(std::string_view piece)
{
  return std::string(zng_compressBound(piece.size()) + ISAL_DEF_MAX_HDR_SIZE, '\0');
}

std::string
WithIsal(std::string_view piece)
{
  std::string output = RoomFor(piece);
  std::string tables(ISAL_DEF_LVL2_SMALL, '\0'); // Short blocks follow an image's changing statistics best.
  const auto  stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 2;
  stream->level_buf = AsOctets(tables);
  stream->level_buf_size = tables.size();
  stream->flush = FULL_FLUSH;
  stream->next_in = AsOctets(piece);
  stream->avail_in = piece.size();
  stream->next_out = AsOctets(output);
  stream->avail_out = output.size();
  Require(isal_deflate_stateless(stream.get()) == COMP_OK, "ISA-L failed to compress");
  output.resize(stream->total_out);
  return output;
}

std::string
WithZlib(std::string_view piece, int level)
{
  constexpr int defaultMemoryLevel = 8;
  std::string   output = RoomFor(piece);
  zng_stream    stream{};
  if (zng_deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, defaultMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
  {
    throw std::bad_alloc();
  }
  stream.next_in = AsOctets(piece);
  stream.avail_in = piece.size();
  stream.next_out = AsOctets(output);
  stream.avail_out = output.size();
  const bool isDone = zng_deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
  output.resize(stream.total_out);
  zng_deflateEnd(&stream);
  Require(isDone, "zlib-ng failed to compress");
  return output;
}

/** A thirty-second of a piece, from five places: an odd number keeps them off the same rows of successive slices. */
std::string
SampleOf(std::string_view piece)
{
  constexpr std::size_t places = 5;
  const std::size_t     length = std::max<std::size_t>(piece.size() / 32 / places, 4096) / 8 * 8;
  std::string           sample;
  for (std::size_t place = 0; place < places; ++place)
  {
    sample += piece.substr(piece.size() * place / places / 8 * 8, length);
  }
  return sample;
}

/** With the fastest method that keeps close to zlib's usual size on a sample. On noisy pixels that is ISA-L, at five
 * times the speed. Smooth ones need zlib's search, and masks its long one, which they make quick. */
std::string
Compress(std::string_view piece)
{
  constexpr int    shortSearch = 3;
  constexpr int    usualSearch = 6;
  constexpr int    longSearch = 7;
  constexpr double tolerance = 1.075;
  constexpr double ratioOfMasks = 16;

  const std::string sample = SampleOf(piece);
  const auto        usual = static_cast<double>(WithZlib(sample, usualSearch).size());
  const auto        isClose = [&](const std::string & result) {
    return static_cast<double>(result.size()) <= tolerance * usual;
  };
  if (usual * ratioOfMasks < static_cast<double>(sample.size()))
  {
    return WithZlib(piece, longSearch);
  }
  if (isClose(WithIsal(sample)))
  {
    return WithIsal(piece);
  }
  return WithZlib(piece, isClose(WithZlib(sample, shortSearch)) ? shortSearch : usualSearch);
}

template <typename TPieceAt>
void
WritePieces(OutputFile & file, Wrapper wrapper, std::size_t count, TPieceAt pieceAt)
{
  const auto    combine = wrapper == Wrapper::Gzip ? zng_crc32_combine : zng_adler32_combine;
  std::uint32_t checksum = ChecksumOf("", wrapper);
  std::uint64_t length = 0;
  file.Write(wrapper == Wrapper::Gzip ? GzipHeader : ZlibHeader);
  ForEachInOrder(count, [&](std::size_t index) {
    const auto piece = pieceAt(index);
    return [&, size = piece.size(), blocks = Compress(piece), own = ChecksumOf(piece, wrapper)] {
      file.Write(blocks);
      checksum = combine(checksum, own, static_cast<z_off64_t>(size));
      length += size;
    };
  });
  file.Write(std::string(EmptyLastBlock) + Trailer(wrapper, checksum, length));
}
} // namespace

std::uint32_t
ChecksumOf(std::string_view bytes, Wrapper wrapper, std::optional<std::uint32_t> before)
{
  return wrapper == Wrapper::Gzip ? zng_crc32_z(before.value_or(0), AsOctets(bytes), bytes.size())
                                  : zng_adler32_z(before.value_or(1), AsOctets(bytes), bytes.size());
}

std::string
Trailer(Wrapper wrapper, std::uint32_t checksum, std::uint64_t length)
{
  return wrapper == Wrapper::Gzip ? ToBytes(checksum, 4, Endian::Little) + ToBytes(length, 4, Endian::Little)
                                  : ToBytes(checksum, 4, Endian::Big);
}

void
WriteDeflated(OutputFile & file, Wrapper wrapper, const std::vector<std::string_view> & parts)
{
  std::vector<std::string_view> pieces;
  for (const std::string_view part : parts)
  {
    for (std::size_t begin = 0; begin < part.size(); begin += PieceBytes)
    {
      pieces.push_back(part.substr(begin, PieceBytes));
    }
  }

  WritePieces(file, wrapper, pieces.size(), [&](std::size_t index) { return pieces[index]; });
}

void
WriteDeflated(OutputFile & file, Wrapper wrapper, const std::filesystem::path & source, std::uint64_t offset)
{
  const std::uint64_t end = file_size(source);
  Require(offset <= end);
  WritePieces(file, wrapper, (end - offset + PieceBytes - 1) / PieceBytes, [&](std::size_t index) {
    const std::uint64_t begin = offset + index * PieceBytes;
    std::string         piece(std::min<std::uint64_t>(end - begin, PieceBytes), '\0');
    InputFile(source, Compression::None, begin).Read(piece.data(), piece.size());
    return piece;
  });
}

std::string
DeflatedBlocks(std::string_view bytes)
{
  std::string stream;
  ForEachInOrder((bytes.size() + PieceBytes - 1) / PieceBytes, [&](std::size_t index) {
    return [&, blocks = Compress(bytes.substr(index * PieceBytes, PieceBytes))] { stream += blocks; };
  });
  return stream;
}

std::string
Deflated(std::string_view bytes)
{
  std::string stream(ZlibHeader);
  for (std::size_t begin = 0; begin < bytes.size(); begin += PieceBytes)
  {
    stream += Compress(bytes.substr(begin, PieceBytes));
  }
  return stream.append(EmptyLastBlock) + Trailer(Wrapper::Zlib, ChecksumOf(bytes, Wrapper::Zlib), bytes.size());
}
} // namespace cudafilters::files
