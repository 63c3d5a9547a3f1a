#include "wrapping/files/bytes/InputFile.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Parallel.h"

#include <algorithm>
#include <array>
#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <system_error>
#include <utility>

namespace cudafilters::files
{
namespace
{
constexpr std::size_t BufferBytes = std::size_t{ 1 } << 20;
constexpr std::size_t MostPiecesAhead = 16;
constexpr std::size_t MostAtOnce = std::size_t{ 1 } << 30; // The libraries count in 32 bits.

class Inflater : public Decoder
{
public:
  explicit Inflater(bool isGzip)
  {
    isal_inflate_init(&m_State);
    m_State.crc_flag = isGzip ? ISAL_GZIP : ISAL_ZLIB;
  }

  std::size_t
  Decode(std::string_view & input, char * output, unsigned int room) override
  {
    m_State.next_in = reinterpret_cast<std::uint8_t *>(const_cast<char *>(input.data()));
    m_State.avail_in = input.size();
    m_State.next_out = reinterpret_cast<std::uint8_t *>(output);
    m_State.avail_out = room;
    Require(isal_inflate(&m_State) == ISAL_DECOMP_OK, BadStream);
    hasEnded = m_State.block_state == ISAL_BLOCK_FINISH;
    input.remove_prefix(input.size() - m_State.avail_in);
    return room - m_State.avail_out;
  }

private:
  inflate_state m_State{};
};

class Bunzipper : public Decoder
{
public:
  Bunzipper()
  {
    if (BZ2_bzDecompressInit(&m_Stream, 0, 0) != BZ_OK)
    {
      throw std::bad_alloc();
    }
  }
  ~Bunzipper() override
  {
    BZ2_bzDecompressEnd(&m_Stream);
  }

  std::size_t
  Decode(std::string_view & input, char * output, unsigned int room) override
  {
    m_Stream.next_in = const_cast<char *>(input.data());
    m_Stream.avail_in = input.size();
    m_Stream.next_out = output;
    m_Stream.avail_out = room;
    const int status = BZ2_bzDecompress(&m_Stream);
    Require(status == BZ_OK || status == BZ_STREAM_END, BadStream);
    hasEnded = status == BZ_STREAM_END;
    input.remove_prefix(input.size() - m_Stream.avail_in);
    return room - m_Stream.avail_out;
  }

private:
  bz_stream m_Stream{};
};
} // namespace

std::size_t
Inflate(std::string_view stream, void * target, std::size_t room)
{
  const auto  inflater = std::make_unique<Inflater>(false);
  std::size_t done = 0;
  for (std::array<char, 4096> surplus{}; !inflater->hasEnded;)
  {
    const std::size_t unread = stream.size();
    const std::size_t made =
      done < room ? inflater->Decode(stream, static_cast<char *>(target) + done, std::min(room - done, MostAtOnce))
                  : inflater->Decode(stream, surplus.data(), surplus.size());
    Require(inflater->hasEnded || made > 0 || stream.size() < unread);
    done += made;
  }
  return std::min(done, room);
}

bool
StartsAsGzip(std::string_view bytes)
{
  return bytes.substr(0, 2) == "\x1F\x8B";
}

InputFile::InputFile(const std::filesystem::path & path, Compression compression, std::uint64_t offset)
  : m_Path(path)
  , m_File(path, std::ios::binary)
  , m_Compression(compression)
  , m_Offset(offset)
  , m_Lookahead{ compression == Compression::Deflate ? std::min(ThreadCount(), MostPiecesAhead) : 0 }
  , m_Buffer(compression == Compression::None ? 0 : BufferBytes, '\0')
{
  if (!m_File)
  {
    throw std::runtime_error(std::generic_category().message(errno));
  }
  m_File.seekg(static_cast<std::streamoff>(offset));
}

InputFile::~InputFile() = default;

void
InputFile::Read(void * target, std::size_t bytes)
{
  Require(ReadUpTo(static_cast<char *>(target), bytes) == bytes);
}

std::string
InputFile::ReadUpTo(std::size_t bytes)
{
  std::string content;
  for (std::size_t held = 0; held == content.size() && held < bytes;) // A damaged header may ask for any length.
  {
    held += std::min(bytes - held, BufferBytes);
    const std::size_t before = content.size();
    content.resize(held);
    content.resize(before + ReadUpTo(&content[before], held - before));
  }
  return content;
}

std::uint64_t
InputFile::SkipUpTo(std::uint64_t bytes)
{
  std::uint64_t skipped = 0;
  for (std::size_t count = 1; count > 0; skipped += count)
  {
    count = ReadUpTo(std::min<std::uint64_t>(bytes - skipped, BufferBytes)).size();
  }
  return skipped;
}

void
InputFile::Finish()
{
  for (std::string rest(m_Decoder ? BufferBytes : 0, '\0'); m_Decoder;)
  {
    ReadSome(rest.data(), rest.size());
  }
}

std::size_t
InputFile::ReadUpTo(char * target, std::size_t bytes)
{
  std::size_t done = 0;
  while (done < bytes && (m_Decoder || !m_Unread.empty() || m_File.peek() != EOF))
  {
    done += ReadSome(target + done, bytes - done);
  }
  return done;
}

std::size_t
InputFile::ReadSome(char * target, std::size_t bytes)
{
  if (m_Compression == Compression::None)
  {
    return m_File.read(target, static_cast<std::streamsize>(bytes)).gcount();
  }

  Refill();
  if (!m_Decoder && m_Compression == Compression::Bzip2)
  {
    m_Decoder = std::make_unique<Bunzipper>();
  }
  else if (!m_Decoder)
  {
    // Only the first stream is decoded ahead: a file of several has short ones.
    const bool isGzip = StartsAsGzip(m_Unread);
    auto       parallel = MakeParallelInflater(m_Path, m_Offset, isGzip, std::exchange(m_Lookahead, { 0 }));
    m_Decoder = parallel ? std::move(parallel) : std::make_unique<Inflater>(isGzip);
  }
  const std::size_t unread = m_Unread.size();
  const std::size_t made = m_Decoder->Decode(m_Unread, target, std::min(bytes, MostAtOnce));
  if (m_Decoder->hasEnded)
  {
    m_Decoder = nullptr;
  }
  Require(!m_Decoder || made > 0 || m_Unread.size() < unread);
  return made;
}

/** Early, since ISA-L wants a stream's header in one piece. */
void
InputFile::Refill()
{
  if (m_Unread.size() < BufferBytes / 8 && !m_File.eof())
  {
    const std::size_t kept = m_Unread.size();
    std::copy(m_Unread.begin(), m_Unread.end(), m_Buffer.begin());
    m_File.read(&m_Buffer[kept], static_cast<std::streamsize>(BufferBytes - kept));
    m_Unread = { m_Buffer.data(), kept + m_File.gcount() };
  }
}
} // namespace cudafilters::files
