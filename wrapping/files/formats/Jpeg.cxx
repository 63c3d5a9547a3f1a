#include <cstdio> // libjpeg's header needs it first.

#include "itk_jpeg.h"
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
using namespace std::string_view_literals;

constexpr std::string_view ExifPrefix = "Exif\0\0"sv;

/** By JFIF's number of the unit of density. */
constexpr double MillimetresPerUnit[] = { 0, 25.4, 10 };

struct Marker
{
  int         code;
  std::string data;
};

class JpegHeader : public Header
{
public:
  std::vector<Marker>              markers;
  int                              densityUnit = 0;
  std::array<int, 2>               density{ 1, 1 };
  std::vector<std::pair<int, int>> sampling; ///< Empty unless the file had luminance and chrominance.

  Losses
  Detach(ImageFile & /*image*/) const override
  {
    return {};
  }
};

/** Owns libjpeg's state for one file, in either direction. */
template <typename TState>
class JpegSession
{
public:
  JpegSession()
  {
    state.err = jpeg_std_error(&m_Errors);
    state.client_data = &jumps;
    m_Errors.error_exit = [](j_common_ptr common) {
      std::array<char, JMSG_LENGTH_MAX> message{};
      common->err->format_message(common, message.data());
      static_cast<Jumps *>(common->client_data)->Leave(message.data());
    };

    // After these warnings the library would make up pixels.
    m_Errors.emit_message = [](j_common_ptr common, int /*level*/) {
      const int code = common->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
      {
        common->err->error_exit(common);
      }
    };
  }
  JpegSession(const JpegSession &) = delete;
  JpegSession &
  operator=(const JpegSession &) = delete;
  ~JpegSession()
  {
    jpeg_destroy(reinterpret_cast<j_common_ptr>(&state));
  }

  TState state{};
  Jumps  jumps;

private:
  jpeg_error_mgr m_Errors{};
};

class JpegReader : private JpegSession<jpeg_decompress_struct>
{
public:
  explicit JpegReader(const Path & path)
    : m_File(std::fopen(path.string().c_str(), "rb"), std::fclose)
  {
    Require(m_File != nullptr);
    jumps.Run(CutShortOrDamaged, [&] {
      jpeg_create_decompress(&state);
      jpeg_stdio_src(&state, m_File.get());
      for (int i = 0; i <= 16; ++i)
      {
        jpeg_save_markers(&state, i < 16 ? JPEG_APP0 + i : JPEG_COM, 0xFFFF);
      }
      jpeg_read_header(&state, TRUE);
    });
    Require(state.data_precision == 8, "only JPEG files with 8 bits are supported");
  }

  bool
  HasInks() const
  {
    return state.out_color_space == JCS_CMYK;
  }

  ImageFile
  Describe() const
  {
    const int channels = HasInks() ? 3 : state.num_components;
    ImageFile image = ImageFile::Picture(
      state.image_width, state.image_height, { PixelType::UInt8, channels }, PixelKindOfPicture(channels));
    const auto header = std::make_shared<JpegHeader>();
    header->densityUnit = state.density_unit;
    header->density = { state.X_density, state.Y_density };
    for (int axis = 0; axis < 2 && (state.density_unit == 1 || state.density_unit == 2); ++axis)
    {
      image.isCalibrated = header->density[axis] > 0;
      image.axes[axis].spacing =
        header->density[axis] > 0 ? MillimetresPerUnit[state.density_unit] / header->density[axis] : 1;
    }
    for (int i = 0; i < channels && state.jpeg_color_space == JCS_YCbCr; ++i)
    {
      header->sampling.emplace_back(state.comp_info[i].h_samp_factor, state.comp_info[i].v_samp_factor);
    }
    for (jpeg_saved_marker_ptr saved = state.marker_list; saved != nullptr; saved = saved->next)
    {
      const std::string_view data(reinterpret_cast<const char *>(saved->data), saved->data_length);
      if (StartsWith(data, ExifPrefix))
      {
        image.orientation = ExifOrientation(data.substr(ExifPrefix.size()));
      }

      // The library writes the first two anew. The third points at further pictures in the old file.
      if (!StartsWith(data, "JFIF\0"sv) && saved->marker != JPEG_APP0 + 14 && !StartsWith(data, "MPF\0"sv) &&
          !(HasInks() && StartsWith(data, "ICC_PROFILE")))
      {
        header->markers.push_back({ saved->marker, std::string(data) });
      }
    }
    image.header = header;
    return image;
  }

  void
  ReadPixels(ImageFile & image)
  {
    image.format.channels = state.num_components;
    image.Allocate();
    jumps.Run(CutShortOrDamaged, [&] {
      jpeg_start_decompress(&state);
      while (state.output_scanline < state.output_height)
      {
        auto * row = reinterpret_cast<JSAMPROW>(image.pixels.get()) +
                     state.output_scanline * image.axes[0].size * image.format.channels;
        jpeg_read_scanlines(&state, &row, 1);
      }
      jpeg_finish_decompress(&state);
    });
    if (HasInks())
    {
      ConvertInksToRgb(image, true);
    }
  }

private:
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> m_File;
};

/** With the unit in which whole numbers come nearer to the spacing. */
JpegHeader
WithDensityOf(const ImageFile & image, JpegHeader header)
{
  const Spacing spacing = image.VolumeAt(0).spacing;
  // A picture that counted pixels goes on doing so.
  const bool countsPixels = header.densityUnit == 0 && (spacing.x == 1 || image.HeaderAs<JpegHeader>() != nullptr);
  double     leastError = countsPixels && spacing.x == spacing.y ? 0 : HUGE_VAL;
  for (const int unit : { 1, 2 })
  {
    std::array<int, 2> density{};
    double             error = 0;
    for (int axis = 0; axis < 2; ++axis)
    {
      const double exact = MillimetresPerUnit[unit] / spacing[axis];
      density[axis] = static_cast<int>(std::lround(std::clamp(exact, 1.0, 65535.0)));
      error += std::abs(density[axis] / exact - 1);
    }
    if (error < leastError)
    {
      std::tie(leastError, header.densityUnit, header.density) = std::tie(error, unit, density);
    }
  }
  return header;
}

class Jpeg : public FormatWith<JpegHeader>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & /*options*/) const override
  {
    const JpegReader reader(path);
    OpenFile         file{ reader.Describe(), [path](ImageFile & image) { JpegReader(path).ReadPixels(image); } };
    if (reader.HasInks())
    {
      file.warnings.emplace_back("CMYK is converted to RGB, without a colour profile");
    }
    return file;
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    const Extent size = image.VolumeAt(0).region.Size();
    return image.IsPicture() && image.format.type == PixelType::UInt8 &&
           std::max(size.x, size.y) <= JPEG_MAX_DIMENSION && (image.format.channels == 1 || image.format.channels == 3);
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & losses) const override
  {
    constexpr int    itksQuality = 95;
    const auto *     kept = image.HeaderAs<JpegHeader>();
    const JpegHeader header =
      kept != nullptr && !image.isRegridded ? *kept : WithDensityOf(image, kept != nullptr ? *kept : JpegHeader());
    const Extent size = image.VolumeAt(0).region.Size();
    NoteLostPlace(image, losses);

    unsigned char *                   bytes = nullptr;
    unsigned long                     count = 0;
    JpegSession<jpeg_compress_struct> session;
    jpeg_compress_struct &            state = session.state;
    session.jumps.Run("libjpeg failed", [&] {
      jpeg_create_compress(&state);
      jpeg_mem_dest(&state, &bytes, &count);
      state.image_width = size.x;
      state.image_height = size.y;
      state.input_components = image.format.channels;
      state.in_color_space = image.format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
      jpeg_set_defaults(&state);
      jpeg_set_quality(&state, itksQuality, TRUE);
      jpeg_simple_progression(&state);
      state.density_unit = header.densityUnit;
      state.X_density = header.density[0];
      state.Y_density = header.density[1];
      for (std::size_t i = 0; i < header.sampling.size(); ++i)
      {
        std::tie(state.comp_info[i].h_samp_factor, state.comp_info[i].v_samp_factor) = header.sampling[i];
      }

      jpeg_start_compress(&state, TRUE);
      for (const Marker & marker : header.markers)
      {
        jpeg_write_marker(
          &state, marker.code, reinterpret_cast<const JOCTET *>(marker.data.data()), marker.data.size());
      }
      for (std::int64_t y = 0; y < size.y; ++y)
      {
        auto * row = reinterpret_cast<JSAMPROW>(image.pixels.get()) + y * size.x * image.format.channels;
        jpeg_write_scanlines(&state, &row, 1);
      }
      jpeg_finish_compress(&state);
    });
    const std::unique_ptr<unsigned char, void (*)(void *)> owner(bytes, std::free);
    WriteWholeFile(draft.Main(), { reinterpret_cast<const char *>(bytes), count });
  }
};
} // namespace

const FileFormat &
JpegFormat()
{
  static const Jpeg format;
  return format;
}
} // namespace cudafilters::files
