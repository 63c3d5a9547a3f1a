#include "wrapping/files/formats/dicom/DicomInstance.h"

#include "gdcmImageHelper.h"
#include "gdcmMediaStorage.h"
#include "gdcmReader.h"
#include "vnl/vnl_cross.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/dicom/DicomMosaic.h"
#include "wrapping/files/formats/dicom/DicomTags.h"

#include <fstream>
#include <mutex>
#include <regex>

namespace cudafilters::files::dicom
{
namespace
{
constexpr const char * NoPixels = "the file is cut short or damaged, or has no pixels";

/** GDCM makes up the pixels of a file that is cut short. `position` is that of the pixel data's value: bytes of a
 * length, or items of that form and one that ends them. */
void
CheckLength(const Instance & instance, std::streamoff position)
{
  constexpr std::uint32_t undefinedLength = 0xFFFFFFFF;
  constexpr std::uint32_t endOfItems = 0xE0DDFFFE;

  const bool isBigEndian =
    instance.file->GetHeader().GetDataSetTransferSyntax().GetSwapCode() == gdcm::SwapCode::BigEndian;
  std::ifstream file(instance.path, std::ios::binary);
  const auto    next = [&] {
    std::string bytes(4, '\0');
    Require(file.read(bytes.data(), 4).good());
    return FromBytes(bytes, isBigEndian ? Endian::Big : Endian::Little);
  };
  file.seekg(position - 4);
  if (const std::uint64_t length = next(); length != undefinedLength)
  {
    if (instance.file->GetHeader().GetDataSetTransferSyntax().IsEncapsulated())
    {
      return; // The file mislabels its syntax. GDCM has coped, but lost its place.
    }
    const double samples = static_cast<double>(instance.columns * instance.rows * instance.frameCount) *
                           (instance.colors == "YBR_FULL_422" ? 2 : instance.stored.channels);
    RequireBytes(std::filesystem::file_size(instance.path), static_cast<double>(position + length));
    const double bytes = std::ceil(samples * instance.bitsAllocated / 8);
    RequireBytes(length, bytes);
    Require(static_cast<double>(length) - bytes <
              std::max(bytes / static_cast<double>(instance.frameCount), 2.0), // Padding.
            "it holds more frames than its NumberOfFrames says");
    return;
  }
  std::size_t items = 0;
  for (; next() != endOfItems; ++items)
  {
    file.seekg(static_cast<std::streamoff>(next()), std::ios::cur);
  }
  Require(items > instance.frameCount, "its pixel data lacks frames, or is a video"); // The first is a table.
}

/** GDCM knows where each kind of image keeps these, but only for its first frame. */
Frame
FirstFrame(const gdcm::File & file)
{
  static std::once_flag once;
  std::call_once(once, [] { // As ITK's reader does.
    gdcm::ImageHelper::SetForceRescaleInterceptSlope(true);
#if GDCM_MAJOR_VERSION * 10000 + GDCM_MINOR_VERSION * 100 + GDCM_BUILD_VERSION > 30023
    gdcm::ImageHelper::SetSecondaryCaptureImagePlaneModule(true);
#endif
  });
  const std::vector<double> origin = gdcm::ImageHelper::GetOriginValue(file);
  const std::vector<double> cosines = gdcm::ImageHelper::GetDirectionCosinesValue(file);
  const std::vector<double> rescale = gdcm::ImageHelper::GetRescaleInterceptSlopeValue(file);
  Frame                     frame{ Vector(origin.data()), {}, { rescale[1], rescale[0] } };
  frame.axes[0].direction = Vector(cosines.data());
  frame.axes[1].direction = Vector(cosines.data() + 3);
  return frame;
}

/** Ultrasound calibrates regions of its picture, not the whole. */
std::vector<double>
SpacingOf(const gdcm::File & file)
{
  const std::vector<double> stated = NumbersOf(file.GetDataSet(), PixelSpacing);
  std::vector<double>       spacing{ 1, 1, 1 };
  try
  {
    spacing = TextOf(file.GetDataSet(), Modality) == "US" ? spacing : gdcm::ImageHelper::GetSpacingValue(file);
  }
  catch (const std::exception &) // NOLINT(bugprone-empty-catch): GDCM insists on tags that the frames make unnecessary.
  {}
  spacing.resize(3, 1);
  if (spacing[0] == 1 && spacing[1] == 1 && stated.size() == 2)
  {
    std::reverse_copy(stated.begin(), stated.end(), spacing.begin());
  }
  std::replace(spacing.begin(), spacing.end(), 0.0, 1.0);
  return spacing;
}

/** Of one of the functional groups. */
gdcm::DataSet
GroupOf(const gdcm::DataSet & groups, const gdcm::Tag & sequence)
{
  const std::vector<gdcm::DataSet> items = ItemsOf(groups, sequence);
  return items.empty() ? gdcm::DataSet() : items.front();
}

void
ApplyGroups(const gdcm::DataSet & groups, Frame & frame)
{
  if (const auto position = NumbersOf(GroupOf(groups, PlanePositionSequence), ImagePosition); position.size() == 3)
  {
    frame.position = Vector(position.data());
  }
  if (const auto cosines = NumbersOf(GroupOf(groups, PlaneOrientationSequence), ImageOrientation); cosines.size() == 6)
  {
    frame.axes[0].direction = Vector(cosines.data());
    frame.axes[1].direction = Vector(cosines.data() + 3);
  }
  if (const auto spacing = NumbersOf(GroupOf(groups, PixelMeasuresSequence), PixelSpacing); spacing.size() == 2)
  {
    frame.axes[0].spacing = spacing[1];
    frame.axes[1].spacing = spacing[0];
  }
  const gdcm::DataSet transformation = GroupOf(groups, PixelValueTransformationSequence);
  if (const auto slope = NumbersOf(transformation, RescaleSlope),
      intercept = NumbersOf(transformation, RescaleIntercept);
      !slope.empty() && !intercept.empty())
  {
    frame.map = { slope[0], intercept[0] };
  }
  frame.segment =
    WordOf(GroupOf(groups, SegmentIdentificationSequence), ReferencedSegmentNumber).value_or(frame.segment);
  const gdcm::DataSet content = GroupOf(groups, FrameContentSequence);
  for (std::string_view bytes = BytesOf(content, DimensionIndexValues); bytes.size() >= 4; bytes.remove_prefix(4))
  {
    frame.indices.push_back(FromBytes(bytes.substr(0, 4), NativeEndian()));
  }
}

/** Cosines are rounded, and must still be at right angles. */
void
Straighten(std::array<Axis, 2> & axes)
{
  const Vector normal = vnl_cross_3d(axes[0].direction, axes[1].direction).normalize();
  Require(!normal.is_zero(), "its ImageOrientationPatient spans no plane");
  axes[0].direction = vnl_cross_3d(axes[1].direction, normal).normalize();
  axes[1].direction = vnl_cross_3d(normal, axes[0].direction);
}

bool
HasFramePositions(const gdcm::DataSet & tags)
{
  return GroupOf(GroupOf(tags, PerFrameFunctionalGroups), PlanePositionSequence).FindDataElement(ImagePosition);
}

Range
StoredRange(const Instance & instance)
{
  const double count = std::ldexp(1.0, static_cast<int>(instance.bitsStored));
  return IsSigned(instance.stored.type) ? Range{ -count / 2, count / 2 - 1 } : Range{ 0, count - 1 };
}
} // namespace

std::optional<Instance>
Instance::Read(const Path & path)
{
  gdcm::Reader reader;
  reader.SetFileName(path.string().c_str());
  Require(reader.ReadUpToTag(PixelData, { FloatPixelData, DoubleFloatPixelData, PixelData }), NoPixels);

  Instance              instance{ path, &reader.GetFile() };
  const gdcm::DataSet & tags = instance.Tags();
  instance.columns = WordOf(tags, Columns).value_or(0);
  instance.rows = WordOf(tags, Rows).value_or(0);
  instance.bitsAllocated = WordOf(tags, BitsAllocated).value_or(0);
  if (instance.columns * instance.rows * instance.bitsAllocated == 0)
  {
    const gdcm::FileMetaInformation & meta = instance.file->GetHeader();
    Require(!tags.IsEmpty() &&
              (!meta.FindDataElement(MediaStorageSopClassUid) || !gdcm::MediaStorage::IsImage(meta.GetMediaStorage())),
            NoPixels);
    return std::nullopt;
  }

  const std::vector<double> frames = NumbersOf(tags, NumberOfFrames);
  const bool                isReal = instance.bitsAllocated >= 32 && !tags.FindDataElement(BitsStored);
  Require(frames.empty() || frames[0] < 1 << 24, "its NumberOfFrames is damaged");
  instance.frameCount = frames.empty() || frames[0] < 1 ? 1 : static_cast<std::size_t>(frames[0]);
  instance.colors = TextOf(tags, PhotometricInterpretation);
  instance.bitsStored = std::min(WordOf(tags, BitsStored).value_or(instance.bitsAllocated), instance.bitsAllocated);
  instance.stored = { isReal ? (instance.bitsAllocated == 32 ? PixelType::Float32 : PixelType::Float64)
                             : IntegerType(instance.bitsAllocated, WordOf(tags, PixelRepresentation) == 1U),
                      static_cast<int>(WordOf(tags, SamplesPerPixel).value_or(1)) };
  Require(instance.bitsStored > 0 &&
            (instance.bitsAllocated == 1 || instance.bitsAllocated == 8 * SizeOf(instance.stored.type)),
          "pixels of " + std::to_string(instance.bitsAllocated) + " allocated bits are not supported");
  Require(instance.frameCount == 1 || !tags.FindDataElement(TotalPixelMatrixColumns),
          "its frames are the tiles of a slide, which is not supported");
  if (!isReal && !instance.file->GetHeader().GetDataSetTransferSyntax().IsEncoded())
  {
    CheckLength(instance, static_cast<std::streamoff>(reader.GetStreamCurrentPosition()));
  }
  if (IsMosaic(instance))
  {
    instance.mosaic = FindMosaic(instance, instance.Frames().front());
  }
  return instance;
}

bool
Instance::IsCapture() const
{
  return TextOf(Tags(), SopClassUid) == "1.2.840.10008.5.1.4.1.1.7";
}

bool
Instance::MayBeSigned() const
{
  // Computed radiography and secondary capture; and all forms of CT, MR, nuclear medicine and PET.
  static const std::regex classes(R"(1\.2\.840\.10008\.5\.1\.4\.1\.1\.(1|7|(2|4|20|128|130)(\.\d)?))");
  return IsSigned(stored.type) || std::regex_match(TextOf(Tags(), SopClassUid).substr(0, 64), classes);
}

Vector
Instance::FrameStep() const
{
  Frame frame = FirstFrame(*file);
  ApplyGroups(GroupOf(Tags(), SharedFunctionalGroups), frame);
  ApplyGroups(GroupOf(Tags(), PerFrameFunctionalGroups), frame);
  Straighten(frame.axes);
  return vnl_cross_3d(frame.axes[0].direction, frame.axes[1].direction) * SpacingOf(*file)[2];
}

std::optional<std::size_t>
Instance::FramesPerVolume() const
{
  const std::string_view pointers = BytesOf(Tags(), FrameIncrementPointer);
  if (frameCount == 1 || pointers.size() < 4 || HasFramePositions(Tags()))
  {
    return std::nullopt;
  }
  const std::string_view last = pointers.substr(pointers.size() - 4);
  const gdcm::Tag fastest(FromBytes(last.substr(0, 2), NativeEndian()), FromBytes(last.substr(2), NativeEndian()));
  if (fastest == SliceVector)
  {
    const std::size_t slices = WordOf(Tags(), NumberOfSlices).value_or(frameCount);
    Require(slices > 0 && frameCount % slices == 0, "its frames are no whole number of volumes");
    return slices;
  }

  // The times of a film or the angles of an X-ray; and in nuclear medicine, also detectors and energies.
  const std::uint16_t element = fastest.GetElement();
  const bool isTimeOrAngle = fastest.GetGroup() == FrameTime.GetGroup() &&
                             (element == 0x1063 || element == 0x1065 || element == 0x2003 || element == 0x2004);
  return isTimeOrAngle || fastest.GetGroup() == SliceVector.GetGroup() ? std::optional<std::size_t>(1) : std::nullopt;
}

std::vector<Frame>
Instance::Frames() const
{
  const std::vector<double> spacing = SpacingOf(*file);
  Frame                     common = FirstFrame(*file);
  common.axes[0] = { columns, Axis::Kind::Space, std::abs(spacing[0]), common.axes[0].direction };
  common.axes[1] = { rows, Axis::Kind::Space, std::abs(spacing[1]), common.axes[1].direction };
  ApplyGroups(GroupOf(Tags(), SharedFunctionalGroups), common);

  const std::vector<gdcm::DataSet> groups = ItemsOf(Tags(), PerFrameFunctionalGroups);
  const std::vector<double>        offsets = NumbersOf(Tags(), GridFrameOffsetVector);
  const Vector                     step = FrameStep();
  const std::size_t                perVolume = FramesPerVolume().value_or(frameCount);
  Require(groups.empty() || groups.size() >= frameCount, "it describes fewer frames than it holds");

  std::vector<Frame> frames(frameCount, common);
  for (std::size_t i = 0; i < frameCount; ++i)
  {
    Frame &      frame = frames[i];
    const Vector normal = vnl_cross_3d(frame.axes[0].direction, frame.axes[1].direction).normalize();
    frame.position +=
      offsets.size() >= frameCount ? normal * (offsets[i] - offsets[0]) : step * static_cast<double>(i % perVolume);
    ApplyGroups(groups.empty() ? gdcm::DataSet() : groups[i], frame);
    Straighten(frame.axes);
    frame.map = stored.channels > 1 || HasPalette() || !std::isnormal(frame.map.slope) ? LinearMap{} : frame.map;
    if (colors == "MONOCHROME1" && !IsFloatingPoint(stored.type))
    {
      const Range range = StoredRange(*this);
      frame.map = { -frame.map.slope, frame.map(range.least + range.greatest) };
    }
    if (bitsAllocated == 1)
    {
      frame.map = colors == "MONOCHROME1" ? LinearMap{ -255, 255 } : LinearMap{ 255 };
    }
  }
  return mosaic ? TilesOf(*mosaic, frames.front()) : frames;
}

std::optional<Range>
Instance::Padding() const
{
  const std::optional<unsigned int> word = WordOf(Tags(), PixelPaddingValue);
  if (!word || stored.channels > 1 || HasPalette() || IsFloatingPoint(stored.type))
  {
    return std::nullopt;
  }
  const auto valueOf = [this](unsigned int bits) -> double {
    return IsSigned(stored.type) ? static_cast<std::int16_t>(bits) : static_cast<int>(bits);
  };
  const auto [least, greatest] =
    std::minmax({ valueOf(*word), valueOf(WordOf(Tags(), PixelPaddingRangeLimit).value_or(*word)) });
  return Range{ least, greatest };
}

PixelType
Instance::TypeOf(const Frame & frame) const
{
  const Range  range = StoredRange(*this);
  const double first = frame.map(range.least);
  const double last = frame.map(range.greatest);
  if (IsFloatingPoint(stored.type) || frame.map.IsIdentity() || bitsAllocated == 1 ||
      (first == range.greatest && last == range.least))
  {
    return stored.type;
  }
  const double least = std::min(first, last);
  const double greatest = std::max(first, last);
  const double magnitude = least < 0 ? 2 * std::max(-least, greatest + 1) : greatest + 1;
  const bool   isWhole =
    frame.map.slope == std::trunc(frame.map.slope) && frame.map.intercept == std::trunc(frame.map.intercept);
  return isWhole && magnitude <= 0x1p32
           ? IntegerType(static_cast<std::size_t>(std::ceil(std::log2(magnitude))), least < 0)
           : PixelType::Float64;
}
} // namespace cudafilters::files::dicom
