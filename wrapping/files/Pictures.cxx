#include "wrapping/files/Pictures.h"

#include "wrapping/files/bytes/Damage.h"

#include <limits>

namespace cudafilters::files
{
namespace
{
/** Calls `make(from, to, pixelCount)` to fill `result`, which then replaces the image. */
template <typename TMake>
void
Replace(ImageFile & image, ImageFile result, TMake make)
{
  if (image.pixels)
  {
    result.Allocate();
    make(image.pixels.get(), result.pixels.get(), image.SampleCount() / image.format.channels);
  }
  image = std::move(result);
}

ImageFile
InColors(ImageFile image, const Format & format)
{
  image.format = format;
  image.pixelKind = PixelKindOfPicture(format.channels);
  image.palette.clear();
  return image;
}

template <typename TIndex, typename TComponent>
void
LookUp(const std::vector<Color> & palette, const TIndex * indices, std::size_t count, TComponent * to, int channels)
{
  for (std::size_t i = 0; i < count; ++i)
  {
    Require(indices[i] < palette.size(), "the file is damaged: a pixel lies beyond its palette");
    for (int channel = 0; channel < channels; ++channel)
    {
      *to++ = static_cast<TComponent>(palette[indices[i]][channel] >> (16 - 8 * sizeof(TComponent)));
    }
  }
}

template <typename TVisit>
void
VisitByteOrWord(PixelType type, TVisit visit)
{
  SizeOf(type) == 1 ? visit(std::uint8_t{}) : visit(std::uint16_t{});
}

void
ApplyPalette(ImageFile & image, const Format & format)
{
  Replace(image, InColors(image, format), [&](const void * from, void * to, std::size_t count) {
    VisitByteOrWord(image.format.type, [&](auto index) {
      VisitByteOrWord(format.type, [&](auto component) {
        LookUp(image.palette,
               static_cast<const decltype(index) *>(from),
               count,
               static_cast<decltype(component) *>(to),
               format.channels);
      });
    });
  });
}
} // namespace

itk::IOPixelEnum
PixelKindOfPicture(int channels)
{
  using Kind = itk::IOPixelEnum;
  return channels == 1 ? Kind::SCALAR : channels == 3 ? Kind::RGB : channels == 4 ? Kind::RGBA : Kind::VECTOR;
}

void
ReadAsColors(OpenFile & file, const Format & format)
{
  file.readPixels = [indices = file.image, readIndices = file.readPixels, format](ImageFile & image) {
    image = indices;
    readIndices(image);
    ApplyPalette(image, format);
  };
  ApplyPalette(file.image, format);
}

void
TurnUpright(ImageFile & image)
{
  const int orientation = image.orientation;
  if (orientation < 2 || orientation > 8)
  {
    return;
  }
  const bool swapsAxes = orientation >= 5;
  const bool mirrorsRows = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirrorsColumns = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  ImageFile upright = image;
  upright.orientation = 1;
  if (swapsAxes)
  {
    std::swap(upright.axes[0].size, upright.axes[1].size);
    std::swap(upright.axes[0].spacing, upright.axes[1].spacing);
  }
  const auto width = static_cast<std::int64_t>(image.axes[0].size);
  const auto height = static_cast<std::int64_t>(image.axes[1].size);
  Replace(image, upright, [&](std::byte * from, std::byte * to, std::size_t count) {
    const Extent size{ width, height, static_cast<std::int64_t>(count) / width / height };
    View         stored = View::Interleaved(from, image.format, { {}, size });
    stored.data = stored.AddressOf({ mirrorsRows ? width - 1 : 0, mirrorsColumns ? height - 1 : 0, 0 });
    stored.stride = stored.stride * Extent{ mirrorsRows ? -1 : 1, mirrorsColumns ? -1 : 1, 1 };
    stored = swapsAxes ? stored.Transposed(0, 1) : stored;
    CopyOnHost(stored, View::Interleaved(to, image.format, stored.region));
  });
}

void
ConvertInksToRgb(ImageFile & image, bool areInverted)
{
  const int channels = image.format.channels;
  Replace(image, InColors(image, { image.format.type, 3 }), [&](const void * from, void * to, std::size_t count) {
    VisitByteOrWord(image.format.type, [&](auto zero) {
      using T = decltype(zero);
      constexpr std::uint32_t full = std::numeric_limits<T>::max();
      const auto              light = [&](std::size_t i) -> std::uint32_t {
        const T ink = static_cast<const T *>(from)[i];
        return areInverted ? ink : full - ink;
      };
      for (std::size_t i = 0; i < 3 * count; ++i)
      {
        const std::size_t pixel = i / 3 * channels;
        static_cast<T *>(to)[i] = static_cast<T>(light(pixel + i % 3) * light(pixel + 3) / full);
      }
    });
  });
}
} // namespace cudafilters::files
