#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Deflate.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/nrrd/NrrdHeader.h"

#include <limits>

namespace cudafilters::files
{
namespace
{
std::uint64_t
AfterLines(const StoredPixels::Share & share, unsigned int lines)
{
  std::ifstream file(share.path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(share.offset));
  for (; lines > 0; --lines)
  {
    Require(file.ignore(std::numeric_limits<std::streamsize>::max(), '\n').good());
  }
  return file.tellg();
}

std::vector<StoredPixels::Share>
SharesOf(const NrrdHeader & header, const Path & path)
{
  const NrrdIoState &              storage = header.Storage();
  std::vector<StoredPixels::Share> shares(storage.dataFNArr->len);
  for (unsigned int i = 0; i < shares.size(); ++i)
  {
    shares[i].path = path.parent_path() / storage.dataFN[i];
  }
  const int step = storage.dataFNStep;
  for (int i = 0; storage.dataFNFormat != nullptr && i <= (storage.dataFNMax - storage.dataFNMin) / step; ++i)
  {
    shares.push_back({ path.parent_path() / NumberedName(storage.dataFNFormat, storage.dataFNMin + i * step) });
  }
  if (shares.empty())
  {
    shares.push_back({ path, header.Bytes() });
  }
  for (StoredPixels::Share & share : shares)
  {
    share.offset = AfterLines(share, storage.lineSkip);
  }
  return shares;
}

/** Of the file's array, which holds this image. */
std::vector<std::size_t>
SizesOf(const ImageFile & image, const std::vector<std::size_t> & order)
{
  std::vector<std::size_t> sizes(order.size(), image.format.channels);
  auto                     place = order.rbegin();
  std::for_each(image.axes.rbegin(), image.axes.rend(), [&](const Axis & axis) { sizes[*place++] = axis.size; });
  return sizes;
}

Block
ReadText(const NrrdHeader & header, const StoredPixels & stored)
{
  Block             pixels = AllocateBytes(static_cast<std::size_t>(stored.bytes));
  const std::size_t each = static_cast<std::size_t>(stored.bytes) / stored.shares.size();
  const std::size_t count = each / SizeOf(stored.type);
  std::byte *       next = pixels.get();
  for (const StoredPixels::Share & share : stored.shares)
  {
    header.ReadText(share.path, share.offset + stored.skipped.value_or(0), next, count);
    if (header.Storage().encoding->endianMatters != 0)
    {
      SwapBytes(next, count, SizeOf(stored.type), stored.endian);
    }
    next += each;
  }
  return pixels;
}

TextHeader
KeptLines(const NrrdHeader & header, const ImageFile & image)
{
  TextHeader lines = image.isRegridded  ? header.LinesForGrid(image).value_or(header.Lines())
                     : image.cropOffset ? header.LinesForPart(image, *image.cropOffset)
                                        : header.Lines();
  if (image.turn && !image.turn->is_identity(1e-9))
  {
    header.TurnMeasurementFrame(lines, *image.turn);
  }
  if (image.isRetyped)
  {
    NrrdHeader::SetType(lines, image.format.type);
  }
  for (const auto & [key, value] : GrownSegmentExtents(header.Keys(), image))
  {
    lines.Remove(key + ":=");
    lines.Append(std::string(key).append(":=").append(value));
  }
  const bool losesSegments = header.Describe().holdsLabels && !image.holdsLabels;
  for (const auto & [key, value] : header.Keys())
  {
    if (losesSegments && StartsWith(key, "Segment"))
    {
      lines.Remove(key + ":=");
    }
  }
  return lines;
}

class NrrdFiles : public FormatWith<NrrdHeader>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & /*options*/) const override
  {
    const auto          header = std::make_shared<const NrrdHeader>(path);
    const NrrdIoState & storage = header->Storage();
    OpenFile            file{ header->Describe() };
    file.image.header = header;

    const StoredPixels stored{ SharesOf(*header, path),
                               file.image.format.type,
                               file.image.Bytes(),
                               storage.endian == airEndianBig ? Endian::Big : Endian::Little,
                               storage.encoding == nrrdEncodingGzip    ? Compression::Deflate
                               : storage.encoding == nrrdEncodingBzip2 ? Compression::Bzip2
                                                                       : Compression::None,
                               storage.byteSkip < 0 ? std::nullopt : std::optional<std::uint64_t>(storage.byteSkip) };
    const bool         isText = storage.encoding == nrrdEncodingAscii || storage.encoding == nrrdEncodingHex;
    file.companions = stored.Files();
    file.stored = isText ? std::nullopt : std::optional(stored);
    file.readPixels = [header, stored, isText](ImageFile & image) {
      const std::vector<std::size_t> order = header->AxisOrder();
      image.pixels =
        Permuted(isText ? ReadText(*header, stored) : stored.Read(), stored.type, SizesOf(image, order), order);
    };
    return file;
  }

  bool
  KeepsHeader(const ImageFile & image, const Path & path) const override
  {
    return FileFormat::KeepsHeader(image, path) &&
           (!image.isRegridded || image.HeaderAs<NrrdHeader>()->LinesForGrid(image));
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    return image.axes.size() - image.SpaceAxisCount() + 3 <= NRRD_SPACE_DIM_MAX;
  }

  bool
  HoldsUnits() const override
  {
    return true;
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & /*losses*/) const override
  {
    const auto * header = image.HeaderAs<NrrdHeader>();
    TextHeader   lines = header != nullptr ? KeptLines(*header, image) : NrrdHeader::LinesFor(image.SpanningItsSpace());
    ImageFile    stored = image;
    if (header != nullptr)
    {
      const std::vector<std::size_t> order = header->AxisOrder();
      stored.pixels = Unpermuted(image.pixels, image.format.type, SizesOf(image, order), order);
    }
    if (SizeOf(image.format.type) > 1)
    {
      lines.Set("endian", NativeEndian() == Endian::Big ? "big" : "little");
    }
    lines.Set("encoding", image.isCompressed ? "gzip" : "raw");

    Path pixelsPath = draft.Main();
    if (ExtensionOf(draft.Name()) == ".nhdr")
    {
      const Draft::DataFile data = draft.AddDataFile(image.isCompressed ? ".raw.gz" : ".raw");
      lines.Set("data file", data.reference);
      WriteWholeFile(draft.Main(), lines.Text());
      pixelsPath = data.draft;
    }
    OutputFile file(pixelsPath);
    file.Write(pixelsPath == draft.Main() ? lines.Text() + '\n' : "");
    image.isCompressed ? WriteDeflated(file, Wrapper::Gzip, { stored.PixelBytes() }) : file.Write(stored.PixelBytes());
    file.Close();
  }
};
} // namespace

const FileFormat &
NrrdFormat()
{
  static const NrrdFiles format;
  return format;
}
} // namespace cudafilters::files
