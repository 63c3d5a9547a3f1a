#include "itk_png.h"
#include "wrapping/files/Pictures.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/Jumps.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/files/formats/tiff/TiffDirectory.h"

namespace cudafilters::files
{
namespace
{
constexpr double MillimetresPerMetre = 1000;

struct Chunk
{
  std::string name;
  std::string data;
};

class PngHeader : public Header
{
public:
  /** All but those of the size, the pixels and their palette or transparent colour. */
  std::vector<Chunk> chunks;
  int                colorType = 0;
  int                depth = 0;

  std::string_view
  Find(std::string_view name) const
  {
    const auto chunk =
      std::find_if(chunks.begin(), chunks.end(), [&](const Chunk & each) { return each.name == name; });
    return chunk == chunks.end() ? std::string_view() : std::string_view(chunk->data);
  }

  Losses
  Detach(ImageFile & /*image*/) const override
  {
    return {};
  }
};

[[noreturn]] void
OnError(png_structp png, png_const_charp message)
{
  static_cast<Jumps *>(png_get_error_ptr(png))->Leave(message);
}

void
OnWarning(png_structp /*png*/, png_const_charp /*message*/)
{}

/** Owns libpng's state for one file, in either direction. */
class PngSession
{
public:
  explicit PngSession(bool isReading)
    : m_IsReading(isReading)
  {
    png =
      (isReading ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, &jumps, OnError, OnWarning);
    info = png_create_info_struct(png);
    if (info == nullptr)
    {
      throw std::bad_alloc();
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, nullptr, -1); // Hands over the known ones unread too.
  }
  PngSession(const PngSession &) = delete;
  PngSession &
  operator=(const PngSession &) = delete;
  ~PngSession()
  {
    m_IsReading ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
  }

  Jumps       jumps;
  png_structp png = nullptr;
  png_infop   info = nullptr;

private:
  bool m_IsReading;
};

/** In the file's order of bytes, libpng's rows need swapping on most machines. */
void
UseNativeOrder(png_structp png)
{
  if (NativeEndian() == Endian::Little)
  {
    png_set_swap(png);
  }
}

class PngReader : private PngSession
{
public:
  PngReader(const Path & path, bool keepsIndices)
    : PngSession(true)
    , m_File(path, std::ios::binary)
  {
    jumps.Run(CutShortOrDamaged, [&] {
      png_set_read_fn(png, &m_File, [](png_structp self, png_bytep target, std::size_t bytes) {
        if (!static_cast<std::istream *>(png_get_io_ptr(self))->read(reinterpret_cast<char *>(target), bytes))
        {
          png_error(self, "it ends early");
        }
      });
      png_read_info(png, info);
      m_ColorType = png_get_color_type(png, info);
      m_Depth = png_get_bit_depth(png, info);
      m_ColorType == PNG_COLOR_TYPE_PALETTE && keepsIndices ? png_set_packing(png) : png_set_expand(png);
      UseNativeOrder(png);
      m_Passes = png_set_interlace_handling(png);
      png_read_update_info(png, info);
    });
  }

  ImageFile
  Describe() const
  {
    const Format format{ IntegerType(png_get_bit_depth(png, info), false), png_get_channels(png, info) };
    ImageFile    image = ImageFile::Picture(
      png_get_image_width(png, info), png_get_image_height(png, info), format, PixelKindOfPicture(format.channels));
    const std::shared_ptr<PngHeader> header = ReadHeader();
    image.header = header;
    image.orientation = ExifOrientation(header->Find("eXIf"));
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
    {
      image.palette = ReadPalette();
    }

    // ITK puts its spacing into sCAL, whatever the unit. Without one it counts pixels, and so does a bare sigma here.
    const std::string_view scale = header->Find("sCAL");
    const std::string_view density = header->Find("pHYs");
    if (!scale.empty())
    {
      image.isCalibrated = true;
      image.axes[0].spacing = ToNumber(scale.substr(1)).value_or(1);
      image.axes[1].spacing = ToNumber(scale.substr(scale.find('\0', 1) + 1)).value_or(1);
    }
    else if (density.size() == 9 && density.back() == PNG_RESOLUTION_METER)
    {
      const auto alongX = static_cast<double>(FromBytes(density.substr(0, 4), Endian::Big));
      const auto alongY = static_cast<double>(FromBytes(density.substr(4, 4), Endian::Big));
      image.isCalibrated = alongX * alongY > 0;
      image.millimetresPerUnit = alongX * alongY > 0 ? MillimetresPerMetre / alongX : 1;
      image.axes[1].spacing = alongX * alongY > 0 ? alongX / alongY : 1;
    }
    return image;
  }

  void
  ReadPixels(ImageFile & image)
  {
    image.Allocate();
    jumps.Run(CutShortOrDamaged, [&] {
      for (std::size_t row = 0, height = image.axes[1].size; row < m_Passes * height; ++row)
      {
        png_read_row(
          png, reinterpret_cast<png_bytep>(image.pixels.get()) + row % height * png_get_rowbytes(png, info), nullptr);
      }
      png_read_end(png, info);
    });
    image.header = ReadHeader(); // Chunks may follow the pixels.
  }

private:
  std::shared_ptr<PngHeader>
  ReadHeader() const
  {
    auto header = std::make_shared<PngHeader>();
    header->colorType = m_ColorType;
    header->depth = m_Depth;
    png_unknown_chunkp chunks = nullptr;
    for (int i = 0, count = png_get_unknown_chunks(png, info, &chunks); i < count; ++i)
    {
      header->chunks.push_back(
        { reinterpret_cast<const char *>(chunks[i].name), { chunks[i].data, chunks[i].data + chunks[i].size } });
    }
    return header;
  }

  std::vector<Color>
  ReadPalette() const
  {
    png_colorp colors = nullptr;
    png_bytep  opacities = nullptr;
    int        count = 0;
    int        opacityCount = 0;
    png_get_PLTE(png, info, &colors, &count);
    png_get_tRNS(png, info, &opacities, &opacityCount, nullptr);
    const auto         wide = [](png_byte value) { return static_cast<std::uint16_t>(257 * value); };
    std::vector<Color> palette(count);
    for (int i = 0; i < count; ++i)
    {
      palette[i] = {
        wide(colors[i].red), wide(colors[i].green), wide(colors[i].blue), wide(i < opacityCount ? opacities[i] : 255)
      };
    }
    return palette;
  }

  std::ifstream m_File;
  int           m_ColorType = 0;
  int           m_Depth = 0;
  std::size_t   m_Passes = 1;
};

std::vector<Chunk>
ChunksOfSpacing(const ImageFile & image)
{
  const Spacing spacing = image.InMillimetres().VolumeAt(0).spacing;
  const auto    density = [](double size) {
    return ToBytes(std::llround(std::clamp<double>(MillimetresPerMetre / size, 1, PNG_UINT_31_MAX)), 4, Endian::Big);
  };
  if (spacing.x == 1 && spacing.y == 1)
  {
    return {};
  }
  const Chunk resolution{ "pHYs", density(spacing.x) + density(spacing.y) + '\1' };
  if (image.millimetresPerUnit != 1) // Its lengths count pixels, and go on doing so.
  {
    return { resolution };
  }
  return { { "sCAL", '\1' + ToText(spacing.x) + '\0' + ToText(spacing.y) }, resolution };
}

std::vector<Chunk>
ChunksFor(const ImageFile & image, int colorType, int depth)
{
  const auto *       header = image.HeaderAs<PngHeader>();
  std::vector<Chunk> kept = header == nullptr || image.isRegridded ? ChunksOfSpacing(image) : std::vector<Chunk>();
  if (header == nullptr)
  {
    return kept;
  }
  std::copy_if(header->chunks.begin(), header->chunks.end(), std::back_inserter(kept), [&](const Chunk & chunk) {
    const auto isOneOf = [&](std::string_view names) { return names.find(chunk.name) != std::string_view::npos; };
    const bool isAlike = colorType == header->colorType && depth == header->depth;
    return !isOneOf("acTL fcTL fdAT hIST iDOT") && (isAlike || !isOneOf("bKGD sBIT")) &&
           !(image.isRegridded && isOneOf("sCAL pHYs oFFs"));
  });
  return kept;
}

void
SetPalette(PngSession & session, const ImageFile & image)
{
  // A filter may bring in an index that the palette lacked.
  const auto greatest =
    static_cast<std::size_t>(RangeOf({ image.pixels.get(), PixelType::UInt8 }, image.SampleCount()).greatest);
  const std::size_t      count = std::clamp<std::size_t>(image.palette.size(), greatest + 1, PNG_MAX_PALETTE_LENGTH);
  std::vector<png_color> colors(count);
  std::vector<png_byte>  opacities(count, 255);
  for (std::size_t i = 0; i < std::min(count, image.palette.size()); ++i)
  {
    const auto narrow = [&](int component) { return static_cast<png_byte>(image.palette[i][component] >> 8); };
    colors[i] = { narrow(0), narrow(1), narrow(2) };
    opacities[i] = narrow(3);
  }
  const bool isOpaque = *std::min_element(opacities.begin(), opacities.end()) == 255;
  session.jumps.Run("libpng failed", [&] {
    png_set_PLTE(session.png, session.info, colors.data(), static_cast<int>(count));
    if (!isOpaque)
    {
      png_set_tRNS(session.png, session.info, opacities.data(), static_cast<int>(count), nullptr);
    }
  });
}

class Png : public FormatWith<PngHeader>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & options) const override
  {
    OpenFile file{ PngReader(path, options.keepsIndices).Describe() };
    file.readPixels = [path, options](ImageFile & image) { PngReader(path, options.keepsIndices).ReadPixels(image); };
    if (!file.image.HeaderAs<PngHeader>()->Find("acTL").empty())
    {
      file.warnings.emplace_back("only the first picture of an animated PNG is read");
    }
    return file;
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    const PixelType type = image.format.type;
    return image.IsPicture() && image.format.channels <= 4 && (type == PixelType::UInt8 || type == PixelType::UInt16);
  }

  bool
  HoldsPalettes() const override
  {
    return true;
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & losses) const override
  {
    constexpr int colorTypes[] = {
      PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA
    };
    constexpr int            itksLevel = 4;
    const int                depth = 8 * static_cast<int>(SizeOf(image.format.type));
    const bool               hasPalette = !image.palette.empty() && depth == 8;
    const int                colorType = hasPalette ? PNG_COLOR_TYPE_PALETTE : colorTypes[image.format.channels - 1];
    const Extent             size = image.VolumeAt(0).region.Size();
    const std::vector<Chunk> chunks = ChunksFor(image, colorType, depth);
    NoteLostPlace(image, losses);

    OutputFile  file(draft.Main());
    PngSession  session(false);
    png_structp png = session.png;
    session.jumps.Run("libpng failed", [&] {
      const auto write = [](png_structp self, png_bytep bytes, std::size_t count) {
        static_cast<std::ostream *>(png_get_io_ptr(self))->write(reinterpret_cast<const char *>(bytes), count);
      };
      png_set_write_fn(png, &file.Stream(), write, [](png_structp) {});
      png_set_compression_level(png, itksLevel);
      png_set_IHDR(png,
                   session.info,
                   size.x,
                   size.y,
                   depth,
                   colorType,
                   PNG_INTERLACE_NONE,
                   PNG_COMPRESSION_TYPE_DEFAULT,
                   PNG_FILTER_TYPE_DEFAULT);
    });
    if (hasPalette)
    {
      SetPalette(session, image);
    }
    session.jumps.Run("libpng failed", [&] {
      const auto writeChunks = [&](bool followPalette) {
        for (const Chunk & chunk : chunks)
        {
          if ((chunk.name == "bKGD") == followPalette)
          {
            const auto bytes = [](const std::string & text) { return reinterpret_cast<png_const_bytep>(text.data()); };
            png_write_chunk(png, bytes(chunk.name), bytes(chunk.data), chunk.data.size());
          }
        }
      };
      png_write_info_before_PLTE(png, session.info);
      writeChunks(false);
      png_write_info(png, session.info);
      writeChunks(true);
      UseNativeOrder(png);
      for (std::int64_t y = 0; y < size.y; ++y)
      {
        png_write_row(png, reinterpret_cast<png_const_bytep>(image.pixels.get()) + y * size.x * image.format.Bytes());
      }
      png_write_end(png, nullptr);
    });
    file.Close();
  }
};
} // namespace

const FileFormat &
PngFormat()
{
  static const Png format;
  return format;
}
} // namespace cudafilters::files
