#include "wrapping/files/formats/tiff/TiffWriter.h"

#include "wrapping/files/Pictures.h"
#include "wrapping/files/bytes/Deflate.h"
#include "wrapping/files/bytes/Parallel.h"
#include "wrapping/files/formats/tiff/Ome.h"

#include <cmath>

namespace cudafilters::files
{
namespace
{
constexpr std::size_t StripBytes = std::size_t{ 1 } << 20;

constexpr std::uint16_t GeoKeyDirectory = 34735;

/** Cuts an image into the strips of its pages. */
class Strips
{
public:
  Strips(const ImageFile & image, const TiffHeader & header)
    : m_Image(image)
    , m_Endian(header.layout.endian)
    , m_Size(image.VolumeAt(0).region.Size())
    , m_Planes(header.hasPlanes ? header.page.samples : 1)
    , m_Format{ image.format.type, image.format.channels / m_Planes }
    , m_PlaneOfPage(header.pages.size())
    , m_Bits(BitsFor(image, header.page))
    , m_HasPredictor(header.hasPredictor && image.isCompressed && m_Bits >= 8 && !IsFloatingPoint(m_Format.type) &&
                     !header.page.IsComplex())
    , m_Rows(std::clamp<std::int64_t>(StripBytes / (m_Size.x * m_Format.Bytes()), 1, m_Size.y))
  {
    for (std::size_t plane = 0; plane < header.pages.size(); ++plane)
    {
      m_PlaneOfPage[header.pages[plane]] = static_cast<std::int64_t>(plane);
    }
  }

  std::size_t
  PerPage() const
  {
    return DivideUp(m_Size.y, m_Rows) * m_Planes;
  }

  /** The tags that say how they are stored. */
  void
  Describe(const TiffPage & page, TiffDirectory & tags) const
  {
    const auto set = [&](std::uint16_t tag, std::uint16_t type, std::uint64_t value, std::size_t count = 1) {
      tags[tag] = TiffEntry::Numbers(type, std::vector(count, value), m_Endian);
    };
    set(TIFFTAG_IMAGEWIDTH, TIFF_LONG, m_Size.x);
    set(TIFFTAG_IMAGELENGTH, TIFF_LONG, m_Size.y);
    set(TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, m_Bits, page.samples);
    set(TIFFTAG_COMPRESSION, TIFF_SHORT, m_Image.isCompressed ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
    set(TIFFTAG_PHOTOMETRIC, TIFF_SHORT, page.colors);
    set(TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, page.samples);
    set(TIFFTAG_ROWSPERSTRIP, TIFF_LONG, m_Rows);
    set(TIFFTAG_PLANARCONFIG, TIFF_SHORT, m_Planes > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    set(TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, page.numberFormat, page.samples);
    if (m_HasPredictor)
    {
      set(TIFFTAG_PREDICTOR, TIFF_SHORT, PREDICTOR_HORIZONTAL);
    }
    if (page.colors == PHOTOMETRIC_PALETTE) // It must have a colour for each value.
    {
      const std::size_t   count = std::size_t{ 1 } << m_Bits;
      const std::string & given = *tags.at(TIFFTAG_COLORMAP).bytes;
      std::string         colors;
      for (std::size_t component = 0; component < 3 && given.size() != 6 * count; ++component)
      {
        colors += given.substr(component * given.size() / 3, std::min(given.size() / 3, 2 * count));
        colors.resize((component + 1) * 2 * count);
      }
      tags[TIFFTAG_COLORMAP].bytes =
        colors.empty() ? tags[TIFFTAG_COLORMAP].bytes : std::make_shared<const std::string>(colors);
    }
  }

  std::string
  Encode(std::size_t number) const
  {
    const auto        perPlane = DivideUp(m_Size.y, m_Rows);
    const auto        inPage = static_cast<std::int64_t>(number % PerPage());
    const Index       begin{ 0, inPage % perPlane * m_Rows, m_PlaneOfPage[number / PerPage()] };
    const Region      region{ begin, { m_Size.x, std::min(begin.y + m_Rows, m_Size.y), begin.z + 1 } };
    const std::size_t rowLength = m_Size.x * m_Format.channels;

    View from = View::Interleaved(m_Image.pixels.get(), m_Image.format, { {}, { m_Size.x, m_Size.y, begin.z + 1 } });
    from.format = m_Format;
    from.data += inPage / perPlane * m_Format.Bytes();
    std::string bytes(Volume(region.Size()) * m_Format.Bytes(), '\0');
    CopyOnHost(from, View::Interleaved(bytes.data(), m_Format, region));

    if (m_Bits < 8)
    {
      std::string packed;
      for (std::size_t row = 0; row < bytes.size(); row += rowLength)
      {
        packed += PackBits(reinterpret_cast<const std::uint8_t *>(&bytes[row]), rowLength, m_Bits);
      }
      bytes = packed;
    }
    if (m_HasPredictor)
    {
      SubtractLeftNeighbors(bytes, rowLength);
    }
    SwapBytes(bytes.data(), bytes.size() / SizeOf(m_Format.type), SizeOf(m_Format.type), m_Endian);
    return m_Image.isCompressed ? Deflated(bytes) : bytes;
  }

private:
  /** Fewer than 8 stay if the result fits. Others become those of a whole type, which every reader knows. */
  static int
  BitsFor(const ImageFile & image, const TiffPage & page)
  {
    const std::string_view bytes = image.PixelBytes();
    const bool             isBlackAndWhite = page.bits == 1 && page.colors != PHOTOMETRIC_PALETTE;
    const auto fits = [&](std::uint8_t value) { return isBlackAndWhite ? value % 255 == 0 : value >> page.bits == 0; };
    return page.bits < 8 && image.format.type == PixelType::UInt8 && std::all_of(bytes.begin(), bytes.end(), fits)
             ? page.bits
             : static_cast<int>(8 * image.format.Bytes() / page.samples);
  }

  void
  SubtractLeftNeighbors(std::string & bytes, std::size_t rowLength) const
  {
    VisitPixelBits(m_Format.type, [&](auto zero) {
      for (std::size_t start = 0; start < bytes.size(); start += rowLength * sizeof(zero))
      {
        auto * row = reinterpret_cast<decltype(zero) *>(&bytes[start]);
        for (std::size_t i = rowLength; i-- > static_cast<std::size_t>(m_Format.channels);)
        {
          row[i] -= row[i - m_Format.channels];
        }
      }
    });
  }

  const ImageFile &         m_Image;
  Endian                    m_Endian;
  Extent                    m_Size;
  int                       m_Planes;
  Format                    m_Format; ///< Of a strip.
  std::vector<std::int64_t> m_PlaneOfPage;
  int                       m_Bits;
  bool                      m_HasPredictor;
  std::int64_t              m_Rows;
};

void
SetType(TiffPage & page, PixelType type)
{
  page.bits = 8 * SizeOf(type);
  page.numberFormat = IsFloatingPoint(type) ? SAMPLEFORMAT_IEEEFP
                      : IsSigned(type)      ? SAMPLEFORMAT_INT
                                            : SAMPLEFORMAT_UINT;
}
} // namespace

TiffHeader
TiffHeader::WithType(PixelType type) const
{
  TiffHeader header = *this;
  SetType(header.page, type);
  header.page.colors = page.colors == PHOTOMETRIC_PALETTE ? PHOTOMETRIC_MINISBLACK : page.colors;
  for (TiffDirectory & each : header.tags)
  {
    each.erase(TIFFTAG_COLORMAP);
    if (const auto description = each.find(TIFFTAG_IMAGEDESCRIPTION);
        description != each.end() && description->second.bytes)
    {
      description->second.bytes = TiffEntry::Text(DescriptionWithType(description->second.bytes->c_str(), type)).bytes;
    }
  }
  return header;
}

Losses
TiffHeader::Detach(ImageFile & image) const
{
  Losses lost;
  if (page.colors == PHOTOMETRIC_MINISWHITE && (page.bits > 1 || image.isRetyped))
  {
    lost.emplace_back("that zero is white");
  }
  else if (page.colors == PHOTOMETRIC_MINISWHITE && image.pixels) // A black-and-white page has no values to keep.
  {
    const Block stored = image.pixels;
    image.Allocate();
    MapSamples(
      { stored.get(), PixelType::UInt8 }, { image.pixels.get(), PixelType::UInt8 }, image.SampleCount(), { -1, 255 });
  }
  if (page.colors == PHOTOMETRIC_SEPARATED && image.format.channels >= 4 && SizeOf(image.format.type) <= 2 &&
      !(image.isRetyped && IsSigned(image.format.type)))
  {
    ConvertInksToRgb(image, false);
    lost.emplace_back("the inks, which become RGB without a colour profile");
  }
  if (isPremultiplied)
  {
    lost.emplace_back("that the colours are multiplied by their opacity");
  }
  if (tags.front().count(GeoKeyDirectory) > 0)
  {
    lost.emplace_back("the place on a map");
  }
  return lost;
}

TiffHeader
MakeTiffHeader(const ImageFile & image, bool isOme)
{
  const PixelType type = image.format.type;
  const int       channels = image.format.channels;
  const bool      isRgb = (channels == 3 || channels == 4) && image.pixelKind != itk::IOPixelEnum::COMPLEX;
  const bool      hasPalette = !image.palette.empty() && SizeOf(type) <= 2;

  TiffHeader header;
  header.pages = PagesInImageJsOrder(image);
  header.page.samples = channels;
  SetType(header.page, type);
  header.page.colors = hasPalette ? PHOTOMETRIC_PALETTE : isRgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;

  const Endian  endian = header.layout.endian;
  TiffDirectory tags;
  if (const int extra = channels - (isRgb ? 3 : 1); extra > 0)
  {
    const bool isOpacity = image.pixelKind == itk::IOPixelEnum::RGBA || (channels == 2 && !image.isInPatientSpace);
    tags[TIFFTAG_EXTRASAMPLES] = TiffEntry::Numbers(
      TIFF_SHORT,
      std::vector<std::uint64_t>(extra, isOpacity ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED),
      endian);
  }
  if (hasPalette)
  {
    std::vector<std::uint64_t> colors(3 * image.palette.size());
    for (std::size_t i = 0; i < colors.size(); ++i)
    {
      colors[i] = image.palette[i % image.palette.size()][i / image.palette.size()];
    }
    tags[TIFFTAG_COLORMAP] = TiffEntry::Numbers(TIFF_SHORT, colors, endian);
  }

  const bool    hasOwnUnit = image.millimetresPerUnit != 1;
  const Spacing spacing = image.VolumeAt(0).spacing;
  const bool    isMeasured = StatesPixelSize(image);
  const double  unit = !isMeasured ? 1 : isOme ? 10 / image.millimetresPerUnit : ImageJsUnit(image);
  tags[TIFFTAG_XRESOLUTION] = TiffEntry::Fraction(unit / spacing.x, endian);
  tags[TIFFTAG_YRESOLUTION] = TiffEntry::Fraction(unit / spacing.y, endian);
  tags[TIFFTAG_RESOLUTIONUNIT] = TiffEntry::Numbers(
    TIFF_SHORT,
    { static_cast<std::uint64_t>(!isMeasured || (hasOwnUnit && !isOme) ? RESUNIT_NONE : RESUNIT_CENTIMETER) },
    endian);
  header.tags.assign(header.pages.size(), tags);
  if (isOme || hasOwnUnit || header.pages.size() > 1)
  {
    header.tags.front()[TIFFTAG_IMAGEDESCRIPTION] =
      TiffEntry::Text(isOme ? OmeDescription(image) : ImageJDescription(image));
  }
  return header;
}

void
WriteTiff(const ImageFile & image, const TiffHeader & header, const Path & path)
{
  constexpr double mostClassicBytes = 4.1e9; // Leaves room for the tags.
  constexpr double bytesOfUsualTags = 400;
  const TiffLayout layout{ header.layout.endian,
                           header.layout.isBig ||
                             image.Bytes() + bytesOfUsualTags * static_cast<double>(header.pages.size()) >
                               mostClassicBytes };
  const Strips     strips(image, header);

  OutputFile                              file(path);
  TiffDirectoryWriter                     writer(file, layout);
  std::vector<std::vector<std::uint64_t>> offsets(header.pages.size());
  std::vector<std::vector<std::uint64_t>> counts(header.pages.size());
  std::uint64_t                           end = file.Position();
  ForEachInOrder(header.pages.size() * strips.PerPage(), [&](std::size_t number) {
    return [&, page = number / strips.PerPage(), bytes = strips.Encode(number)] {
      file.Write(bytes);
      offsets[page].push_back(std::exchange(end, end + bytes.size()));
      counts[page].push_back(bytes.size());
    };
  });

  std::vector<TiffDirectory> pages = header.tags;
  for (std::size_t page = 0; page < pages.size(); ++page)
  {
    strips.Describe(header.page, pages[page]);
    pages[page][TIFFTAG_STRIPOFFSETS] =
      TiffEntry::Numbers(layout.isBig ? TIFF_LONG8 : TIFF_LONG, offsets[page], layout.endian);
    pages[page][TIFFTAG_STRIPBYTECOUNTS] =
      TiffEntry::Numbers(layout.isBig ? TIFF_LONG8 : TIFF_LONG, counts[page], layout.endian);
  }
  writer.AppendPages(pages);
  file.Close();
}
} // namespace cudafilters::files
