// MetaIO interprets the header. Its reader of pixels makes up those that are missing, and its writer drops fields.
#include "metaImage.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Deflate.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/TextHeader.h"

#include <iterator>
#include <sstream>

namespace cudafilters::files
{
namespace
{
namespace fs = std::filesystem;

/** In the order of PixelType. */
constexpr MET_ValueEnumType Types[] = { MET_UCHAR, MET_CHAR,       MET_USHORT,    MET_SHORT, MET_UINT,
                                        MET_INT,   MET_ULONG_LONG, MET_LONG_LONG, MET_FLOAT, MET_DOUBLE };

/** The last field of every header. */
constexpr const char * DataFileField = "ElementDataFile";

constexpr std::size_t MostAxes = 10;

std::string
FieldOf(std::string_view line)
{
  const std::string_view field = Trimmed(line.substr(0, line.find_first_of("=:")));
  return field == "Position" || field == "Origin" || field == "ImagePosition" ? "Offset"
         : field == "ElementByteOrderMSB"                                     ? "BinaryDataByteOrderMSB"
                                                                              : std::string(field);
}

class MetaHeader : public Header
{
public:
  /** Without ElementDataFile. */
  TextHeader lines{ FieldOf, " = " };
  bool       isScaled = false;

  Losses
  Detach(ImageFile & /*image*/) const override
  {
    return isScaled ? Losses{ "the function from pixels to intensities" } : Losses{};
  }
};

PixelType
PixelTypeOf(MET_ValueEnumType type)
{
  const std::string name = MET_ValueTypeName[type];
  int               bytes = 0;
  MET_SizeOfType(type, &bytes);
  Require(type > MET_NONE && type < MET_OTHER && bytes > 0, "its ElementType is unknown");
  if (StartsWith(name, "MET_FLOAT") || StartsWith(name, "MET_DOUBLE"))
  {
    return bytes == 4 ? PixelType::Float32 : PixelType::Float64;
  }
  return IntegerType(8 * bytes, !StartsWith(name, "MET_U"));
}

ImageFile
Describe(const MetaImage & meta)
{
  const int count = meta.NDims();
  ImageFile image{ {}, { PixelTypeOf(meta.ElementType()), std::max(meta.ElementNumberOfChannels(), 0) } };
  image.pixelKind = image.format.channels > 1 ? itk::IOPixelEnum::VECTOR : itk::IOPixelEnum::SCALAR;
  image.isInPatientSpace = true;
  image.isCompressed = meta.CompressedData();
  image.millimetresPerUnit = MillimetresPer(meta.DistanceUnitsName()).value_or(1);
  for (int i = 0; i < count; ++i)
  {
    Axis & axis = image.axes.emplace_back(Axis{ static_cast<std::size_t>(std::max(meta.DimSize(i), 0)),
                                                i < 3 ? Axis::Kind::Space : Axis::Kind::Other,
                                                std::abs(meta.ElementSpacing(i)) });
    (i < 3 ? image.origin[i] : axis.start) = meta.Position(i);
    if (i < 3)
    {
      std::copy_n(meta.TransformMatrix() + i * count, std::min(count, 3), axis.direction.begin());
      axis.direction =
        (axis.direction.is_zero() ? UnitVector(i) : axis.direction) * std::copysign(1.0, meta.ElementSpacing(i));
    }
  }
  return image;
}

/** ElementDataFile is "LIST", or "LIST 2D" with the dimension of each file. The names follow. */
std::vector<std::string>
ListedNames(const MetaImage & meta, std::istream & rest)
{
  const double stated = ToNumber(std::string_view(meta.ElementDataFileName()).substr(4)).value_or(0);
  double       count = 1;
  for (int axis = stated >= 1 && stated <= meta.NDims() ? static_cast<int>(stated) : meta.NDims() - 1;
       axis < meta.NDims();
       ++axis)
  {
    count *= meta.DimSize(axis);
  }
  std::vector<std::string> names;
  for (auto line = ReadLine(rest); line && static_cast<double>(names.size()) < count; line = ReadLine(rest))
  {
    if (!Trimmed(*line).empty())
    {
      names.emplace_back(Trimmed(*line));
    }
  }
  Require(static_cast<double>(names.size()) == count,
          "its list names " + std::to_string(names.size()) + " of " + ToText(count) + " data files");
  return names;
}

/** ElementDataFile is a pattern, and perhaps the first number, the last and the step. */
std::vector<std::string>
NumberedNames(const MetaImage & meta, const Path & folder)
{
  const std::string  text = meta.ElementDataFileName();
  const std::size_t  end = std::min(text.find(' ', text.find('%')), text.size());
  std::istringstream rest(text.substr(end));
  const std::vector  numbers(std::istream_iterator<long>(rest), {});
  const long         count = meta.DimSize(meta.NDims() - 1);
  const long         first = numbers.empty() ? 1 : numbers[0];
  const long         last = numbers.size() > 1 ? numbers[1] : first + count - 1;
  const long         step = numbers.size() > 2 ? numbers[2] : std::max((last - first) / std::max(count - 1, 1L), 1L);
  Require(step != 0 && (last - first) / step + 1 >= count, "its pattern names too few data files");

  std::vector<std::string> names;
  for (long i = 0; i < count && (names.empty() || fs::exists(folder / names.back())); ++i)
  {
    names.push_back(NumberedName(text.substr(0, end), first + i * step));
  }
  return names;
}

StoredPixels
Locate(const MetaImage & meta, const ImageFile & image, const Path & path, std::istream & rest)
{
  const std::string name = meta.ElementDataFileName();
  const Path        folder = path.parent_path();
  const auto        offset = static_cast<std::uint64_t>(std::max(meta.HeaderSize(), 0));
  StoredPixels      stored{ {},
                            image.format.type,
                            image.Bytes(),
                            meta.BinaryDataByteOrderMSB() ? Endian::Big : Endian::Little,
                            meta.CompressedData() ? Compression::Deflate : Compression::None,
                            meta.HeaderSize() == -1 && !meta.CompressedData() ? std::nullopt
                                                                              : std::optional<std::uint64_t>(0) };
  if (name == "LOCAL" || name == "Local" || name == "local")
  {
    stored.shares = { { path,
                        offset > 0   ? offset
                        : rest.eof() ? fs::file_size(path)
                                     : static_cast<std::uint64_t>(rest.tellg()) } };
  }
  else if (fs::is_regular_file(folder / name) || (!StartsWith(name, "LIST") && name.find('%') == std::string::npos))
  {
    const bool isZipped = !fs::exists(folder / name) && fs::exists(folder / (name + ".gz"));
    stored.shares = { { folder / (isZipped ? name + ".gz" : name), offset } };
    stored.compression = isZipped ? Compression::Deflate : stored.compression;
  }
  else
  {
    for (const std::string & each : StartsWith(name, "LIST") ? ListedNames(meta, rest) : NumberedNames(meta, folder))
    {
      stored.shares.push_back({ folder / each, offset });
    }
  }
  return stored;
}

void
ReadText(const StoredPixels & stored, ImageFile & image)
{
  image.Allocate();
  VisitPixelType(stored.type, [&](auto zero) {
    auto * next = reinterpret_cast<decltype(zero) *>(image.pixels.get());
    for (const StoredPixels::Share & share : stored.shares)
    {
      std::ifstream file(share.path, std::ios::binary);
      file.seekg(static_cast<std::streamoff>(share.offset));
      next = std::generate_n(next, image.SampleCount() / stored.shares.size(), [&] {
        long double number = 0;
        Require(static_cast<bool>(file >> number));
        return static_cast<decltype(zero)>(number);
      });
    }
  });
}

std::vector<double>
SizesOf(const ImageFile & image)
{
  std::vector<double> sizes(image.axes.size());
  std::transform(image.axes.begin(), image.axes.end(), sizes.begin(), std::mem_fn(&Axis::size));
  return sizes;
}

std::vector<double>
OffsetOf(const ImageFile & image)
{
  std::vector<double> offset(image.axes.size());
  std::transform(image.axes.begin(), image.axes.end(), offset.begin(), std::mem_fn(&Axis::start));
  std::copy_n(image.origin.begin(), image.SpaceAxisCount(), offset.begin());
  return offset;
}

void
SetGrid(TextHeader & lines, const ImageFile & image)
{
  const std::size_t   count = image.axes.size();
  std::vector<double> matrix(count * count);
  std::vector<double> spacing;
  for (std::size_t i = 0; i < count; ++i)
  {
    matrix[i * count + i] = 1;
    if (i < 3)
    {
      std::copy_n(image.axes[i].direction.begin(), std::min<std::size_t>(count, 3), &matrix[i * count]);
    }
    spacing.push_back(image.axes[i].spacing);
  }

  for (const char * outdated : { "Orientation", "Rotation", "AnatomicalOrientation", "ElementSize" })
  {
    lines.Remove(outdated);
  }
  lines.Set("TransformMatrix", Join(matrix));
  lines.Set("Offset", Join(OffsetOf(image)));
  lines.Set("ElementSpacing", Join(spacing));
  lines.Set("DimSize", Join(SizesOf(image)));
}

TextHeader
NewLines(const ImageFile & image)
{
  TextHeader lines(FieldOf, " = ");
  lines.Set("ObjectType", "Image");
  lines.Set("NDims", std::to_string(image.axes.size()));
  SetGrid(lines, image);
  if (image.format.channels > 1)
  {
    lines.Set("ElementNumberOfChannels", std::to_string(image.format.channels));
  }
  return lines;
}

TextHeader
LinesFor(const ImageFile & image)
{
  const auto * header = image.HeaderAs<MetaHeader>();
  TextHeader   lines = header != nullptr ? header->lines : NewLines(image.SpanningItsSpace());
  if (header == nullptr || image.isRetyped)
  {
    lines.Set("ElementType", MET_ValueTypeName[Types[static_cast<int>(image.format.type)]]);
  }
  if (header != nullptr && image.cropOffset)
  {
    lines.Set("DimSize", Join(SizesOf(image)));
    lines.Set("Offset", Join(OffsetOf(image)));
  }
  if (header != nullptr && image.isPicked)
  {
    lines.Set("NDims", std::to_string(image.axes.size()));
    lines.Set("ElementNumberOfChannels", std::to_string(image.format.channels));
    lines.Remove("CenterOfRotation");
  }
  if (header != nullptr && (image.isRegridded || image.isPicked))
  {
    SetGrid(lines, image);
  }
  if (image.pixels && (lines.Has("ElementMin") || lines.Has("ElementMax")))
  {
    const Range range = RangeOf({ image.pixels.get(), image.format.type }, image.SampleCount());
    lines.Set("ElementMin", ToText(range.least));
    lines.Set("ElementMax", ToText(range.greatest));
  }
  else // They are not known before the last slab.
  {
    lines.Remove("ElementMin");
    lines.Remove("ElementMax");
  }
  lines.Remove("HeaderSize");
  lines.Remove("CompressedDataSize");
  lines.Set("BinaryData", "True");
  lines.Set("BinaryDataByteOrderMSB", NativeEndian() == Endian::Big ? "True" : "False");
  lines.Set("CompressedData", image.isCompressed ? "True" : "False");
  return lines;
}

bool
IsDetached(const Draft & draft)
{
  return ExtensionOf(draft.Name()) == ".mhd";
}

/** MetaIO needs the compressed size, which is known only afterwards. An attached header leaves room for it. */
void
WriteCompressed(const ImageFile & image, Draft & draft)
{
  constexpr std::size_t mostDigits = 20;
  const Draft::DataFile data =
    IsDetached(draft) ? draft.AddDataFile(".zraw") : Draft::DataFile{ draft.Main(), "LOCAL" };
  auto headerOf = [&, lines = LinesFor(image)](std::uint64_t size) mutable {
    std::string digits = std::to_string(size);
    digits.resize(IsDetached(draft) ? digits.size() : mostDigits, ' ');
    lines.Set("CompressedDataSize", digits);
    lines.Set(DataFileField, data.reference);
    return lines.Text();
  };

  OutputFile file(data.draft);
  file.Write(IsDetached(draft) ? "" : headerOf(0));
  const std::uint64_t begin = file.Position();
  WriteDeflated(file, Wrapper::Zlib, { image.PixelBytes() });
  const std::string header = headerOf(file.Position() - begin);
  file.MoveTo(0);
  IsDetached(draft) ? WriteWholeFile(draft.Main(), header) : file.Write(header);
  file.Close();
}

class Meta : public FormatWith<MetaHeader>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & /*options*/) const override
  {
    const auto    header = std::make_shared<MetaHeader>();
    std::ifstream stream(path, std::ios::binary);
    std::string   dataFile;
    for (auto line = ReadLine(stream); line; line = dataFile.empty() ? ReadLine(stream) : std::nullopt)
    {
      Require(line->find('\0') == std::string::npos, NotOfItsFormat(path));
      if (FieldOf(*line) == DataFileField)
      {
        dataFile = *line;
      }
      else if (!Trimmed(*line).empty())
      {
        header->lines.Append(StartsWith(*line, "\xEF\xBB\xBF") ? line->substr(3) : *line);
      }
    }

    // MetaIO would copy free text of any length into small buffers, so it gets the lines without that.
    TextHeader understood = header->lines;
    for (const char * field : { "Comment", "Name", "ObjectSubType", "AcquisitionDate" })
    {
      understood.Remove(field);
    }
    std::stringbuf text(understood.Text() + dataFile + '\n');
    std::ifstream  source;
    source.std::istream::rdbuf(&text);
    MetaImage meta;
    Require(meta.ReadStream(0, &source, false) && meta.NDims() > 0, NotOfItsFormat(path));
    header->isScaled = meta.ElementToIntensityFunctionSlope() != 1 || meta.ElementToIntensityFunctionOffset() != 0;

    OpenFile file{ Describe(meta) };
    Require(file.image.Bytes() > 0, "the image has no pixels");
    const StoredPixels stored = Locate(meta, file.image, path, stream);
    file.image.header = header;
    file.companions = stored.Files();
    file.readPixels = [stored](ImageFile & image) { ReadText(stored, image); };
    if (meta.BinaryData() || stored.compression != Compression::None)
    {
      file.stored = stored;
      file.allowsParts = true;
      file.readPixels = [stored](ImageFile & image) { image.pixels = stored.Read(); };
    }
    return file;
  }

  bool
  KeepsHeader(const ImageFile & image, const Path & path) const override
  {
    return CanHold(image) || FileFormat::KeepsHeader(image, path);
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    return image.axes.size() - image.SpaceAxisCount() + 3 <= MostAxes;
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & /*losses*/) const override
  {
    if (image.isCompressed)
    {
      WriteCompressed(image, draft);
      return;
    }
    OutputFile file = BeginMetaImage(image, draft);
    file.Write(image.PixelBytes());
    file.Close();
  }
};
} // namespace

OutputFile
BeginMetaImage(const ImageFile & image, Draft & draft)
{
  TextHeader lines = LinesFor(image);
  if (IsDetached(draft))
  {
    const Draft::DataFile data = draft.AddDataFile(".raw");
    lines.Set(DataFileField, data.reference);
    WriteWholeFile(draft.Main(), lines.Text());
    return OutputFile(data.draft);
  }
  lines.Set(DataFileField, "LOCAL");
  OutputFile file(draft.Main());
  file.Write(lines.Text());
  return file;
}

const FileFormat &
MetaImageFormat()
{
  static const Meta format;
  return format;
}
} // namespace cudafilters::files
