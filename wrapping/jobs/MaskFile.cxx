#include "wrapping/jobs/MaskFile.h"

#include "wrapping/catalog/Survey.h"
#include "wrapping/jobs/Messages.h"

namespace cudafilters::jobs
{
using namespace files; // NOLINT(google-build-using-namespace)

namespace
{
ImageReader
OpenQuietly(const Path & path, ReadOptions options, bool keepsIndices)
{
  options.series.clear();
  options.keepsIndices = keepsIndices;
  options.picks.isOneForAll = true;
  const QuietLibraries quiet;
  return ImageReader(path, options);
}

/** Whether two grids agree to a hundredth of a pixel, since headers round. A picture has no position to compare. */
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

MaskFile::MaskFile(const Path & path, Use use, const ReadOptions & options)
  : m_Reader(OpenQuietly(path, options, use == Use::Labels))
  , m_Volume(m_Reader.Header().VolumeAt(0))
{
  m_Volume.format = m_Volume.format.channels == 1 || use != Use::Mask ? m_Volume.format : Format{ PixelType::UInt8 };
}

std::string
MaskFile::FindMismatch(const ImageFile & other) const
{
  const ImageFile & header = m_Reader.Header();
  const std::string advice = header.VolumeCount() != 1 && header.VolumeCount() != other.VolumeCount()
                               ? ""
                               : "; move it to the input's grid with resample --like";
  if (!(header.VolumeAt(0).region == other.VolumeAt(0).region) ||
      (header.VolumeCount() != 1 && header.VolumeCount() != other.VolumeCount()))
  {
    return "it has " + header.Describe() + ", and the input " + other.Describe() + advice;
  }
  return LieTogether(header, other) ? "" : "its origin, spacing or direction differs from the input's" + advice;
}

void
MaskFile::Adopt(const AnyImage & image)
{
  m_Volume = { m_Volume.format, image.dimension, image.region, image.spacing, nullptr, image.placement };
}

Region
MaskFile::FindBoundingBox()
{
  Region box;
  for (std::size_t volume = 0; volume < m_Reader.Header().VolumeCount(); ++volume)
  {
    box = box.JoinedWith(catalog::FindBoundingBox(Read(volume, std::nullopt)));
  }
  return box;
}

AnyImage
MaskFile::Read(std::size_t volume, const std::optional<Region> & region)
{
  const ImageFile & header = m_Reader.Header();
  const Index       first = m_Volume.region.begin;
  const Region      wanted = region.value_or(m_Volume.region).CroppedTo(m_Volume.region);
  const bool        readsPart = m_Reader.CanReadParts() && !(wanted == m_Volume.region);
  volume %= header.VolumeCount();
  if (!readsPart && !m_Whole.pixels)
  {
    const QuietLibraries quiet;
    m_Whole = m_Reader.Read();
  }
  AnyImage part =
    readsPart ? m_Reader.ReadPart(volume, { wanted.begin - first, wanted.end - first }) : m_Whole.VolumeAt(volume);
  if (header.format.channels > m_Volume.format.channels)
  {
    const bool isPicture = !header.isInPatientSpace && header.format.channels == 2;
    part = Flattened(part, isPicture || header.pixelKind == itk::IOPixelEnum::RGBA);
  }
  return { m_Volume.format,  m_Volume.dimension, readsPart ? wanted : m_Volume.region,
           m_Volume.spacing, part.pixels,        m_Volume.placement };
}
} // namespace cudafilters::jobs
