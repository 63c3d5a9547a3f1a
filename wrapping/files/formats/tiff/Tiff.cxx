#include "wrapping/files/Pictures.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Parallel.h"
#include "wrapping/files/formats/Formats.h"
#include "wrapping/files/formats/tiff/Ome.h"
#include "wrapping/files/formats/tiff/TiffWriter.h"

#include <regex>

namespace cudafilters::files
{
namespace
{
/** MetaMorph's stacks count their planes in this tag, and have one page. */
constexpr std::uint16_t MetaMorphPlanes = 33629;

/** Such a file has further blocks, to which no tag leads. */
constexpr std::uint16_t MicroManagerMetadata = 51123;

/** Whether a tag says how the old pixels were stored, or holds offsets into the old file. */
bool
IsOfStorage(std::uint16_t tag, const TiffEntry & entry)
{
  constexpr std::uint16_t zeissLsm = 34412;
  const auto              isWithin = [tag](int first, int last) { return first <= tag && tag <= last; };
  return entry.type == TIFF_IFD || entry.type == TIFF_IFD8 || tag == TIFFTAG_FILLORDER || tag == TIFFTAG_STRIPOFFSETS ||
         isWithin(TIFFTAG_STRIPBYTECOUNTS, TIFFTAG_MAXSAMPLEVALUE) ||
         isWithin(TIFFTAG_FREEOFFSETS, TIFFTAG_FREEBYTECOUNTS) ||
         isWithin(TIFFTAG_GROUP3OPTIONS, TIFFTAG_GROUP4OPTIONS) || tag == TIFFTAG_PREDICTOR ||
         isWithin(TIFFTAG_TILEWIDTH, TIFFTAG_SUBIFD) || isWithin(TIFFTAG_SMINSAMPLEVALUE, TIFFTAG_SMAXSAMPLEVALUE) ||
         tag == TIFFTAG_JPEGTABLES || isWithin(TIFFTAG_JPEGPROC, TIFFTAG_REFERENCEBLACKWHITE) ||
         isWithin(TIFFTAG_IMAGEDEPTH, TIFFTAG_TILEDEPTH) || isWithin(MetaMorphPlanes - 1, MetaMorphPlanes + 2) ||
         tag == zeissLsm || tag == TIFFTAG_LERC_PARAMETERS;
}

/** The pages that are no thumbnails or masks. */
struct Pages
{
  std::vector<std::uint64_t> offsets;
  TiffPage                   page;
};

Pages
Survey(const Path & path, TiffHeader & header)
{
  TiffFile            tiff(path);
  const std::uint64_t fileBytes = std::filesystem::file_size(path);
  std::ifstream       stream(path, std::ios::binary);
  TiffDirectoryReader directories(stream);
  Pages               pages;
  bool                hasOthers = false;
  header.layout = directories.Layout();
  do
  {
    TiffDirectory tags = directories.Read(tiff.Offset());
    const bool    isExtra =
      (tiff.Field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    hasOthers = hasOthers || isExtra || tags.count(TIFFTAG_SUBIFD) > 0;
    if (isExtra)
    {
      continue;
    }
    pages.page = pages.offsets.empty() ? tiff.Page() : pages.page;
    pages.offsets.push_back(tiff.Offset());
    Require(tiff.Page().IsLike(pages.page),
            "page " + std::to_string(pages.offsets.size()) + " differs from the first in size or pixel type");
    Require(tags.count(MetaMorphPlanes) == 0 || tags[MetaMorphPlanes].bytes->size() <= 8,
            "MetaMorph's stacks are not supported");
    tiff.CheckPixels(fileBytes);
    for (auto entry = tags.begin(); entry != tags.end();)
    {
      entry = IsOfStorage(entry->first, entry->second) ? tags.erase(entry) : std::next(entry);
    }
    header.tags.push_back(std::move(tags));
  } while (tiff.GoToNext());

  Require(!pages.offsets.empty(), "it holds only thumbnails");
  if (hasOthers)
  {
    header.losses.emplace_back("the thumbnails, masks or reduced resolutions");
  }
  if (header.tags.front().count(MicroManagerMetadata) > 0)
  {
    header.losses.emplace_back("Micro-Manager's summary and index");
  }
  return pages;
}

std::string
DescriptionOf(const TiffDirectory & tags)
{
  const auto entry = tags.find(TIFFTAG_IMAGEDESCRIPTION);
  return entry == tags.end()
           ? ""
           : entry->second.bytes->c_str(); // NOLINT(readability-redundant-string-cstr): ends at a null.
}

ImageFile
Describe(const TiffFile &              tiff,
         const TiffDirectory &         tags,
         const TiffStack &             stack,
         const std::array<double, 2> & resolution)
{
  const TiffPage page = tiff.Page();
  const Format   format = page.DecodedFormat();
  const bool     isRgb = page.colors == PHOTOMETRIC_RGB || page.BecomesRgb();
  ImageFile      image = ImageFile::Picture(page.width, page.height, format, PixelKindOfPicture(format.channels));
  if (format.channels > 1 && !isRgb)
  {
    image.pixelKind = page.IsComplex() && page.samples == 1 ? itk::IOPixelEnum::COMPLEX : itk::IOPixelEnum::VECTOR;
  }
  image.axes.insert(image.axes.end(), stack.axes.begin(), stack.axes.end());
  image.millimetresPerUnit = stack.millimetresPerUnit;
  image.orientation = tiff.Field<std::uint16_t>(TIFFTAG_ORIENTATION);
  image.isCompressed = tiff.Field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE;

  const auto   unit = tiff.Field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
  const double millimetres = unit == RESUNIT_INCH ? 25.4 : unit == RESUNIT_CENTIMETER ? 10 : 0;
  const bool   hasResolution = tags.count(TIFFTAG_XRESOLUTION) > 0 && millimetres * resolution[0] * resolution[1] > 0;
  image.isCalibrated = stack.pixelSize || hasResolution;
  for (int axis = 0; axis < 2; ++axis)
  {
    image.axes[axis].spacing = stack.pixelSize ? (*stack.pixelSize)[axis]
                               : hasResolution ? millimetres / resolution[axis]
                                               : 1;
  }
  return image;
}

void
ReadPages(const Path &                       path,
          const std::vector<std::uint64_t> & offsets,
          const std::vector<std::size_t> &   pages,
          ImageFile &                        image)
{
  image.Allocate();
  const std::size_t        planeBytes = image.PixelBytes().size() / pages.size();
  std::vector<std::size_t> planes(pages.size());
  for (std::size_t plane = 0; plane < pages.size(); ++plane)
  {
    planes[pages[plane]] = plane;
  }

  // libtiff finds a page quickly only if it has seen those before, so each thread walks through the file once.
  const std::size_t threads = std::min(ThreadCount(), pages.size());
  ForEachInParallel(threads, [&](std::size_t thread) {
    TiffFile tiff(path);
    for (std::size_t page = pages.size() * thread / threads; page < pages.size() * (thread + 1) / threads; ++page)
    {
      tiff.GoOnTo(offsets[page]);
      tiff.ReadPixels(image.pixels.get() + planes[page] * planeBytes);
    }
  });
}

/** ImageJ's stacks beyond 4 GiB describe only their first page. */
void
ReadAsOneArray(OpenFile & file, const TiffFile & tiff, const Path & path, TiffHeader & header)
{
  const StoredPixels stored{
    { { path, tiff.PixelsOffset() } }, file.image.format.type, file.image.Bytes(), header.layout.endian
  };
  Require(!file.image.isCompressed && !header.hasPlanes && header.page.bits == 8 * SizeOf(stored.type) &&
            static_cast<double>(tiff.PixelsOffset()) + stored.bytes <=
              static_cast<double>(std::filesystem::file_size(path)),
          "it holds 1 of its " + std::to_string(header.pages.size()) + " ImageJ planes");

  TiffDirectory later;
  for (const std::uint16_t tag :
       { TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION, TIFFTAG_RESOLUTIONUNIT, TIFFTAG_COLORMAP, TIFFTAG_EXTRASAMPLES })
  {
    if (const auto entry = header.tags.front().find(tag); entry != header.tags.front().end())
    {
      later.insert(*entry);
    }
  }
  header.tags.resize(header.pages.size(), later);
  file.readPixels = [stored, pages = header.pages](ImageFile & image) {
    image.Allocate();
    const auto   planeBytes = static_cast<std::int64_t>(image.PixelBytes().size() / pages.size());
    const Extent size{ planeBytes / static_cast<std::int64_t>(SizeOf(stored.type)), 1, 1 };
    for (std::size_t plane = 0; plane < pages.size(); ++plane)
    {
      stored.ReadPart(
        size, pages[plane], View::Interleaved(image.pixels.get() + plane * planeBytes, { stored.type }, { {}, size }));
    }
  };
}

/** As ITK: a palette of greys gives one channel, and one that ends at 255 gives 8 bits. */
void
UsePalette(OpenFile & file, std::vector<Color> palette, bool keepsIndices, TiffHeader & header)
{
  const auto all = [&](auto test) { return std::all_of(palette.begin(), palette.end(), test); };
  const bool isGrey = all([](const Color & color) { return color[0] == color[1] && color[1] == color[2]; });
  const bool isNarrow = all([](const Color & color) { return (color[0] | color[1] | color[2]) < 256; });
  for (Color & color : palette)
  {
    std::for_each_n(color.begin(), isNarrow ? 3 : 0, [](std::uint16_t & component) { component *= 257; });
  }
  file.image.palette = palette;
  if (!keepsIndices)
  {
    ReadAsColors(file, { isNarrow ? PixelType::UInt8 : PixelType::UInt16, isGrey ? 1 : 3 });
    header.page.samples = file.image.format.channels;
    header.page.bits = isNarrow ? 8 : 16;
    header.page.colors = isGrey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    for (TiffDirectory & tags : header.tags)
    {
      tags.erase(TIFFTAG_COLORMAP);
      if (!isGrey && DescriptionOf(tags).rfind("{\"shape\"", 0) == 0) // That is tifffile's shape of the indices.
      {
        tags.erase(TIFFTAG_IMAGEDESCRIPTION);
      }
    }
  }
}

bool
IsNamedOme(const Path & path)
{
  return ExtensionOf(path.stem()) == ".ome";
}

bool
NeedsNewLayout(const ImageFile & image)
{
  return image.isPicked || image.cropOffset || image.isRegridded;
}

/** Whether a new header, with the old one's tags of text, says all that the old one did. */
bool
HasOnlyLayoutAndText(const TiffHeader & header)
{
  const auto isRenewed = [](const auto & tag) {
    const auto isWithin = [&](int first, int last) { return first <= tag.first && tag.first <= last; };
    return tag.second.type == TIFF_ASCII || isWithin(TIFFTAG_SUBFILETYPE, TIFFTAG_PHOTOMETRIC) ||
           isWithin(TIFFTAG_ORIENTATION, TIFFTAG_PLANARCONFIG) ||
           isWithin(TIFFTAG_RESOLUTIONUNIT, TIFFTAG_PAGENUMBER) || tag.first == TIFFTAG_SAMPLEFORMAT;
  };
  const TiffDirectory & tags = header.tags.front();
  const std::string     description = DescriptionOf(tags);
  return (header.page.colors == PHOTOMETRIC_MINISBLACK || header.page.colors == PHOTOMETRIC_RGB) &&
         header.losses.empty() &&
         (description.empty() || StartsWith(description, "ImageJ=") ||
          std::regex_match(description.substr(0, 100), std::regex(R"(\{"shape": \[[\d, ]*\]\}\s*)"))) &&
         std::all_of(tags.begin(), tags.end(), isRenewed);
}

class Tiff : public FormatWith<TiffHeader>
{
public:
  OpenFile
  Open(const Path & path, const ReadOptions & options) const override
  {
    const auto  header = std::make_shared<TiffHeader>();
    const Pages pages = Survey(path, *header);
    TiffFile    tiff(path);
    tiff.GoOnTo(pages.offsets.front());

    const std::array<double, 2> resolution{ tiff.Field<float>(TIFFTAG_XRESOLUTION),
                                            tiff.Field<float>(TIFFTAG_YRESOLUTION) };
    const TiffStack             stack =
      ParseTiffDescription(DescriptionOf(header->tags.front()), pages.page, pages.offsets.size(), resolution);
    OpenFile file{ Describe(tiff, header->tags.front(), stack, resolution) };
    file.image.header = header;
    file.warnings = stack.warnings;
    file.readPixels = [path, offsets = pages.offsets, order = stack.pages](ImageFile & image) {
      ReadPages(path, offsets, order, image);
    };

    header->pages = stack.pages;
    header->page = pages.page;
    header->hasPlanes =
      pages.page.samples > 1 && tiff.Field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    header->hasPredictor = tiff.HasPredictor();
    header->isPremultiplied = tiff.IsPremultiplied();
    header->isDescribed = stack.newDescription != "";
    if (stack.newDescription)
    {
      header->tags.front()[TIFFTAG_IMAGEDESCRIPTION].bytes = TiffEntry::Text(*stack.newDescription).bytes;
    }
    if (pages.page.BecomesRgb())
    {
      header->page = { pages.page.width, pages.page.height, 3, 8, SAMPLEFORMAT_UINT, PHOTOMETRIC_RGB };
      std::for_each(
        header->tags.begin(), header->tags.end(), [](TiffDirectory & tags) { tags.erase(TIFFTAG_EXTRASAMPLES); });
      if (pages.page.colors != PHOTOMETRIC_YCBCR)
      {
        file.warnings.emplace_back("its colours are converted to RGB of 8 bits");
      }
    }
    if (stack.pages.size() > pages.offsets.size())
    {
      ReadAsOneArray(file, tiff, path, *header);
    }
    if (pages.page.colors == PHOTOMETRIC_PALETTE && pages.page.samples == 1 && !stack.isMeasured)
    {
      UsePalette(file, tiff.Palette(), options.keepsIndices, *header);
    }
    return file;
  }

  bool
  KeepsHeader(const ImageFile & image, const Path & path) const override
  {
    const auto * header = image.HeaderAs<TiffHeader>();
    if (NeedsNewLayout(image))
    {
      return image.orientation == 1 && CanHold(image) && HasOnlyLayoutAndText(*header);
    }
    const bool isOme = DescriptionOf(header->tags.front()).find("OME>") != std::string::npos;
    const bool takesType = !header->page.IsComplex() && (!isOme || OmeHolds(image.format.type));
    return header->isDescribed && (isOme || !IsNamedOme(path)) && (takesType || !image.isRetyped);
  }

  bool
  CanHold(const ImageFile & image) const override
  {
    const Extent size = image.VolumeAt(0).region.Size();
    return std::max(size.x, size.y) <= UINT32_MAX && image.format.channels <= UINT16_MAX;
  }

  bool
  HoldsPalettes() const override
  {
    return true;
  }

  bool
  HoldsUnits() const override
  {
    return true;
  }

  void
  Write(const ImageFile & image, Draft & draft, Losses & losses) const override
  {
    const auto * header = image.HeaderAs<TiffHeader>();
    if (header != nullptr && !NeedsNewLayout(image))
    {
      losses = header->losses;
      WriteTiff(image, image.isRetyped ? header->WithType(image.format.type) : *header, draft.Main());
      return;
    }
    NoteLostPlace(image, losses);
    TiffHeader made = MakeTiffHeader(image, IsNamedOme(draft.Main()) && OmeHolds(image.format.type));
    for (const auto & [tag, entry] : header != nullptr ? header->tags.front() : TiffDirectory())
    {
      if (entry.type == TIFF_ASCII && tag != TIFFTAG_IMAGEDESCRIPTION)
      {
        made.tags.front().emplace(tag, entry);
      }
    }
    WriteTiff(image, made, draft.Main());
  }
};
} // namespace

const FileFormat &
TiffFormat()
{
  static const Tiff format;
  return format;
}
} // namespace cudafilters::files
