// A deflate stream has no index, and each of its blocks may copy from the 32 KiB before it, the *window*. So another
// thread guesses where a block of its piece begins, and decodes from there with a made-up window, twice. Bytes on which
// both runs agree are final. The others tell from which place of the window they came.
//
// The reader's thread decodes in order, as usual. Only where one of its blocks ends exactly at a piece's beginning does
// it take that piece and jump over it. So a wrong guess costs time, and nothing else.
#include "wrapping/files/bytes/ParallelInflater.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Deflate.h"
#include "wrapping/files/bytes/InputFile.h"

#include <algorithm>
#include <array>
#include <future>
#include <list>
#include <numeric>
#include <optional>
#include <utility>
#include <zlib-ng.h>

namespace cudafilters::files
{
namespace
{
using Octet = std::uint8_t;

constexpr std::size_t WindowBytes = std::size_t{ 1 } << MAX_WBITS;

/** zlib-ng's decoder, which stops between blocks. Places are counted in bits. */
class BlockStream
{
public:
  BlockStream()
  {
    constexpr int eitherWrapper = 32;
    if (zng_inflateInit2(&m_Stream, MAX_WBITS + eitherWrapper) != Z_OK)
    {
      throw std::bad_alloc();
    }
  }
  BlockStream(const BlockStream &) = delete;
  BlockStream &
  operator=(const BlockStream &) = delete;
  ~BlockStream()
  {
    zng_inflateEnd(&m_Stream);
  }

  /** Goes on without a wrapper, at a bit of the input's first byte. The window may be null. */
  void
  Restart(std::string_view & input, int bit, const Octet * window)
  {
    zng_inflateReset2(&m_Stream, -MAX_WBITS);
    if (bit > 0)
    {
      zng_inflatePrime(&m_Stream, 8 - bit, static_cast<Octet>(input.front()) >> bit);
      input.remove_prefix(1);
    }
    if (window != nullptr && zng_inflateSetDictionary(&m_Stream, window, WindowBytes) != Z_OK)
    {
      throw std::bad_alloc();
    }
  }

  /** Returns the count of bytes made, or nothing if the input is malformed. */
  std::optional<std::size_t>
  Decode(std::string_view & input, void * output, std::size_t room, int stop = Z_BLOCK)
  {
    m_Stream.next_in = reinterpret_cast<const Octet *>(input.data());
    m_Stream.avail_in = input.size();
    m_Stream.next_out = static_cast<Octet *>(output);
    m_Stream.avail_out = room;
    const int status = zng_inflate(&m_Stream, stop);
    input.remove_prefix(input.size() - m_Stream.avail_in);
    return status == Z_OK || status == Z_BUF_ERROR ? std::optional(room - m_Stream.avail_out) : std::nullopt;
  }

  bool
  IsBetweenBlocks() const
  {
    return (m_Stream.data_type & (128 | 64)) == 128;
  }

  bool
  IsAfterLastBlock() const
  {
    return (m_Stream.data_type & (128 | 64)) == (128 | 64);
  }

  /** Between blocks, given the count of bytes that it has taken. */
  std::uint64_t
  PlaceAfter(std::uint64_t bytes) const
  {
    return 8 * bytes - (m_Stream.data_type & 63);
  }

  /** Returns whether the window is full. */
  bool
  CopyWindow(Octet * window)
  {
    std::uint32_t bytes = 0;
    return zng_inflateGetDictionary(&m_Stream, window, &bytes) == Z_OK && bytes == WindowBytes;
  }

private:
  zng_stream m_Stream{};
};

/** Whether this looks like a block with codes of its own that is not the last (RFC 1951, 3.2.7): its counts are in
 * range, and the code of its code lengths is complete. Reads ten bytes. */
bool
MayBeginBlock(const char * bytes, std::size_t place)
{
  const auto from = [bytes](std::size_t bit) {
    const auto * at = reinterpret_cast<const Octet *>(bytes) + bit / 8;
    return (at[0] | at[1] << 8 | at[2] << 16) >> bit % 8;
  };
  const int head = from(place);
  if ((head & 7) != 4 || (head >> 3 & 31) > 29 || (head >> 8 & 31) > 29)
  {
    return false;
  }
  int shares = 0;
  for (std::size_t code = 0; code < 4U + (head >> 13 & 15); ++code)
  {
    shares += 128 >> (from(place + 17 + 3 * code) & 7) & 127;
  }
  return shares == 128;
}

/** The whole blocks that follow a guessed beginning. */
class Piece
{
public:
  /** Zero if there are none. */
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::size_t   size = 0;

  explicit Piece(std::size_t fileBytes)
    : m_FileBytes(fileBytes)
    , m_Room(WindowBytes + MostRatio * fileBytes)
    , m_First(new Octet[m_Room])
    , m_Second(new Octet[m_Room])
  {
    for (std::size_t place = 0; place < WindowBytes; ++place)
    {
      m_First[place] = static_cast<Octet>(place);
      m_Second[place] = static_cast<Octet>(place ^ (place / 256 + 1));
    }
    std::iota(m_Meanings.begin(), m_Meanings.begin() + 256, 0);
  }

  /** Takes the blocks that begin in its stretch of the file. The last of them reaches beyond that. */
  void
  Decode(const std::filesystem::path & path, std::uint64_t offset)
  {
    constexpr std::size_t longestHeader = 512;
    begin = 0;
    m_Input.resize(m_FileBytes + m_FileBytes / 2);
    m_Input.resize(InputFile(path, Compression::None, offset).ReadUpTo(m_Input.data(), m_Input.size()));
    for (std::size_t place = 0; place / 8 < m_FileBytes / 2 && place / 8 + longestHeader < m_Input.size(); ++place)
    {
      if (MayBeginBlock(m_Input.data(), place) && HasValidCodes(place) && DecodeFirst(place))
      {
        DecodeSecond(place);
        begin = 8 * offset + place;
        end += 8 * offset;
        return;
      }
    }
  }

  /** To be filled with the true window before CopyTo. */
  Octet *
  Window()
  {
    return m_Meanings.data() + 256;
  }

  /** `first` may be negative, within the window. */
  void
  CopyTo(Octet * target, std::ptrdiff_t first, std::size_t count) const
  {
    const std::size_t from = WindowBytes + first;
    const std::size_t open = std::min(count, m_OpenEnd - std::min(m_OpenEnd, from));
    std::transform(&m_First[from], &m_First[from] + open, &m_Second[from], target, [this](Octet a, Octet b) {
      return m_Meanings[a + 256 * (a ^ b)];
    });
    std::copy_n(&m_First[from] + open, count - open, target + open);
  }

private:
  /** A piece ends early rather than expand more. Such data is quick to decode in order. */
  static constexpr std::size_t MostRatio = 12;

  std::string_view
  Restart(std::size_t place, const Octet * window)
  {
    std::string_view input = std::string_view(m_Input).substr(place / 8);
    m_Stream.Restart(input, static_cast<int>(place % 8), window);
    return input;
  }

  bool
  HasValidCodes(std::size_t place)
  {
    std::string_view input = Restart(place, nullptr);
    return m_Stream.Decode(input, m_First.get(), 0, Z_TREES).has_value();
  }

  /** Returns false if not even one block is whole. */
  bool
  DecodeFirst(std::size_t place)
  {
    std::string_view input = Restart(place, m_First.get());
    for (size = end = 0; end < 8 * m_FileBytes;)
    {
      const auto made = m_Stream.Decode(input, m_First.get() + WindowBytes + size, m_Room - WindowBytes - size);
      if (!made || !m_Stream.IsBetweenBlocks())
      {
        break;
      }
      size += *made;
      end = m_Stream.PlaceAfter(m_Input.size() - input.size());
    }
    return end != 0;
  }

  /** Once both runs agree on a whole window, they agree from there on. */
  void
  DecodeSecond(std::size_t place)
  {
    std::string_view input = Restart(place, m_Second.get());
    const auto       agree = [this] {
      return std::equal(
        &m_First[m_OpenEnd - WindowBytes], m_First.get() + m_OpenEnd, &m_Second[m_OpenEnd - WindowBytes]);
    };
    for (m_OpenEnd = WindowBytes; m_OpenEnd < WindowBytes + size && !agree();)
    {
      const auto made = m_Stream.Decode(input, &m_Second[m_OpenEnd], WindowBytes + size - m_OpenEnd);
      Require(made.has_value(), Decoder::BadStream);
      m_OpenEnd += made.value_or(0);
    }
  }

  std::size_t m_FileBytes;
  std::size_t m_Room;
  std::string m_Input;
  BlockStream m_Stream;

  /** Each run's window and then its bytes. Pages that stay unused cost nothing. */
  std::unique_ptr<Octet[]> m_First;
  std::unique_ptr<Octet[]> m_Second;
  std::size_t              m_OpenEnd = 0;

  /** The 256 bytes themselves, and then the true window. */
  std::array<Octet, 256 + WindowBytes> m_Meanings{};
};

class ParallelInflater : public Decoder
{
public:
  ParallelInflater(std::filesystem::path path, std::uint64_t offset, bool isGzip, const Lookahead & lookahead)
    : m_Path(std::move(path))
    , m_FileBytes(file_size(m_Path))
    , m_Wrapper(isGzip ? Wrapper::Gzip : Wrapper::Zlib)
    , m_Lookahead(lookahead)
    , m_Position(offset)
    , m_NextOffset(offset + lookahead.pieceBytes)
    , m_Checksum(ChecksumOf("", m_Wrapper))
  {}

  std::size_t
  Decode(std::string_view & input, char * output, unsigned int room) override
  {
    auto * const      octets = reinterpret_cast<Octet *>(output);
    const std::size_t unread = input.size();
    std::size_t       made = 0;
    while (made == 0 && input.size() == unread && unread > 0)
    {
      switch (m_Phase)
      {
        case Phase::Header:
        case Phase::Blocks:
          made = DecodeBlock(input, octets, room);
          break;
        case Phase::Piece:
          made = CopyFromPiece(octets, room);
          break;
        case Phase::Jump:
          Jump(input);
          break;
        case Phase::Ending:
          CheckEnding(input);
          break;
      }
    }
    m_Position += unread - input.size();
    m_Length += made;
    m_Checksum = ChecksumOf({ output, made }, m_Wrapper, m_Checksum);
    return made;
  }

private:
  enum class Phase : std::uint8_t
  {
    Header,
    Blocks,
    Piece,
    Jump,
    Ending
  };

  struct Task
  {
    std::uint64_t            offset;
    std::unique_ptr<Piece>   piece;
    std::shared_future<void> decoded; // Last, so that it is waited for before the piece goes.
  };

  std::size_t
  DecodeBlock(std::string_view & input, Octet * output, std::size_t room)
  {
    const std::uint64_t              endOfInput = m_Position + input.size();
    const std::optional<std::size_t> made = m_Stream.Decode(input, output, room);
    Require(made.has_value(), BadStream);
    if (m_Stream.IsAfterLastBlock())
    {
      m_Phase = Phase::Ending;
    }
    else if (m_Stream.IsBetweenBlocks() && m_Phase == Phase::Header)
    {
      m_Stream.Restart(input, 0, nullptr);
      m_Phase = Phase::Blocks;
    }
    else if (m_Stream.IsBetweenBlocks() && m_Length >= WindowBytes && // A reader may want only the image's header.
             HasPieceAt(m_Stream.PlaceAfter(endOfInput - input.size())) &&
             m_Stream.CopyWindow(m_Tasks.front().piece->Window()))
    {
      m_Phase = Phase::Piece;
    }
    return made.value_or(0);
  }

  /** Drops the pieces that lie behind, and starts further ones. */
  bool
  HasPieceAt(std::uint64_t place)
  {
    m_NextOffset = std::max(m_NextOffset, place / 8);
    for (std::unique_ptr<Piece> spare;; m_Tasks.pop_front())
    {
      for (; m_Tasks.size() < m_Lookahead.pieces && m_NextOffset < m_FileBytes; m_NextOffset += m_Lookahead.pieceBytes)
      {
        auto piece = spare ? std::exchange(spare, nullptr) : std::make_unique<Piece>(m_Lookahead.pieceBytes);
        auto decoded = std::async(&Piece::Decode, piece.get(), m_Path, m_NextOffset);
        m_Tasks.push_back({ m_NextOffset, std::move(piece), std::move(decoded) });
      }
      if (m_Tasks.empty() || place < 8 * m_Tasks.front().offset)
      {
        return false;
      }
      Task & task = m_Tasks.front();
      task.decoded.get();
      if (task.piece->begin >= place)
      {
        return task.piece->begin == place;
      }
      spare = std::move(task.piece);
    }
  }

  std::size_t
  CopyFromPiece(Octet * output, std::size_t room)
  {
    const Piece &     piece = *m_Tasks.front().piece;
    const std::size_t count = std::min(room, piece.size - m_Copied);
    piece.CopyTo(output, static_cast<std::ptrdiff_t>(m_Copied), count);
    m_Copied += count;
    if (m_Copied == piece.size)
    {
      piece.CopyTo(m_Window.data(), static_cast<std::ptrdiff_t>(piece.size - WindowBytes), WindowBytes);
      m_Copied = 0;
      m_Target = piece.end;
      m_Phase = HasPieceAt(m_Target) ? Phase::Piece : Phase::Jump;
      if (m_Phase == Phase::Piece)
      {
        std::copy(m_Window.begin(), m_Window.end(), m_Tasks.front().piece->Window());
      }
    }
    return count;
  }

  void
  Jump(std::string_view & input)
  {
    input.remove_prefix(std::min<std::uint64_t>(m_Target / 8 - m_Position, input.size()));
    if (!input.empty())
    {
      m_Stream.Restart(input, static_cast<int>(m_Target % 8), m_Window.data());
      m_Phase = Phase::Blocks;
    }
  }

  void
  CheckEnding(std::string_view & input)
  {
    const std::string expected = Trailer(m_Wrapper, m_Checksum, m_Length);
    Require(input.size() >= expected.size());
    Require(input.substr(0, expected.size()) == expected, BadStream);
    input.remove_prefix(expected.size());
    hasEnded = true;
  }

  std::filesystem::path m_Path;
  std::uint64_t         m_FileBytes;
  Wrapper               m_Wrapper;
  Lookahead             m_Lookahead;
  Phase                 m_Phase = Phase::Header;
  BlockStream           m_Stream;

  /** In the file: of the input, and of the next piece to start. */
  std::uint64_t m_Position;
  std::uint64_t m_NextOffset;

  std::list<Task> m_Tasks;
  std::size_t     m_Copied = 0;

  /** Where the last piece ended, and the window there. */
  std::uint64_t                  m_Target = 0;
  std::array<Octet, WindowBytes> m_Window{};

  std::uint32_t m_Checksum;
  std::uint64_t m_Length = 0;
};
} // namespace

std::unique_ptr<Decoder>
MakeParallelInflater(const std::filesystem::path & path, std::uint64_t offset, bool isGzip, const Lookahead & lookahead)
{
  constexpr std::size_t fewestPieces = 6; // Together they do nearly three times the work of ISA-L.
  const bool            pays = lookahead.pieces >= fewestPieces && is_regular_file(path) &&
                               file_size(path) >= offset + fewestPieces * lookahead.pieceBytes;
  return pays ? std::make_unique<ParallelInflater>(path, offset, isGzip, lookahead) : nullptr;
}
} // namespace cudafilters::files
