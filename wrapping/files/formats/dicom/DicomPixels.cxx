#include "wrapping/files/formats/dicom/DicomPixels.h"

#include "gdcmImageHelper.h"
#include "gdcmImageReader.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/files/formats/dicom/DicomTags.h"

namespace cudafilters::files::dicom
{
namespace
{
std::size_t
SampleCount(const Instance & instance)
{
  return instance.columns * instance.rows * instance.frameCount * instance.stored.channels;
}

const gdcm::Tag &
PixelTagOf(PixelType type)
{
  return type == PixelType::Float32 ? FloatPixelData : type == PixelType::Float64 ? DoubleFloatPixelData : PixelData;
}

Block
Interleaved(const Block & planes, const Instance & instance)
{
  const auto channels = static_cast<std::size_t>(instance.stored.channels);
  return Permuted(
    planes, instance.stored.type, { instance.columns * instance.rows, channels, instance.frameCount }, { 1, 0, 2 });
}

/** The other bits of a sample may hold anything, such as an old overlay. */
void
KeepStoredBits(const Instance & instance, void * samples)
{
  const unsigned int bits = instance.bitsStored;
  if (bits < instance.bitsAllocated)
  {
    const std::uint64_t mask = (std::uint64_t{ 1 } << bits) - 1;
    const std::uint64_t sign = IsSigned(instance.stored.type) ? mask / 2 + 1 : 0;
    const unsigned int  shift =
      std::clamp(WordOf(instance.Tags(), HighBit).value_or(0), bits - 1, instance.bitsAllocated - 1) - (bits - 1);
    VisitPixelBits(instance.stored.type, [&](auto zero) {
      std::for_each_n(static_cast<decltype(zero) *>(samples), SampleCount(instance), [&](auto & sample) {
        sample = static_cast<decltype(zero)>(((sample >> shift & mask) ^ sign) - sign);
      });
    });
  }
}

/** By the equations of PS3.3, C.7.6.3.1.2. */
void
ConvertToRgb(const Instance & instance, void * samples)
{
  Require(!IsFloatingPoint(instance.stored.type) && instance.stored.channels == 3);
  const double half = std::ldexp(1.0, static_cast<int>(instance.bitsStored) - 1);
  VisitPixelBits(instance.stored.type, [&](auto zero) {
    using T = decltype(zero);
    const auto rounded = [&](double value) { return static_cast<T>(std::clamp(value + 0.5, 0.0, 2 * half - 1)); };
    for (T *pixel = static_cast<T *>(samples), *end = pixel + SampleCount(instance); pixel < end; pixel += 3)
    {
      const double y = pixel[0];
      const double blue = pixel[1] - half;
      const double red = pixel[2] - half;
      pixel[0] = rounded(y + 1.402 * red);
      pixel[1] = rounded(y - 0.114 * 1.772 / 0.587 * blue - 0.299 * 1.402 / 0.587 * red);
      pixel[2] = rounded(y + 1.772 * blue);
    }
  });
}

/** GDCM's own decoder for these fails on 32 bits and on frames that end within a byte. */
Block
Unpack(const Instance & instance, const gdcm::File & file)
{
  const gdcm::Tag &      tag = PixelTagOf(instance.stored.type);
  const std::string_view bytes = BytesOf(file.GetDataSet(), tag);
  const std::size_t      count = SampleCount(instance);
  const std::size_t      size = SizeOf(instance.stored.type);
  const bool sharesChrominance = instance.colors == "YBR_FULL_422" && size == 1 && instance.stored.channels == 3;
  RequireBytes(bytes.size(),
               std::ceil(static_cast<double>(count) * instance.bitsAllocated / (sharesChrominance ? 12 : 8)));

  Block  samples = AllocateBytes(count * size);
  auto * next = reinterpret_cast<char *>(samples.get());
  if (instance.bitsAllocated == 1)
  {
    for (std::size_t bit = 0; bit < count; ++bit)
    {
      next[bit] = static_cast<char>(bytes[bit / 8] >> bit % 8 & 1);
    }
    return samples;
  }
  if (sharesChrominance)
  {
    Require(instance.columns % 2 == 0);
    for (const char * pair = bytes.data(); pair < bytes.data() + count / 6 * 4; pair += 4)
    {
      const std::array both{ pair[0], pair[2], pair[3], pair[1], pair[2], pair[3] };
      next = std::copy(both.begin(), both.end(), next);
    }
    return samples;
  }

  bytes.copy(next, count * size);
  if (file.GetHeader().GetDataSetTransferSyntax().GetSwapCode() == gdcm::SwapCode::BigEndian && size > 2 &&
      tag == PixelData)
  {
    SwapBytes(next, count * size / 2, 2, Endian::Big); // GDCM has taken them for words of 16 bits.
    SwapBytes(next, count, size, Endian::Big);
  }
  return WordOf(instance.Tags(), PlanarConfiguration) == 1U ? Interleaved(samples, instance) : samples;
}

/** PS3.5, annex G: each frame has a segment of runs for each byte of each channel, the highest byte first. GDCM
 * scrambles channels of more than 8 bits. */
Block
DecodeRuns(const Instance & instance, const gdcm::File & file)
{
  constexpr std::size_t             mostSegments = 15;
  const gdcm::SequenceOfFragments * fragments = file.GetDataSet().GetDataElement(PixelData).GetSequenceOfFragments();
  const std::size_t                 pixels = instance.columns * instance.rows;
  const std::size_t                 segments = instance.stored.Bytes();
  Require(fragments != nullptr && fragments->GetNumberOfFragments() == instance.frameCount && segments <= mostSegments);

  Block samples = AllocateBytes(instance.frameCount * pixels * segments);
  for (std::size_t number = 0; number < instance.frameCount * segments; ++number)
  {
    const gdcm::ByteValue * value = fragments->GetFragment(number / segments).GetByteValue();
    Require(value != nullptr && value->GetLength() >= 4 * (mostSegments + 1));
    std::string_view runs(value->GetPointer(), value->GetLength());
    const auto       field = [&](std::size_t i) { return FromBytes(runs.substr(4 * i, 4), Endian::Little); };
    Require(field(0) == segments);
    runs.remove_prefix(std::min<std::size_t>(field(1 + number % segments), runs.size()));

    char * target = reinterpret_cast<char *>(samples.get()) + number / segments * pixels * segments + number % segments;
    for (std::size_t done = 0; done < pixels;)
    {
      Require(!runs.empty());
      const int         code = static_cast<std::int8_t>(runs.front());
      const std::size_t length = code == -128 ? 0 : std::abs(code) + 1;
      const std::size_t given = code >= 0 ? length : std::min<std::size_t>(length, 1);
      Require(runs.size() > given);
      for (std::size_t i = 0; i < length && done < pixels; ++i)
      {
        target[done++ * segments] = runs[code >= 0 ? 1 + i : 1];
      }
      runs.remove_prefix(1 + given);
    }
  }
  SwapBytes(samples.get(), SampleCount(instance), SizeOf(instance.stored.type), Endian::Big);
  return samples;
}

Range
StoredRangeOf(const std::vector<ResultFrame> & frames, std::size_t count)
{
  Range range{ HUGE_VAL, -HUGE_VAL };
  for (const auto & [image, toStored] : frames)
  {
    const Range own = RangeOf({ image.pixels.get(), image.format.type }, count);
    for (const double end : { std::round(toStored(own.least)), std::round(toStored(own.greatest)) })
    {
      range = { std::min(range.least, end), std::max(range.greatest, end) };
    }
  }
  return range;
}

/** A PET slice has a slope that just fits its own values, and a filter brings in those of its neighbours. */
void
FitSlope(const Instance & instance, ResultFrame & frame, const Range & range, gdcm::DataSet & tags)
{
  const bool   isSigned = IsSigned(instance.stored.type) || range.least < 0;
  const double room = std::ldexp(1.0, static_cast<int>(instance.bitsAllocated) - (isSigned ? 1 : 0)) - 1;
  const double excess = std::max(-range.least - 1, range.greatest) / room;
  if (excess > 1 && tags.FindDataElement(RescaleSlope) && instance.colors == "MONOCHROME2")
  {
    LinearMap         map = frame.toStored.Inverse();
    const std::string slope = ToText(map.slope * excess * 1.0001, 8); // With room for rounding.
    map.slope = ToNumber(slope).value_or(map.slope);
    frame.toStored = map.Inverse();
    Set(tags, RescaleSlope, gdcm::VR::DS, slope);
  }
}

void
SetRange(gdcm::DataSet & tags, const Range & range, const Instance & instance, PixelType type)
{
  const double greatest = std::max(-range.least - 1, range.greatest);
  const auto   needed = static_cast<unsigned int>(std::ceil(std::log2(greatest + 1))) + (IsSigned(type) ? 1 : 0);
  Require(needed <= 8 * SizeOf(type),
          "the result's values do not fit DICOM's " + std::to_string(8 * SizeOf(type)) + " bits; .nrrd can hold them");
  Require(needed <= instance.bitsStored || instance.colors != "MONOCHROME1",
          "the result's values do not fit its stored bits; .nrrd can hold them");

  const bool         wasExpanded = type != instance.stored.type && SizeOf(type) != SizeOf(instance.stored.type);
  const unsigned int bits = needed > instance.bitsStored || wasExpanded ? 8 * SizeOf(type) : instance.bitsStored;
  SetWord(tags, BitsStored, bits);
  SetWord(tags, HighBit, bits - 1);
  SetWord(tags, PixelRepresentation, IsSigned(type) ? 1 : 0);
  for (const auto & [tag, value] :
       { std::pair(SmallestImagePixelValue, range.least), std::pair(LargestImagePixelValue, range.greatest) })
  {
    if (tags.FindDataElement(tag))
    {
      SetWord(tags, tag, std::lround(value), IsSigned(type));
    }
  }
}
} // namespace

StoredFrames
ReadFrames(const Instance & instance)
{
  const gdcm::TransferSyntax & syntax = instance.file->GetHeader().GetDataSetTransferSyntax();
  const bool                   hasRuns = syntax == gdcm::TransferSyntax::RLELossless;
  const bool                   needsCodec = syntax.IsEncapsulated() && !hasRuns;
  const char * undecodable = "GDCM cannot decode its pixels, which are damaged or in a form that it lacks";
  Require(instance.bitsAllocated > 1 || !(hasRuns || needsCodec), "compressed pixels of one bit are not supported");

  gdcm::ImageReader decoder;
  gdcm::Reader      parser;
  gdcm::Reader &    reader = needsCodec ? decoder : parser;
  reader.SetFileName(instance.path.string().c_str());
  Require(reader.Read(), needsCodec ? undecodable : CutShortOrDamaged);

  StoredFrames frames{ nullptr, &reader.GetFile() };
  std::string  colors = instance.colors;
  if (needsCodec)
  {
    const gdcm::Image & image = decoder.GetImage();
    const std::size_t   bytes = SampleCount(instance) * SizeOf(instance.stored.type);
    Require(image.GetBufferLength() == bytes && image.GetColumns() == instance.columns, undecodable);
    frames.samples = AllocateBytes(bytes);
    Require(image.GetBuffer(reinterpret_cast<char *>(frames.samples.get())), undecodable);
    frames.samples = image.GetPlanarConfiguration() == 1 ? Interleaved(frames.samples, instance) : frames.samples;
    colors = Trimmed(image.GetPhotometricInterpretation().GetString());
  }
  else
  {
    frames.samples = hasRuns ? DecodeRuns(instance, *frames.file) : Unpack(instance, *frames.file);
  }

  KeepStoredBits(instance, frames.samples.get());
  Require(!StartsWith(colors, "YBR_PARTIAL"), "colours of the kind " + colors + " are not supported");
  if (StartsWith(colors, "YBR_FULL"))
  {
    ConvertToRgb(instance, frames.samples.get());
  }
  frames.file->GetDataSet().Remove(PixelTagOf(instance.stored.type));
  return frames;
}

std::vector<Color>
PaletteOf(const Instance & instance)
{
  Require(instance.bitsAllocated == 8 || instance.bitsAllocated == 16, "its palette has too many colours");
  std::vector<Color> palette(std::size_t{ 1 } << instance.bitsAllocated, { 0, 0, 0, 0xFFFF });
  for (std::uint16_t component = 0; component < 3; ++component)
  {
    // The count of entries, the first index, and the bits of an entry; PS3.3, C.7.6.3.1.5.
    const std::string_view descriptor =
      BytesOf(instance.Tags(), { 0x0028, static_cast<std::uint16_t>(0x1101 + component) });
    Require(descriptor.size() == 6, "its palette is missing");
    const auto        field = [&](std::size_t i) { return FromBytes(descriptor.substr(2 * i, 2), NativeEndian()); };
    const std::size_t count = field(0) == 0 ? 1 << 16 : field(0);

    std::string entries(BytesOf(instance.Tags(), { 0x0028, static_cast<std::uint16_t>(0x1201 + component) }));
    if (entries.empty()) // GDCM expands a segmented one.
    {
      unsigned int length = 0;
      entries.resize(2 * palette.size());
      gdcm::ImageHelper::GetLUT(*instance.file)
        ->GetLUT(static_cast<gdcm::LookupTable::LookupTableType>(component),
                 reinterpret_cast<unsigned char *>(entries.data()),
                 length);
      entries.resize(length);
    }
    const std::size_t size = std::min<std::size_t>(entries.size() / count, 2);
    Require(size > 0, "its palette is cut short");
    for (std::size_t index = 0; index < palette.size(); ++index)
    {
      const std::size_t   entry = std::clamp<std::size_t>(index, field(1), field(1) + count - 1) - field(1);
      const std::uint64_t value = FromBytes(std::string_view(entries).substr(entry * size, size), NativeEndian());
      palette[index][component] =
        static_cast<std::uint16_t>(size == 1 || (field(2) == 8 && value < 256) ? 257 * value : value);
    }
  }
  return palette;
}

void
StoreFrames(const Instance & instance, std::vector<ResultFrame> frames, gdcm::DataSet & tags)
{
  const Format      format = frames.front().image.format;
  const std::size_t count = Volume(frames.front().image.region.Size()) * format.channels;
  if (frames.size() == 1 && IsFloatingPoint(format.type) && !IsFloatingPoint(instance.stored.type))
  {
    FitSlope(instance, frames.front(), StoredRangeOf(frames, count), tags);
  }
  const Range range = StoredRangeOf(frames, count);

  PixelType type = instance.stored.type;
  if (!IsFloatingPoint(type) && instance.bitsAllocated > 1)
  {
    Require(range.least >= 0 || instance.MayBeSigned(),
            "the result has negative values, which this class of DICOM image does not allow; .nrrd can hold them");
    type = format.channels > 1 ? format.type : IntegerType(instance.bitsAllocated, IsSigned(type) || range.least < 0);
    SetWord(tags, BitsAllocated, static_cast<long>(8 * SizeOf(type)));
    SetRange(tags, range, instance, type);
  }
  Require(frames.size() * count * SizeOf(type) < UINT32_MAX, "DICOM holds less than 4 GiB of pixels in a file");

  std::string bytes(frames.size() * count * SizeOf(type), '\0');
  for (std::size_t i = 0; i < frames.size(); ++i)
  {
    MapSamples({ frames[i].image.pixels.get(), format.type },
               { &bytes[i * count * SizeOf(type)], type },
               count,
               frames[i].toStored);
  }
  if (instance.bitsAllocated == 1)
  {
    std::string packed((bytes.size() + 7) / 8, '\0');
    for (std::size_t bit = 0; bit < bytes.size(); ++bit)
    {
      packed[bit / 8] = static_cast<char>(packed[bit / 8] | bytes[bit] << bit % 8);
    }
    bytes = packed;
  }
  if (format.channels == 3)
  {
    SetWord(tags, SamplesPerPixel, 3);
    SetWord(tags, PlanarConfiguration, 0);
    Set(tags, PhotometricInterpretation, gdcm::VR::CS, "RGB");
  }
  using VR = gdcm::VR;
  Set(tags,
      PixelTagOf(type),
      type == PixelType::Float32   ? VR::OF
      : type == PixelType::Float64 ? VR::OD
      : SizeOf(type) == 1          ? VR::OB
                                   : VR::OW,
      bytes);
}
} // namespace cudafilters::files::dicom
