#include "gdcmUIDGenerator.h"
#include "gdcmWriter.h"
#include "itkGDCMImageIO.h"
#include "wrapping/files/Pictures.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Parallel.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/files/formats/ThroughItk.h"
#include "wrapping/files/formats/dicom/DicomClasses.h"
#include "wrapping/files/formats/dicom/DicomFolder.h"
#include "wrapping/files/formats/dicom/DicomMosaic.h"
#include "wrapping/files/formats/dicom/DicomPixels.h"
#include "wrapping/files/formats/dicom/DicomStack.h"
#include "wrapping/files/formats/dicom/DicomTags.h"

#include <mutex>

namespace cudafilters::files
{
namespace
{
using namespace dicom; // NOLINT(google-build-using-namespace)
namespace fs = std::filesystem;

/** GDCM's own messages are the source of an assertion. */
[[noreturn]] void
RefuseForGdcm()
{
  throw std::runtime_error("GDCM cannot make sense of it: it is damaged, or breaks the standard");
}

/** For each file, the index of its first frame; and last the count of all. */
std::vector<std::size_t>
FirstFrames(const Stack & stack)
{
  std::vector<std::size_t> firsts{ 0 };
  for (const Instance & instance : stack.instances)
  {
    firsts.push_back(firsts.back() + instance.PlaneCount());
  }
  return firsts;
}

void
ReadPixels(ImageFile & image)
try
{
  const auto                     stack = std::make_shared<Stack>(*image.HeaderAs<Stack>());
  const std::vector<std::size_t> firsts = FirstFrames(*stack);
  const std::size_t              count = image.SampleCount() / stack->frames.size();
  image.Allocate();
  ForEachInParallel(stack->instances.size(), [&](std::size_t number) {
    Instance &         instance = stack->instances[number];
    const StoredFrames stored = ReadFrames(instance);
    const Block        samples = Untiled(stored.samples, instance);
    instance.file = stored.file;
    for (std::size_t i = 0; i < instance.PlaneCount(); ++i)
    {
      const Stack::Placed & frame = stack->frames[firsts[number] + i];
      MapSamples({ samples.get() + i * count * SizeOf(instance.stored.type), instance.stored.type },
                 { image.pixels.get() + frame.plane * count * SizeOf(image.format.type), image.format.type },
                 count,
                 frame.map);
    }
  });
  image.header = stack;
}
catch (const gdcm::Exception &)
{
  RefuseForGdcm();
}

void
SeeToUnevenSlices(OpenFile & file, const Stack & stack, const Slices & slices, UnevenSlices wish)
{
  if (wish == UnevenSlices::Refuse)
  {
    const auto [slice, words] = slices.FindGap();
    const auto nameOf = [&](std::size_t plane) {
      return "'" + stack.InstanceOfPlane(plane).path.filename().string() + "'";
    };
    throw std::runtime_error(
      "its slices are uneven, or some are missing: after slice " + std::to_string(slice + 1) +
      (stack.instances.size() > 1 ? ", between " + nameOf(slice) + " and " + nameOf(slice + 1) : "") + ", " + words +
      "; --uneven-slices interpolate makes them even");
  }
  if (wish == UnevenSlices::Interpolate)
  {
    file.readPixels = [slices, stacked = file.image](ImageFile & image) {
      ImageFile stored = stacked;
      ReadPixels(stored);
      slices.Interpolate(stored, image);
    };
    file.image.axes[2] = slices.FineAxis();
    file.image.isRegridded = true;
  }
}

/** With `old`, the same one for all that this process makes of a series, so that its files stay together. */
std::string
NewUid(const std::string & old = "")
{
  static std::mutex                         mutex;
  static std::map<std::string, std::string> made;
  const std::lock_guard                     lock(mutex);
  const std::string                         fresh = gdcm::UIDGenerator().Generate();
  return old.empty() ? fresh : made.emplace(old, fresh).first->second;
}

/** What the new pixels make untrue. */
bool
IsOutdated(const gdcm::Tag & tag, bool losesPalette)
{
  const bool isGroupLength = tag.GetElement() == 0;
  return isGroupLength || tag.GetGroup() == PixelData.GetGroup() || tag == IconImageSequence ||
         tag == DigitalSignaturesSequence ||
         (losesPalette && RedPaletteDescriptor <= tag && tag <= SegmentedAlphaPaletteData);
}

/** Whether Retype can make its tags describe the image's pixels. */
bool
TakesType(const Stack & stack, const ImageFile & image)
{
  const Instance & first = stack.instances.front();
  const bool       isRescaledInGroups =
    first.Tags().FindDataElement(SharedFunctionalGroups) &&
    std::any_of(stack.frames.begin(), stack.frames.end(), [](const Frame & frame) { return !frame.map.IsIdentity(); });
  return !IsFloatingPoint(image.format.type) && SizeOf(image.format.type) <= 4 && !IsFloatingPoint(first.stored.type) &&
         !isRescaledInGroups && first.bitsAllocated > 1 &&
         (image.format.channels == 3 ? first.IsCapture() : first.colors == "MONOCHROME2");
}

/** Makes the stored values the pixels themselves, which lie in `range`, and sees to the tags that speak of the old
 * ones. Any class but a secondary capture prescribes the bits. */
void
Retype(Instance & instance, PixelType type, const Range & range, gdcm::DataSet & tags)
{
  instance.bitsAllocated = instance.bitsStored = instance.IsCapture() ? 8 * SizeOf(type) : instance.bitsAllocated;
  instance.stored.type = IntegerType(instance.bitsAllocated, IsSigned(type) && instance.MayBeSigned());
  if (tags.FindDataElement(RescaleSlope) || tags.FindDataElement(RescaleIntercept))
  {
    Set(tags, RescaleSlope, gdcm::VR::DS, "1");
    Set(tags, RescaleIntercept, gdcm::VR::DS, "0");
  }
  for (gdcm::Tag tag = SmallestImagePixelValue; tag <= PixelPaddingRangeLimit; tag.SetElement(tag.GetElement() + 1))
  {
    tags.Remove(tag);
  }
  const bool needsWindow = TextOf(tags, PresentationIntentType) == "FOR PRESENTATION";
  for (const gdcm::Tag & tag :
       { WindowCenter, WindowWidth, WindowExplanation, VoiLutFunction, ModalityLutSequence, VoiLutSequence })
  {
    tags.Remove(tag);
  }
  if (needsWindow)
  {
    Set(tags, WindowCenter, gdcm::VR::DS, ToText((range.least + range.greatest + 1) / 2));
    Set(tags, WindowWidth, gdcm::VR::DS, ToText(range.greatest - range.least + 1));
  }
}

void
WriteInstance(const Stack &     stack,
              std::size_t       number,
              std::size_t       firstFrame,
              const ImageFile & image,
              const Path &      path)
{
  Instance        instance = stack.instances[number];
  gdcm::Writer    writer;
  gdcm::DataSet & tags = writer.GetFile().GetDataSet();
  for (const gdcm::DataElement & element : instance.Tags().GetDES())
  {
    if (!IsOutdated(element.GetTag(), instance.HasPalette() && image.palette.empty()) &&
        element.GetTag().GetGroup() >= 8)
    {
      tags.Insert(element);
    }
  }
  Set(tags, SopInstanceUid, gdcm::VR::UI, NewUid());
  Set(tags, SeriesInstanceUid, gdcm::VR::UI, NewUid("series " + TextOf(tags, SeriesInstanceUid)));
  MarkAsDerived(tags);

  AnyImage plane = image.VolumeAt(0);
  plane.region.end.z = 1;
  std::vector<ResultFrame> frames;
  for (std::size_t i = 0; i < instance.PlaneCount(); ++i)
  {
    const Stack::Placed & frame = stack.frames[firstFrame + i];
    plane.pixels = Block(image.pixels, image.pixels.get() + frame.plane * plane.GetView().Bytes());
    frames.push_back({ plane, image.isRetyped ? LinearMap{} : frame.map.Inverse() });
  }
  if (image.isRetyped)
  {
    Retype(instance,
           image.format.type,
           RangeOf({ plane.pixels.get(), plane.format.type }, plane.GetView().Bytes() / SizeOf(plane.format.type)),
           tags);
  }
  if (instance.mosaic)
  {
    Images tiles;
    std::transform(frames.begin(), frames.end(), std::back_inserter(tiles), std::mem_fn(&ResultFrame::image));
    frames = { { Tiled(tiles, *instance.mosaic), frames.front().toStored } };
  }
  StoreFrames(instance, std::move(frames), tags);
  if (image.cropOffset)
  {
    SetWord(tags, Columns, plane.region.Size().x);
    SetWord(tags, Rows, plane.region.Size().y);
    const auto rounded = [&](int i) { return std::round(image.origin[i] * 1e6) / 1e6; }; // A number has 16 characters.
    if (tags.FindDataElement(ImagePosition))
    {
      Set(tags, ImagePosition, gdcm::VR::DS, Join({ rounded(0), rounded(1), rounded(2) }, "\\"));
    }
  }

  // Without their types, private tags can only be written as they came.
  const bool isImplicit = instance.file->GetHeader().GetDataSetTransferSyntax().IsImplicit() ||
                          instance.Tags().GetDataElement(Rows).GetVR() == gdcm::VR::INVALID;
  writer.GetFile().GetHeader().SetDataSetTransferSyntax(isImplicit ? gdcm::TransferSyntax::ImplicitVRLittleEndian
                                                                   : gdcm::TransferSyntax::ExplicitVRLittleEndian);
  OutputFile file(path);
  writer.SetStream(file.Stream());
  const bool isWritten = writer.Write();
  file.Close();
  Require(isWritten, "GDCM cannot write the input's tags again; it needs a SOPClassUID");
}

/** ITK makes a secondary capture of any image. */
void
WriteAfresh(const ImageFile & image, const Draft & draft, const FileFormat & format, Losses & losses)
{
  itk::ImageIOBase::Pointer io = NewImageIO<itk::GDCMImageIO>();
  io->SetMetaDataDictionary(RequiredTagsOfCapture(image));
  const ImageFile written = WriteWithItk(std::move(io), image, draft, format);
  const ImageFile wanted = image.WithSpaceAxes(3);
  bool            isInPlace = (written.origin - wanted.origin).magnitude() < 1e-3;
  for (std::size_t i = 0; i < (image.IsPicture() ? 2 : 3); ++i)
  {
    isInPlace = isInPlace && i < written.SpaceAxisCount() &&
                (written.axes[i].Step() - wanted.axes[i].Step()).magnitude() < 1e-3 * wanted.axes[i].spacing;
  }
  if (!isInPlace && image.isInPatientSpace)
  {
    losses.emplace_back("the image's position and direction");
  }
}

class Dicom : public FormatWith<Stack>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & options) const override
  try
  {
    std::vector<Instance> instances;
    if (fs::is_directory(path))
    {
      instances = ReadSeries(path, options.series);
    }
    else if (const std::optional<Instance> instance = Instance::Read(path))
    {
      instances = { *instance };
    }
    Require(!instances.empty(), "this DICOM file holds no image");

    const auto stack = std::make_shared<const Stack>(instances);
    OpenFile   file{ stack->image, ReadPixels };
    file.image.header = stack;
    std::transform(
      instances.begin(), instances.end(), std::back_inserter(file.companions), std::mem_fn(&Instance::path));
    if (stack->unevenSlices)
    {
      SeeToUnevenSlices(file, *stack, *stack->unevenSlices, options.unevenSlices);
    }
    if (instances.front().HasPalette())
    {
      file.image.palette = PaletteOf(instances.front());
      if (!options.keepsIndices)
      {
        ReadAsColors(file, { IntegerType(instances.front().bitsAllocated, false), 3 });
      }
    }
    return file;
  }
  catch (const gdcm::Exception &)
  {
    RefuseForGdcm();
  }

  bool
  KeepsHeader(const ImageFile & image, const Path & path) const override
  {
    const auto * stack = image.HeaderAs<Stack>();
    return (stack->instances.size() == 1 || fs::is_directory(path)) && !image.isRegridded && !image.turn &&
           !image.isPicked && (!image.cropOffset || stack->frames.size() == 1) &&
           (!image.isRetyped || TakesType(*stack, image));
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    const PixelType type = image.format.type;
    return image.VolumeCount() == 1 && SizeOf(type) <= 4 && !IsFloatingPoint(type) &&
           (!IsSigned(type) || (image.IsPicture() && image.format.channels == 1)) &&
           (image.format.channels == 1 || image.format.channels == 3);
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & losses) const override
  {
    const auto * stack = image.HeaderAs<Stack>();
    if (stack == nullptr)
    {
      WriteAfresh(image, draft, *this, losses);
      return;
    }
    const std::vector<std::size_t> firsts = FirstFrames(*stack);
    for (std::size_t i = 0; i < stack->instances.size(); ++i)
    {
      const Path & main = draft.Main();
      WriteInstance(
        *stack, i, firsts[i], image, fs::is_directory(main) ? main / stack->instances[i].path.filename() : main);
    }
  }
};
} // namespace

const FileFormat &
DicomFormat()
{
  static const Dicom format;
  return format;
}
} // namespace cudafilters::files
