#include "wrapping/files/bytes/StoredPixels.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Parallel.h"

namespace cudafilters::files
{
namespace
{
namespace fs = std::filesystem;

std::size_t
BytesOfEach(const StoredPixels & stored)
{
  return static_cast<std::size_t>(stored.bytes) / stored.shares.size();
}

/** Counted from the share's offset, after decompression. */
std::uint64_t
StartOf(const StoredPixels & stored, const StoredPixels::Share & share)
{
  if (stored.skipped)
  {
    return *stored.skipped;
  }
  const std::uint64_t length = stored.compression == Compression::None
                                 ? fs::file_size(share.path) - share.offset
                                 : InputFile(share.path, stored.compression, share.offset).SkipUpTo(UINT64_MAX);
  RequireBytes(length, static_cast<double>(BytesOfEach(stored)));
  return length - BytesOfEach(stored);
}

/** Calls `visit(position, pixels, bytes)` for each stretch of a dense part that lies together in the file. */
template <typename TVisit>
void
ForEachStretch(const Extent & whole, std::size_t volume, const View & part, TVisit visit)
{
  Extent stretch = part.region.Size();
  stretch.y = stretch.x == whole.x ? stretch.y : 1;
  stretch.z = stretch.x == whole.x && stretch.y == whole.y ? stretch.z : 1;
  ForEachIndex({ {}, DivideUp(part.region.Size(), stretch) }, [&](const Index & position) {
    const Index         at = part.region.begin + position * stretch;
    const std::uint64_t before = ((volume * whole.z + at.z) * whole.y + at.y) * whole.x + at.x;
    visit(before * part.format.Bytes(),
          reinterpret_cast<char *>(part.AddressOf(at)),
          Volume(stretch) * part.format.Bytes());
  });
}
} // namespace

std::vector<fs::path>
StoredPixels::Files() const
{
  std::vector<fs::path> files(shares.size());
  std::transform(shares.begin(), shares.end(), files.begin(), std::mem_fn(&Share::path));
  return files;
}

void
StoredPixels::Check() const
{
  constexpr double greatestDeflateRatio = 1032;
  for (const Share & share : shares)
  {
    Require(fs::is_regular_file(share.path), "its data file '" + share.path.filename().string() + "' is missing");
    const double content = static_cast<double>(skipped.value_or(0)) + bytes / static_cast<double>(shares.size());
    if (compression == Compression::None)
    {
      RequireBytes(fs::file_size(share.path), static_cast<double>(share.offset) + content);
    }
    Require(compression != Compression::Deflate ||
            content < greatestDeflateRatio * static_cast<double>(fs::file_size(share.path)));
  }
}

Block
StoredPixels::Read() const
{
  Block             pixels = AllocateBytes(static_cast<std::size_t>(bytes));
  const std::size_t each = BytesOfEach(*this);
  ForEachInParallel(shares.size(), [&](std::size_t index) {
    const Share &       share = shares[index];
    const std::uint64_t start = StartOf(*this, share);
    const std::uint64_t sought = compression == Compression::None ? start : 0;
    InputFile           file(share.path, compression, share.offset + sought);
    file.SkipUpTo(start - sought);
    file.Read(pixels.get() + index * each, each);
    file.Finish();
    SwapBytes(pixels.get() + index * each, each / SizeOf(type), SizeOf(type), endian);
  });
  return pixels;
}

bool
StoredPixels::CanReadParts() const
{
  return shares.size() == 1 && compression == Compression::None;
}

void
StoredPixels::ReadPart(const Extent & whole, std::size_t volume, const View & part) const
{
  const std::uint64_t start = shares.front().offset + StartOf(*this, shares.front());
  std::ifstream       file(shares.front().path, std::ios::binary);
  ForEachStretch(whole, volume, part, [&](std::uint64_t position, char * pixels, std::size_t length) {
    file.seekg(static_cast<std::streamoff>(start + position));
    Require(file.read(pixels, static_cast<std::streamsize>(length)).good());
    SwapBytes(pixels, length / SizeOf(type), SizeOf(type), endian);
  });
}

void
WritePart(OutputFile & file, std::uint64_t offset, const Extent & whole, std::size_t volume, const View & part)
{
  ForEachStretch(whole, volume, part, [&](std::uint64_t position, const char * pixels, std::size_t length) {
    file.MoveTo(offset + position);
    file.Write({ pixels, length });
  });
}
} // namespace cudafilters::files
