// ITK reads and writes the rows. It refuses packed pixels, and keeps neither a palette nor the resolution.
#include "itkBMPImageIO.h"
#include "wrapping/files/Pictures.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/ThroughItk.h"

namespace cudafilters::files
{
namespace
{
/** Positions in a file with Windows' header, such as ITK writes. */
enum Field : std::uint8_t
{
  FileSize = 2,
  PixelsOffset = 10,
  InfoSize = 14,
  Width = 18,
  Height = 22,
  Depth = 28,
  Method = 30,
  ResolutionAlongX = 38,
  ResolutionAlongY = 42,
  ColorCount = 46,
  AfterHeader = 54
};

class BmpHeader : public Header
{
public:
  std::string bytes;

  std::uint32_t
  Number(Field field, std::size_t size = 4) const
  {
    return FromBytes(bytes.substr(field, size), Endian::Little);
  }

  Losses
  Detach(ImageFile & /*image*/) const override
  {
    return {};
  }
};

void
ReadPackedIndices(const Path & path, const BmpHeader & header, ImageFile & image)
{
  const int         bits = static_cast<int>(header.Number(Depth, 2));
  const std::size_t width = image.axes[0].size;
  const std::size_t height = image.axes[1].size;
  const bool        isBottomFirst = static_cast<std::int32_t>(header.Number(Height)) > 0;
  InputFile         file(path, Compression::None, header.Number(PixelsOffset));
  std::string       row(RoundUp<std::size_t>(width * bits, 32) / 8, '\0');
  image.Allocate();
  for (std::size_t y = 0; y < height; ++y)
  {
    file.Read(row.data(), row.size());
    UnpackBits(
      row.data(), bits, { image.pixels.get() + (isBottomFirst ? height - 1 - y : y) * width, PixelType::UInt8 }, width);
  }
}

/** Blue comes first. */
template <typename TBytes>
Color
ToColor(const TBytes & stored)
{
  const auto wide = [&](int i) { return static_cast<std::uint16_t>(257 * static_cast<std::uint8_t>(stored[i])); };
  return { wide(2), wide(1), wide(0), 0xFFFF };
}

OpenFile
OpenPacked(const Path & path, const std::shared_ptr<BmpHeader> & header)
{
  const std::uint32_t depth = header->Number(Depth, 2);
  const auto          size = [&](Field field) {
    return std::abs(std::int64_t{ static_cast<std::int32_t>(header->Number(field)) });
  };
  Require(depth > 0);
  OpenFile  file{ ImageFile::Picture(size(Width), size(Height), { PixelType::UInt8 }, itk::IOPixelEnum::SCALAR),
                  [path, header](ImageFile & image) { ReadPackedIndices(path, *header, image); } };
  InputFile table(path, Compression::None, InfoSize + std::uint64_t{ header->Number(InfoSize) });
  for (std::uint32_t i = 0; i < 1U << depth && (i == 0 || i != header->Number(ColorCount)); ++i)
  {
    std::array<char, 4> entry{};
    table.Read(entry.data(), entry.size());
    file.image.palette.push_back(ToColor(entry));
  }
  return file;
}

OpenFile
OpenWhole(const Path & path)
{
  const auto io = itk::BMPImageIO::New();
  io->SetExpandRGBPalette(false);
  OpenFile file = OpenWithItk(io.GetPointer(), path);
  for (std::size_t i = 0; io->GetIsReadAsScalarPlusPalette() && i < io->GetColorPalette().size(); ++i)
  {
    file.image.palette.push_back(ToColor(io->GetColorPalette()[i]));
  }
  return file;
}

class Bmp : public FormatWith<BmpHeader>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & options) const override
  {
    constexpr std::uint32_t bitFields = 3;
    const auto              header = std::make_shared<BmpHeader>();
    header->bytes = InputFile(path).ReadUpTo(AfterHeader);
    Require(header->bytes.size() == AfterHeader && header->bytes.rfind("BM", 0) == 0, NotOfItsFormat(path));
    RequireBytes(std::filesystem::file_size(path), header->Number(FileSize));

    const bool          isOfWindows = header->Number(InfoSize) >= AfterHeader - InfoSize;
    const std::uint32_t depth = isOfWindows ? header->Number(Depth, 2) : 8;
    const std::uint32_t method = isOfWindows ? header->Number(Method) : 0;
    Require(depth != 16 && (method == 0 || (depth == 8 && method == 1) || (depth == 32 && method == bitFields)),
            "BMP files with 16 bits or with this compression are not supported");

    OpenFile file = depth < 8 ? OpenPacked(path, header) : OpenWhole(path);
    if (method == 0)
    {
      const auto rowBytes = RoundUp<std::size_t>(file.image.axes[0].size * depth, 32) / 8;
      RequireBytes(std::filesystem::file_size(path),
                   header->Number(PixelsOffset) +
                     static_cast<double>(rowBytes) * static_cast<double>(file.image.axes[1].size));
    }
    file.image.isCalibrated = false;
    file.image.header = isOfWindows ? header : nullptr;
    if (!file.image.palette.empty() && !options.keepsIndices)
    {
      ReadAsColors(file, { PixelType::UInt8, 3 });
    }
    return file;
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    return image.IsPicture() && image.format.type == PixelType::UInt8 && image.format.channels != 2 &&
           image.format.channels <= 4;
  }

  bool
  HoldsPalettes() const override
  {
    return true;
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & losses) const override
  {
    NoteLostPlace(image, losses);
    ImageFile picture = image.WithSpaceAxes(2);
    picture.axes.resize(2);
    WriteWithItk(NewImageIO<itk::BMPImageIO>(), picture, draft, *this);

    std::fstream file(draft.Main(), std::ios::in | std::ios::out | std::ios::binary);
    if (const auto * header = image.HeaderAs<BmpHeader>())
    {
      const auto scaled = [&](Field field, const Axis & axis) {
        return ToBytes(std::llround(header->Number(field) / axis.spacing), 4, Endian::Little);
      };
      file.seekp(ResolutionAlongX) << scaled(ResolutionAlongX, picture.axes[0])
                                   << scaled(ResolutionAlongY, picture.axes[1]);
    }
    file.seekp(AfterHeader); // One channel has a table of 256 greys here.
    for (std::size_t i = 0; i < std::min<std::size_t>(image.palette.size(), 256); ++i)
    {
      const Color & color = image.palette[i];
      file << ToBytes((color[0] >> 8) << 16 | (color[1] >> 8) << 8 | color[2] >> 8, 4, Endian::Little);
    }
    Require(file.flush().good(), "the disk did not take all of it");
  }
};
} // namespace

const FileFormat &
BmpFormat()
{
  static const Bmp format;
  return format;
}
} // namespace cudafilters::files
