#include "wrapping/files/formats/tiff/TiffPage.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/InputFile.h"
#include "wrapping/files/bytes/Samples.h"

#include <cmath>
#include <limits>

namespace cudafilters::files
{
namespace
{
float
FromHalf(std::uint16_t half)
{
  const int   exponent = half >> 10 & 31;
  const auto  fraction = static_cast<float>(half & 1023);
  const float special =
    fraction == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
  const float size =
    exponent == 31 ? special : std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  return half >> 15 != 0 ? -size : size;
}

/** Turns a row as libtiff gives it into samples of a type that is wider than its bits. */
void
Widen(std::byte * row, const TiffPage & page, const Samples & to, std::size_t count)
{
  if (page.numberFormat == SAMPLEFORMAT_IEEEFP)
  {
    const auto * halves = reinterpret_cast<const std::uint16_t *>(row);
    std::transform(halves, halves + count, static_cast<float *>(to.data), FromHalf);
    return;
  }
  SwapBytes(row, page.bits == 24 ? count : 0, 3, Endian::Big); // libtiff has put those in the machine's order.
  UnpackBits(row, page.bits, to, count);
  if (page.bits == 1 && page.colors != PHOTOMETRIC_PALETTE)
  {
    MapSamples(to, to, count, { 255 });
  }
}

/** Each sample is stored as its difference from the one `stride` before it. */
void
AddLeftNeighbors(std::byte * row, std::size_t count, std::size_t sampleBytes, std::size_t stride)
{
  VisitPixelBits(IntegerType(8 * sampleBytes, false), [&](auto zero) {
    auto * samples = reinterpret_cast<decltype(zero) *>(row);
    for (std::size_t i = stride; i < count; ++i)
    {
      samples[i] += samples[i - stride];
    }
  });
}

/** Adobe's predictor for real numbers stores the highest bytes of a row first, then the next, all as differences. */
void
GatherBytes(std::byte * row, std::size_t count, std::size_t sampleBytes, std::size_t stride)
{
  AddLeftNeighbors(row, count * sampleBytes, 1, stride);
  const std::vector<std::byte> planes(row, row + count * sampleBytes);
  for (std::size_t i = 0; i < planes.size(); ++i)
  {
    row[i] = planes[i % sampleBytes * count + i / sampleBytes];
  }
  SwapBytes(row, count, sampleBytes, Endian::Big);
}
} // namespace

bool
TiffPage::IsLike(const TiffPage & other) const
{
  const auto fields = [](const TiffPage & page) {
    return std::tie(page.width, page.height, page.samples, page.bits, page.numberFormat, page.colors);
  };
  return fields(*this) == fields(other);
}

bool
TiffPage::IsComplex() const
{
  return numberFormat == SAMPLEFORMAT_COMPLEXIEEEFP || numberFormat == SAMPLEFORMAT_COMPLEXINT;
}

bool
TiffPage::BecomesRgb() const
{
  return (colors == PHOTOMETRIC_YCBCR && samples == 3) || colors == PHOTOMETRIC_CIELAB || colors == PHOTOMETRIC_LOGL ||
         colors == PHOTOMETRIC_LOGLUV;
}

Format
TiffPage::DecodedFormat() const
{
  if (BecomesRgb())
  {
    return { PixelType::UInt8, 3 };
  }
  const int  parts = IsComplex() ? 2 : 1;
  const int  width = bits / parts;
  const bool isReal = numberFormat == SAMPLEFORMAT_IEEEFP || numberFormat == SAMPLEFORMAT_COMPLEXIEEEFP;
  const bool isSigned = (numberFormat == SAMPLEFORMAT_INT || numberFormat == SAMPLEFORMAT_COMPLEXINT) && bits > 1;
  Require(width == 32 || width == 64 || (isReal ? bits == 16 && parts == 1 : width == 16 || (width < 32 && parts == 1)),
          std::string(isReal ? "real" : "whole") + " numbers of " + std::to_string(width) + " bits are not supported");
  return { isReal ? (width == 64 ? PixelType::Float64 : PixelType::Float32) : IntegerType(width, isSigned),
           samples * parts };
}

TiffFile::TiffFile(const Path & path)
  : m_Tiff(TIFFOpen(path.string().c_str(), "rm"), TIFFClose)
{
  Require(m_Tiff != nullptr);
}

bool
TiffFile::GoToNext()
{
  const bool hasNext = TIFFLastDirectory(m_Tiff.get()) == 0;
  Require(!hasNext || TIFFReadDirectory(m_Tiff.get()) != 0);
  return hasNext;
}

void
TiffFile::GoOnTo(std::uint64_t offset)
{
  while (Offset() != offset)
  {
    Require(GoToNext());
  }
}

std::uint64_t
TiffFile::Offset() const
{
  return TIFFCurrentDirOffset(m_Tiff.get());
}

TiffPage
TiffFile::Page() const
{
  TiffPage page{ Field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                 Field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                 Field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
                 Field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
                 Field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) };
  TIFFGetField(m_Tiff.get(), TIFFTAG_PHOTOMETRIC, &page.colors);
  return page;
}

bool
TiffFile::HasPredictor() const
{
  // Unless the compression can have one, libtiff takes this tag for an unknown one, with other arguments.
  const TIFFField * field = TIFFFindField(m_Tiff.get(), TIFFTAG_PREDICTOR, TIFF_ANY);
  return field != nullptr && TIFFFieldPassCount(field) == 0 && Field<std::uint16_t>(TIFFTAG_PREDICTOR) > PREDICTOR_NONE;
}

bool
TiffFile::IsPremultiplied() const
{
  std::uint16_t   count = 0;
  std::uint16_t * kinds = nullptr;
  return TIFFGetField(m_Tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 && count > 0 &&
         kinds[0] == EXTRASAMPLE_ASSOCALPHA;
}

std::uint64_t
TiffFile::PixelsOffset() const
{
  return TIFFGetStrileOffset(m_Tiff.get(), 0);
}

void
TiffFile::CheckPixels(std::uint64_t fileBytes) const
{
  TIFF *     tiff = m_Tiff.get();
  const auto method = Field<std::uint16_t>(TIFFTAG_COMPRESSION);
  Require(TIFFIsCODECConfigured(method) != 0,
          "libtiff cannot decode its compression, number " + std::to_string(method));
  Require(Field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) <= 1, "pages with a depth of their own are not supported");
  for (std::uint32_t part = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff); part-- > 0;)
  {
    const std::uint64_t bytes = TIFFGetStrileByteCount(tiff, part);
    Require(bytes > 0, "the file is incomplete: a strip or tile is missing");
    RequireBytes(fileBytes, static_cast<double>(TIFFGetStrileOffset(tiff, part)) + static_cast<double>(bytes));
  }
}

std::vector<Color>
TiffFile::Palette() const
{
  std::uint16_t * red = nullptr;
  std::uint16_t * green = nullptr;
  std::uint16_t * blue = nullptr;
  Require(Page().bits <= 16 && TIFFGetField(m_Tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
  std::vector<Color> palette(std::size_t{ 1 } << Page().bits);
  for (std::size_t i = 0; i < palette.size(); ++i)
  {
    palette[i] = { red[i], green[i], blue[i], 0xFFFF };
  }
  return palette;
}

void
TiffFile::ReadPixels(std::byte * pixels)
{
  const TiffPage page = Page();
  const View     view = View::Interleaved(pixels, page.DecodedFormat(), { {}, { page.width, page.height, 1 } });
  page.BecomesRgb() ? ReadAsRgb(view) : ReadSamples(view);
}

/** Deflate is undone here: libtiff stops when a strip is full, and so misses a wrong checksum. */
std::int64_t
TiffFile::Decode(std::uint32_t number, std::byte * target, std::int64_t rowBytes, std::int64_t rows, int stride)
{
  TIFF *         tiff = m_Tiff.get();
  const TiffPage page = Page();
  const auto     method = Field<std::uint16_t>(TIFFTAG_COMPRESSION);
  const bool     isTiled = TIFFIsTiled(tiff) != 0;
  const bool     isUsual = (page.bits == 8 || page.bits % 16 == 0) && page.bits != 48 && !page.IsComplex() &&
                           Field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB;
  if ((method != COMPRESSION_ADOBE_DEFLATE && method != COMPRESSION_DEFLATE) || !isUsual)
  {
    return (isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, number, target, rowBytes * rows) / rowBytes;
  }

  std::string stream(TIFFGetStrileByteCount(tiff, number), '\0');
  Require((isTiled ? TIFFReadRawTile : TIFFReadRawStrip)(tiff, number, stream.data(), stream.size()) > 0);
  rows = static_cast<std::int64_t>(Inflate(stream, target, rowBytes * rows)) / rowBytes;

  const auto        predictor = Field<std::uint16_t>(TIFFTAG_PREDICTOR);
  const std::size_t sampleBytes = page.bits / 8;
  const std::size_t count = rowBytes / sampleBytes;
  Require(predictor <= PREDICTOR_FLOATINGPOINT, "its predictor is not supported");
  for (std::byte * row = target; row < target + rows * rowBytes; row += rowBytes)
  {
    if (predictor == PREDICTOR_FLOATINGPOINT)
    {
      GatherBytes(row, count, sampleBytes, stride);
      continue;
    }
    SwapBytes(row, count, sampleBytes, TIFFIsBigEndian(tiff) != 0 ? Endian::Big : Endian::Little);
    AddLeftNeighbors(row, predictor == PREDICTOR_HORIZONTAL ? count : 0, sampleBytes, stride);
  }
  return rows;
}

/** A strip is a tile as wide as the page. */
void
TiffFile::ReadSamples(const View & page)
{
  const TiffPage stored = Page();
  const bool     isTiled = TIFFIsTiled(m_Tiff.get()) != 0;
  const Extent   size = page.region.Size();
  const Extent part = isTiled
                        ? Extent{ Field<std::uint32_t>(TIFFTAG_TILEWIDTH), Field<std::uint32_t>(TIFFTAG_TILELENGTH), 1 }
                        : Min(size, { size.x, Field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), 1 });
  const int    planes = Field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? stored.samples : 1;
  const Format format{ page.format.type, page.format.channels / planes };
  const auto   rowBytes = DivideUp<std::int64_t>(part.x * stored.samples / planes * stored.bits, 8);
  const bool   needsWidening = stored.bits * stored.samples != 8 * static_cast<int>(page.format.Bytes());

  const Block   raw = AllocateBytes(rowBytes * part.y);
  const Block   wide = needsWidening ? AllocateBytes(Volume(part) * format.Bytes()) : raw;
  std::uint32_t number = 0;
  ForEachIndex({ {}, { DivideUp(size.x, part.x), DivideUp(size.y, part.y), planes } }, [&](const Index & at) {
    const Index        begin{ at.x * part.x, at.y * part.y, 0 };
    const std::int64_t rows = std::min(part.y, size.y - begin.y);
    Require(Decode(number++, raw.get(), rowBytes, part.y, stored.samples / planes) >= rows);

    const View samples = View::Interleaved(wide.get(), format, { begin, begin + part });
    for (std::int64_t y = 0; needsWidening && y < rows; ++y)
    {
      Widen(raw.get() + y * rowBytes,
            stored,
            { samples.AddressOf(begin + Index{ 0, y, 0 }), format.type },
            part.x * format.channels);
    }
    View target = page;
    target.format = format;
    target.data += at.z * format.Bytes();
    CopyOnHost(samples, target);
  });
}

void
TiffFile::ReadAsRgb(const View & page)
{
  const Extent           size = page.region.Size();
  const Block            packed = AllocateBytes(Volume(size) * sizeof(std::uint32_t));
  auto *                 pixel = reinterpret_cast<std::uint32_t *>(packed.get());
  std::array<char, 1024> problem{};
  const bool             isKnown = TIFFRGBAImageOK(m_Tiff.get(), problem.data()) != 0;
  Require(isKnown, problem.data());

  // Asking for the file's own orientation leaves the rows as they are stored.
  Require(
    TIFFReadRGBAImageOriented(m_Tiff.get(), size.x, size.y, pixel, Field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
  for (auto * rgb = reinterpret_cast<std::uint8_t *>(page.data);
       rgb < reinterpret_cast<std::uint8_t *>(page.data) + page.Bytes();
       ++pixel)
  {
    *rgb++ = TIFFGetR(*pixel);
    *rgb++ = TIFFGetG(*pixel);
    *rgb++ = TIFFGetB(*pixel);
  }
}
} // namespace cudafilters::files
