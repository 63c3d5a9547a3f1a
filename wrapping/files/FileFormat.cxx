#include "wrapping/files/FileFormat.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"

namespace cudafilters::files
{
namespace
{
using namespace std::string_view_literals;

struct Row
{
  const FileFormat & (*format)();
  std::vector<std::string_view> extensions;
  std::vector<std::string_view> signatures{};
  std::size_t                   signatureOffset = 0;
};

constexpr std::size_t DicomPreambleBytes = 128;

/** The first match counts: a DICOM file's preamble may make it a TIFF file too. */
const std::vector<Row> &
Table()
{
  static const std::vector<Row> table{
    { DicomFormat, { ".dcm", ".dicom" }, { "DICM" }, DicomPreambleBytes },
    { NiftiFormat, { ".nii", ".nii.gz", ".hdr", ".hdr.gz", ".img", ".img.gz" } },
    { NiftiTextFormat, { ".nia" } },
    { NrrdFormat, { ".nrrd", ".nhdr" }, { "NRRD00" } },
    { MetaImageFormat, { ".mha", ".mhd" } },
    { TiffFormat, { ".tif", ".tiff" }, { "II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv } },
    { PngFormat, { ".png" }, { "\x89PNG" } },
    { JpegFormat, { ".jpg", ".jpeg" }, { "\xFF\xD8\xFF" } },
    { BmpFormat, { ".bmp" } },
    { VtkFormat, { ".vtk" } }
  };
  return table;
}

const Row *
RowOfName(const Path & path)
{
  const auto row = std::find_if(Table().begin(), Table().end(), [extension = ExtensionOf(path)](const Row & each) {
    return std::count(each.extensions.begin(), each.extensions.end(), extension) > 0;
  });
  return row == Table().end() ? nullptr : &*row;
}

bool
HasSignature(const std::string & start, const Row & row)
{
  return std::any_of(row.signatures.begin(), row.signatures.end(), [&](std::string_view signature) {
    return start.size() > row.signatureOffset && start.compare(row.signatureOffset, signature.size(), signature) == 0;
  });
}
} // namespace

std::vector<Path>
OpenFile::OtherFiles() const
{
  std::vector<Path> files = stored ? stored->Files() : std::vector<Path>();
  files.insert(files.end(), companions.begin(), companions.end());
  return files;
}

const FileFormat &
FormatOfFile(const Path & path)
{
  const Row *       named = RowOfName(path);
  const std::string start = InputFile(path).ReadUpTo(2 * DicomPreambleBytes);

  // Pixels may start with any bytes, and so may an .img file.
  const bool isPair = ExtensionOf(path) == ".img" && std::filesystem::exists(Path(path).replace_extension(".hdr"));
  for (const Row & row : Table())
  {
    if (!isPair && HasSignature(start, row))
    {
      return row.format();
    }
  }
  const std::uint64_t group = FromBytes(start.substr(0, 2), Endian::Little);
  if (named == nullptr && (group == 0x0002 || group == 0x0008)) // Older DICOM files have no preamble.
  {
    return DicomFormat();
  }
  Require(named == nullptr || named->signatures.empty() || named->format == DicomFormat, NotOfItsFormat(path));
  return FormatOfName(path);
}

const FileFormat &
FormatOfName(const Path & path)
{
  const Row * row = RowOfName(path);
  Require(row != nullptr, "not a known image format, such as .nii.gz, .nrrd, .mha, .tif or .png");
  return row->format();
}

std::string
NotOfItsFormat(const Path & path)
{
  return "the file is damaged, or no " + ExtensionOf(path) + " image";
}

void
NoteLostPlace(const ImageFile & image, Losses & losses)
{
  if (image.isInPatientSpace && !image.IsAtOrigin())
  {
    losses.emplace_back("the image's position and direction");
  }
}
} // namespace cudafilters::files
