#ifndef cudafilters_TiffPage_h
#define cudafilters_TiffPage_h

#include "wrapping/files/ImageFile.h"
#include "wrapping/files/Names.h"
#include "wrapping/files/formats/tiff/LibTiff.h"

namespace cudafilters::files
{
/** What the pages of one image have in common. */
struct TiffPage
{
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint16_t samples = 1;
  std::uint16_t bits = 8;
  std::uint16_t numberFormat = SAMPLEFORMAT_UINT;
  std::uint16_t colors = PHOTOMETRIC_MINISBLACK;

  bool
  IsLike(const TiffPage & other) const;

  bool
  IsComplex() const;

  /** Whether its samples are no brightnesses that a filter could take one by one, and so become RGB. */
  bool
  BecomesRgb() const;

  /** Of its pixels once they are read. Single bits become 0 and 255. */
  Format
  DecodedFormat() const;
};

/** A file that libtiff has open, at one of its pages. For one thread. */
class TiffFile
{
public:
  explicit TiffFile(const Path & path);

  /** False after the last. */
  bool
  GoToNext();

  /** To a later page, or stays. */
  void
  GoOnTo(std::uint64_t offset);

  std::uint64_t
  Offset() const;

  template <typename T>
  T
  Field(std::uint32_t tag) const
  {
    T value{};
    TIFFGetFieldDefaulted(m_Tiff.get(), tag, &value);
    return value;
  }

  TiffPage
  Page() const;

  bool
  HasPredictor() const;

  bool
  IsPremultiplied() const;

  /** Of the first strip or tile. */
  std::uint64_t
  PixelsOffset() const;

  /** Throws if a strip or tile lies beyond the end of the file, or libtiff cannot decode it. */
  void
  CheckPixels(std::uint64_t fileBytes) const;

  std::vector<Color>
  Palette() const;

  void
  ReadPixels(std::byte * pixels);

private:
  /** Gives a strip or a tile in the machine's order of bytes, and returns its count of rows. `stride` counts the
   * samples of its pixels. */
  std::int64_t
  Decode(std::uint32_t number, std::byte * target, std::int64_t rowBytes, std::int64_t rows, int stride);

  void
  ReadSamples(const View & page);

  void
  ReadAsRgb(const View & page);

  std::unique_ptr<TIFF, void (*)(TIFF *)> m_Tiff;
};
} // namespace cudafilters::files

#endif
