// Whatever its compressor did, a stream that is decoded ahead gives the bytes that went in.
#include "wrapping/files/TemporaryFolder.h"
#include "wrapping/files/bytes/Deflate.h"
#include "wrapping/files/bytes/InputFile.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <random>
#include <zlib-ng.h>

namespace cudafilters::files
{
namespace
{
constexpr Lookahead SmallPieces{ 6, 8 << 10 };
constexpr int       GzipBits = MAX_WBITS + 16;

struct Compressor
{
  int         level = 6;
  int         memoryLevel = 3; // Short blocks, of which a small piece holds several.
  int         strategy = Z_DEFAULT_STRATEGY;
  int         windowBits = GzipBits;
  int         flush = Z_NO_FLUSH;
  std::size_t step = 50'000;

  std::string
  operator()(std::string_view content) const
  {
    std::string stream(2 * content.size() + 1000, '\0');
    zng_stream  state{};
    EXPECT_EQ(zng_deflateInit2(&state, level, Z_DEFLATED, windowBits, memoryLevel, strategy), Z_OK);
    state.next_out = reinterpret_cast<std::uint8_t *>(stream.data());
    state.avail_out = stream.size();
    for (; !content.empty(); content.remove_prefix(std::min(step, content.size())))
    {
      state.next_in = reinterpret_cast<const std::uint8_t *>(content.data());
      state.avail_in = std::min(step, content.size());
      EXPECT_EQ(zng_deflate(&state, flush), Z_OK);
    }
    EXPECT_EQ(zng_deflate(&state, Z_FINISH), Z_STREAM_END);
    stream.resize(state.total_out);
    zng_deflateEnd(&state);
    return stream;
  }
};

std::string
Noise(std::mt19937 & random, std::size_t bytes, unsigned int values)
{
  std::string noise(bytes, '\0');
  std::generate(noise.begin(), noise.end(), [&] { return static_cast<char>(random() % values); });
  return noise;
}

/** Stretches of noise, of a constant, of earlier bytes, and of another stream, whose blocks mislead the guesses. */
std::string
MixedContent(std::mt19937 & random)
{
  std::string content = Noise(random, 40'000, 20);
  while (content.size() < 900'000)
  {
    const std::size_t length = random() % 3 == 0 ? random() % 150'000 : random() % 3000;
    const std::size_t distance = 1 + random() % 32'768;
    switch (random() % 6)
    {
      case 0:
        content.append(length, static_cast<char>(random()));
        break;
      case 1:
        for (std::size_t i = 0; i < length; ++i)
        {
          content += random() % 9 == 0 ? static_cast<char>(random()) : content[content.size() - distance];
        }
        break;
      case 2:
        content += Compressor()(Noise(random, length / 2, 9));
        break;
      default:
        content += Noise(random, length, 2 + random() % 255);
    }
  }
  return content;
}

class DecodingAhead : public testing::Test
{
protected:
  std::string
  Read(const std::string & file, std::size_t offset = 0, std::size_t step = 1 << 20) const
  {
    std::ofstream(m_Path, std::ios::binary) << file;
    InputFile input(m_Path, Compression::Deflate, offset);
    input.SetLookahead(SmallPieces);
    std::string content;
    for (std::string part; !(part = input.ReadUpTo(step)).empty();)
    {
      content += part;
    }
    return content;
  }

  TemporaryFolder       m_Folder;
  std::filesystem::path m_Path = m_Folder.Path() / "stream";
  std::mt19937          m_Random{ 1 }; // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

TEST_F(DecodingAhead, GivesTheContentOfAnyStream)
{
  const auto anyOf = [&](std::initializer_list<int> values) { return values.begin()[m_Random() % values.size()]; };
  for (int number = 0; number < 100; ++number)
  {
    const std::string content = MixedContent(m_Random);
    const Compressor  compress{ anyOf({ 0, 1, 2, 4, 6, 6, 7 }),
                                anyOf({ 1, 2, 3, 4, 5, 9 }),
                                anyOf({ 0, 0, 0, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED }),
                                anyOf({ GzipBits, GzipBits, MAX_WBITS, 10 }),
                                anyOf({ Z_NO_FLUSH, Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH }),
                                100 + m_Random() % 60'000 };
    const std::string header(m_Random() % 1000, '#');
    ASSERT_TRUE(Read(header + compress(content), header.size(), anyOf({ 333, 40'000, 1 << 20 })) == content) << number;
  }
}

TEST_F(DecodingAhead, TakesOurOwnStreamsAndSeveralInARow)
{
  const std::string content = MixedContent(m_Random);
  EXPECT_TRUE(Read(Deflated(content)) == content);
  EXPECT_TRUE(Read(Compressor()(content) + Compressor()(content)) == content + content);
}

TEST_F(DecodingAhead, TakesTheMiddleFromOtherThreads)
{
  // Each byte repeats an earlier one more often than not, so no piece can do without its window.
  std::string content = Noise(m_Random, 30'000, 30);
  while (content.size() < 2'000'000)
  {
    content += m_Random() % 30 == 0 ? static_cast<char>(m_Random() % 30) : content[content.size() - 30'000];
  }
  std::string stream = Compressor()(content);
  std::ofstream(m_Path, std::ios::binary) << stream;

  // The other threads read the file, and the reader's own gets this.
  stream.replace(stream.size() / 4, stream.size() / 2, stream.size() / 2, '\xFF');
  const auto  decoder = MakeParallelInflater(m_Path, 0, true, SmallPieces);
  std::string found(content.size() + 1, '\0');
  std::size_t done = 0;
  for (std::string_view input = stream; !decoder->hasEnded && !input.empty();)
  {
    done += decoder->Decode(input, &found[done], found.size() - done);
  }
  EXPECT_TRUE(decoder->hasEnded && found.substr(0, done) == content);
}

TEST_F(DecodingAhead, RefusesDamage)
{
  const std::string stream = Compressor()(Noise(m_Random, 300'000, 20));
  for (std::size_t fromEnd = 1; fromEnd < stream.size() - 20; fromEnd += 1 + fromEnd / 3)
  {
    std::string changed = stream;
    changed[stream.size() - fromEnd] ^= 0x11;
    EXPECT_THROW(Read(changed), std::runtime_error) << fromEnd;
    EXPECT_THROW(Read(stream.substr(0, stream.size() - fromEnd)), std::runtime_error) << fromEnd;
  }
}
} // namespace
} // namespace cudafilters::files
