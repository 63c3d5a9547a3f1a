#ifndef cudafilters_StoredPixels_h
#define cudafilters_StoredPixels_h

#include "cuda/core/View.h"
#include "wrapping/files/bytes/InputFile.h"
#include "wrapping/files/bytes/OutputFile.h"
#include "wrapping/files/bytes/Samples.h"

#include <optional>

namespace cudafilters::files
{
/** A dense array in one file, or in equal shares in several, as NIfTI, NRRD and MetaImage keep theirs. */
struct StoredPixels
{
  struct Share
  {
    std::filesystem::path path;
    std::uint64_t         offset = 0;
  };

  std::vector<Share> shares;
  PixelType          type = PixelType::UInt8;

  /** In floating point, since a damaged header may claim anything. */
  double bytes = 0;

  Endian      endian = Endian::Little;
  Compression compression = Compression::None;

  /** Further bytes before each share, counted after decompression. None if a share is the end of its file. */
  std::optional<std::uint64_t> skipped = 0;

  std::vector<std::filesystem::path>
  Files() const;

  /** Throws if a file is missing or too short, without reading it. */
  void
  Check() const;

  Block
  Read() const;

  bool
  CanReadParts() const;

  /** `whole` is the extent of each volume. */
  void
  ReadPart(const Extent & whole, std::size_t volume, const View & part) const;
};

/** The opposite of ReadPart, for pixels that begin at `offset`. */
void
WritePart(OutputFile & file, std::uint64_t offset, const Extent & whole, std::size_t volume, const View & part);
} // namespace cudafilters::files

#endif
