#include "wrapping/jobs/MaskFile.h"

#include "wrapping/jobs/Messages.h"

namespace cudafilters::jobs
{
using namespace files; // NOLINT(google-build-using-namespace)

namespace
{
ImageReader
OpenQuietly(const Path & path, bool takesIndices)
{
  const QuietLibraries quiet;
  return ImageReader(path, { "", takesIndices });
}

/** To a hundredth of a pixel, since headers round. A picture has no place. */
bool
LieTogether(const ImageFile & first, const ImageFile & second)
{
  if (!first.isInPatientSpace || !second.isInPatientSpace)
  {
    return std::max(first.orientation, 1) == std::max(second.orientation, 1);
  }
  const ImageFile a = first.InMillimetres();
  const ImageFile b = second.InMillimetres();
  double          distance = (a.origin - b.origin).magnitude();
  double          finest = a.axes.front().spacing;
  for (std::size_t axis = 0; axis < std::min(a.SpaceAxisCount(), b.SpaceAxisCount()); ++axis)
  {
    distance += (a.axes[axis].Step() - b.axes[axis].Step()).magnitude() * static_cast<double>(a.axes[axis].size - 1);
    finest = std::min(finest, a.axes[axis].spacing);
  }
  return distance <= finest / 100;
}

/** 1 where a pixel is neither black nor transparent. */
AnyImage
Flattened(const AnyImage & colors, bool hasAlpha)
{
  const int channels = colors.format.channels;
  AnyImage  flat = AnyImage{ { PixelType::UInt8 }, colors.dimension, colors.region }.Allocated();
  VisitPixelType(colors.format.type, [&](auto zero) {
    const auto   isSet = [zero](auto value) { return value != zero; };
    const auto * pixel = colors.Data<decltype(zero)>();
    std::generate_n(flat.Data<std::uint8_t>(), Volume(flat.region.Size()), [&] {
      const auto * first = std::exchange(pixel, pixel + channels);
      return std::any_of(first, pixel - (hasAlpha ? 1 : 0), isSet) && (!hasAlpha || isSet(pixel[-1]));
    });
  });
  return flat;
}
} // namespace

MaskFile::MaskFile(const Path & path, const ImageFile & input, Use use)
  : m_Reader(OpenQuietly(path, use == Use::Labels))
  , m_Volume(input.VolumeAt(0).WithoutPixels())
{
  const ImageFile & header = m_Reader.Header();
  if (!(header.VolumeAt(0).region == m_Volume.region) ||
      (header.VolumeCount() != 1 && header.VolumeCount() != input.VolumeCount()))
  {
    throw std::invalid_argument("it has " + header.Describe() + ", and the input " + input.Describe());
  }
  if (!LieTogether(header, input))
  {
    throw std::invalid_argument("its origin, spacing or direction differs from the input's");
  }
  m_Volume.format = header.format.channels == 1 || use != Use::Mask ? header.format : Format{ PixelType::UInt8 };
}

AnyImage
MaskFile::Read(std::size_t volume, const Region & region)
{
  const ImageFile & header = m_Reader.Header();
  const bool        readsPart = m_Reader.CanReadParts() && !(region == m_Volume.region);
  volume %= header.VolumeCount();
  if (!readsPart && !m_Whole.pixels)
  {
    const QuietLibraries quiet;
    m_Whole = m_Reader.Read();
  }
  AnyImage part = readsPart ? m_Reader.ReadPart(volume, region) : m_Whole.VolumeAt(volume);
  if (header.format.channels > m_Volume.format.channels)
  {
    const bool isPicture = !header.isInPatientSpace && header.format.channels == 2;
    part = Flattened(part, isPicture || header.pixelKind == itk::IOPixelEnum::RGBA);
  }
  return { m_Volume.format, m_Volume.dimension, part.region, m_Volume.spacing, part.pixels, m_Volume.placement };
}
} // namespace cudafilters::jobs
