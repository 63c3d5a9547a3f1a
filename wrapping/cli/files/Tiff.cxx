#include "wrapping/cli/files/Tiff.h"

#include "itkCudaFilterBase.h"
#include "itkTIFFImageIO.h"
#include "wrapping/cli/Messages.h"
#include "wrapping/cli/files/Completeness.h"

#include <cstring>
#include <filesystem>
#include <fstream>

#if __has_include("itk_tiff.h")
#include "itk_tiff.h"
#else
#include <tiffio.h>
#endif

namespace cudafilters::cli
{
namespace
{
using namespace internal; // NOLINT(google-build-using-namespace)

template <typename T>
T
Field(TIFF * tiff, std::uint32_t tag)
{
  T value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

/** Calls `visit(tiff)` at each page that is no thumbnail or mask. */
template <typename TVisit>
void
ForEachPage(const char * path, TVisit visit)
{
  const std::unique_ptr<TIFF, void (*)(TIFF *)> tiff(TIFFOpen(path, "rm"), TIFFClose);
  Require(tiff != nullptr);
  for (;; Require(TIFFReadDirectory(tiff.get()) != 0))
  {
    if ((Field<std::uint32_t>(tiff.get(), TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
    {
      visit(tiff.get());
    }
    if (TIFFLastDirectory(tiff.get()) != 0)
    {
      return;
    }
  }
}

struct Page
{
  std::uint32_t width;
  std::uint32_t height;
  std::uint16_t samples;
  std::uint16_t bits;
  std::uint16_t numberFormat;

  explicit Page(TIFF * tiff)
    : width(Field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH))
    , height(Field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH))
    , samples(Field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL))
    , bits(Field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE))
    , numberFormat(Field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT))
  {}

  auto
  Fields() const
  {
    return std::tie(width, height, samples, bits, numberFormat);
  }

  itk::IOComponentEnum
  ComponentType() const
  {
    using C = itk::IOComponentEnum;
    const bool isSigned = numberFormat == SAMPLEFORMAT_INT;
    const bool isReal = numberFormat == SAMPLEFORMAT_IEEEFP;
    switch (numberFormat <= SAMPLEFORMAT_IEEEFP ? bits : 0)
    {
      case 8:
        return isSigned ? C::CHAR : C::UCHAR;
      case 16:
        return isReal ? C::UNKNOWNCOMPONENTTYPE : isSigned ? C::SHORT : C::USHORT;
      case 32:
        return isReal ? C::FLOAT : isSigned ? C::INT : C::UINT;
      case 64:
        return isReal ? C::DOUBLE : isSigned ? C::LONGLONG : C::ULONGLONG;
      default:
        return C::UNKNOWNCOMPONENTTYPE;
    }
  }
};

bool
HasSeparatePlanes(TIFF * tiff)
{
  return Field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && Page(tiff).samples > 1;
}

bool
WouldItkMisread(TIFF * tiff)
{
  const Page page(tiff);
  const auto colors = Field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
  const bool isGrey = colors == PHOTOMETRIC_MINISBLACK || colors == PHOTOMETRIC_MINISWHITE;
  const bool isUnusual =
    TIFFIsTiled(tiff) != 0 || HasSeparatePlanes(tiff) || page.bits == 64 || (isGrey && page.samples > 1);
  return isUnusual && (isGrey || (colors == PHOTOMETRIC_RGB && page.bits > 8)) &&
         page.ComponentType() != itk::IOComponentEnum::UNKNOWNCOMPONENTTYPE;
}

/** A strip is a tile as wide as the page. */
void
ReadPage(TIFF * tiff, const View & page)
{
  const bool   isTiled = TIFFIsTiled(tiff) != 0;
  const Extent size = page.region.Size();
  const Extent part =
    isTiled ? Extent{ Field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH), Field<std::uint32_t>(tiff, TIFFTAG_TILELENGTH), 1 }
            : Min(size, { size.x, Field<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP), 1 });
  const int    planes = HasSeparatePlanes(tiff) ? page.format.channels : 1;
  const Format format{ page.format.type, page.format.channels / planes };

  std::vector<std::byte> buffer(Volume(part) * format.Bytes());
  std::uint32_t          number = 0;
  ForEachIndex({ {}, { DivideUp(size.x, part.x), DivideUp(size.y, part.y), planes } }, [&](const Index & at) {
    const auto read = isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    Require(read(tiff, number++, buffer.data(), static_cast<tmsize_t>(buffer.size())) >= 0);
    const Index begin{ at.x * part.x, at.y * part.y, 0 };
    CopyOnHost(View::Interleaved(buffer.data(), format, { begin, begin + part }),
               planes > 1 ? page.Channel(static_cast<int>(at.z)) : page);
  });
}

class TiffReader : public itk::TIFFImageIO
{
public:
  using Self = TiffReader;
  using Pointer = itk::SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  void
  ReadImageInformation() override
  {
    std::optional<Page> first;
    itk::SizeValueType  pages = 0;
    ForEachPage(GetFileName(), [&](TIFF * tiff) {
      if (pages++ == 0 && WouldItkMisread(tiff))
      {
        first.emplace(tiff);
      }
    });
    m_ReadsPages = first.has_value();
    if (!first)
    {
      TIFFImageIO::ReadImageInformation();
      return;
    }

    const OnExit restore([wasShown = GetGlobalWarningDisplay()] { SetGlobalWarningDisplay(wasShown); });
    GlobalWarningDisplayOff();
    try
    {
      TIFFImageIO::ReadImageInformation();
    }
    catch (const itk::ExceptionObject &) // It has the geometry before it gives up on the pixels.
    {
      Require(GetNumberOfDimensions() >= 2 && GetDimensions(0) == first->width);
    }
    Require(pages == (GetNumberOfDimensions() > 2 ? GetDimensions(2) : 1));
    SetComponentType(first->ComponentType());
    SetNumberOfComponents(first->samples);
    SetPixelType(first->samples == 1 ? itk::IOPixelEnum::SCALAR : itk::IOPixelEnum::VECTOR);
  }

  void
  Read(void * buffer) override
  {
    if (!m_ReadsPages)
    {
      TIFFImageIO::Read(buffer);
      return;
    }
    const auto   bytes = GetComponentSize();
    const Format format{ bytes == 1   ? PixelType::UInt8
                         : bytes == 2 ? PixelType::UInt16
                         : bytes == 4 ? PixelType::UInt32
                                      : PixelType::UInt64,
                         static_cast<int>(GetNumberOfComponents()) };
    View page = View::Interleaved(
      buffer, format, { {}, Convert<std::int64_t>(Triple<std::size_t>{ GetDimensions(0), GetDimensions(1), 1 }) });
    ForEachPage(GetFileName(), [&](TIFF * tiff) {
      ReadPage(tiff, page);
      page.data += page.Bytes();
    });
  }

private:
  bool m_ReadsPages = false;
};

/** libtiff takes a page's link to the next for zero if it is cut off. */
std::uint64_t
EndOfDirectory(TIFF * tiff)
{
  const bool    isBig = TIFFIsBigTIFF(tiff) != 0;
  const int     countBytes = isBig ? 8 : 2;
  std::ifstream file(TIFFFileName(tiff), std::ios::binary);
  file.seekg(static_cast<std::streamoff>(TIFFCurrentDirOffset(tiff)));
  std::uint64_t entries = 0;
  for (int i = 0; i < countBytes; ++i)
  {
    entries |= static_cast<std::uint64_t>(file.get()) << 8 * (TIFFIsBigEndian(tiff) != 0 ? countBytes - 1 - i : i);
  }
  return TIFFCurrentDirOffset(tiff) + countBytes + (isBig ? 20 * entries + 8 : 12 * entries + 4);
}

/** A count in the description that ImageJ writes; otherwise 1. */
long
CountFromImageJ(TIFF * tiff, const std::string & name)
{
  const auto * text = Field<const char *>(tiff, TIFFTAG_IMAGEDESCRIPTION);
  const char * line =
    text != nullptr && std::strncmp(text, "ImageJ=", 7) == 0 ? std::strstr(text, ('\n' + name + '=').c_str()) : nullptr;
  return line != nullptr ? std::strtol(line + name.size() + 2, nullptr, 10) : 1;
}
} // namespace

void
CheckTiffPages(const char * path)
{
  thread_local bool lostTag = false;
  lostTag = false;
  const OnExit restore([previous = TIFFSetWarningHandler([](const char *, const char * format, va_list) {
                          lostTag = lostTag || std::strstr(format, "IO error") != nullptr;
                        })] { TIFFSetWarningHandler(previous); });

  const std::uintmax_t size = std::filesystem::file_size(path);
  std::optional<Page>  first;
  long                 pages = 0;
  long                 promisedPages = 1;
  ForEachPage(path, [&](TIFF * tiff) {
    if (++pages == 1)
    {
      first.emplace(tiff);
      promisedPages = CountFromImageJ(tiff, "images");
      if (const long slices = CountFromImageJ(tiff, "slices");
          CountFromImageJ(tiff, "channels") > 1 || (1 < slices && slices < promisedPages))
      {
        PrintWarning(
          "the channels or frames of an ImageJ hyperstack count as slices; split them, or use a radius such as 2,2,0");
      }
    }
    if (Page(tiff).Fields() != first->Fields())
    {
      throw std::runtime_error("page " + std::to_string(pages) + " differs from the first in size or pixel type");
    }
    Require(!lostTag && EndOfDirectory(tiff) <= size);
    for (std::uint32_t part = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff); part-- > 0;)
    {
      Require(TIFFGetStrileOffset(tiff, part) + TIFFGetStrileByteCount(tiff, part) <= size);
    }
  });
  if (pages < promisedPages) // Beyond 4 GiB, ImageJ describes only the first page.
  {
    throw std::runtime_error("only " + std::to_string(pages) + " of its " + std::to_string(promisedPages) +
                             " ImageJ slices are TIFF pages; save it as BigTIFF or NRRD");
  }
}

itk::ImageIOBase::Pointer
MakeTiffReader()
{
  return TiffReader::New().GetPointer();
}
} // namespace cudafilters::cli
