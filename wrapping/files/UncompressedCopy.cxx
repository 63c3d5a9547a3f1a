#include "wrapping/files/UncompressedCopy.h"

#include "itksys/SystemTools.hxx"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Deflate.h"
#include "wrapping/files/bytes/InputFile.h"
#include "wrapping/files/formats/TextHeader.h"

#include <algorithm>
#include <array>
#include <future>

namespace cudafilters::files
{
namespace
{
/** The few lines of a text header that say how its pixels are stored. */
struct Dialect
{
  std::array<std::string_view, 2> extensions;
  std::string_view                separator;
  Wrapper                         wrapper;

  std::string_view              encodingField;
  std::string_view              plain;
  std::vector<std::string_view> deflated; ///< ITK writes the first.
  std::string_view              sizeField;
  std::string_view              dataField;
  std::string_view              deflatedExtension;

  /** Fields that move the start of the pixels. */
  std::vector<std::string_view> skips;
};

const Dialect *
DialectOf(const Path & file)
{
  static const auto & dialects = *new std::array{ Dialect{ { ".nrrd", ".nhdr" },
                                                           ": ",
                                                           Wrapper::Gzip,
                                                           "encoding",
                                                           "raw",
                                                           { "gzip", "gz" },
                                                           "",
                                                           "data file",
                                                           ".raw.gz",
                                                           { "byte skip", "line skip" } },
                                                  Dialect{ { ".mha", ".mhd" },
                                                           " = ",
                                                           Wrapper::Zlib,
                                                           "CompressedData",
                                                           "False",
                                                           { "True" },
                                                           "CompressedDataSize",
                                                           "ElementDataFile",
                                                           ".zraw",
                                                           { "HeaderSize" } } };
  const auto *        dialect = std::find_if(dialects.begin(), dialects.end(), [&](const Dialect & each) {
    return file.extension() == each.extensions.front() || file.extension() == each.extensions.back();
  });
  return dialect != dialects.end() ? dialect : nullptr;
}

bool
IsGzippedNifti(const Path & file)
{
  return file.extension() == ".gz" && file.stem().extension() == ".nii";
}

/** A header whose other lines stay as they are, to the byte. */
class StorageLines
{
public:
  /** NRRD's ends with an empty line or with the file, and MetaImage's with the name of the data. */
  StorageLines(const Path & file, const Dialect & dialect)
    : m_Dialect(dialect)
  {
    std::ifstream stream(file, std::ios::binary);
    for (std::string line; std::getline(stream, line);)
    {
      m_Lines.push_back(line);
      m_Bytes += line.size() + 1;
      if (dialect.sizeField.empty() ? line.empty() || line == "\r" : IsOf(line, dialect.dataField))
      {
        break;
      }
    }
  }

  std::size_t
  Bytes() const
  {
    return m_Bytes;
  }

  /** Empty if there is no such field. */
  std::string
  operator[](std::string_view field) const
  {
    const auto line = std::find_if(m_Lines.begin(), m_Lines.end(), [&](auto & each) { return IsOf(each, field); });
    return line == m_Lines.end() ? "" : std::string(Trimmed(line->substr(line->find_first_of(":=") + 1)));
  }

  /** Empty if the pixels follow the header. */
  std::string
  DataFile() const
  {
    const std::string name = (*this)[m_Dialect.dataField];
    return !m_Dialect.sizeField.empty() && Squeezed(name) == "local" ? "" : name;
  }

  void
  Set(std::string_view field, std::string_view value)
  {
    const std::string line = std::string(field).append(m_Dialect.separator).append(value);
    std::replace_if(m_Lines.begin(), m_Lines.end(), [&](auto & each) { return IsOf(each, field); }, line);
  }

  std::string
  Text() const
  {
    std::string text;
    std::for_each(m_Lines.begin(), m_Lines.end(), [&](const std::string & line) { text += line + '\n'; });
    return text;
  }

private:
  /** NRRD's fields ignore case and blanks. */
  static std::string
  Squeezed(std::string_view text)
  {
    std::string letters = itksys::SystemTools::LowerCase(std::string(text));
    letters.erase(std::remove(letters.begin(), letters.end(), ' '), letters.end());
    return letters;
  }

  /** A user's own key has ":=" after it. */
  static bool
  IsOf(const std::string & line, std::string_view field)
  {
    const std::size_t end = line.find_first_of(":=");
    return end != std::string::npos && line.compare(end, 2, ":=") != 0 &&
           Squeezed(line.substr(0, end)) == Squeezed(field);
  }

  const Dialect &          m_Dialect;
  std::vector<std::string> m_Lines;
  std::size_t              m_Bytes = 0;
};

/** A file in memory can take half as long to fill as its content to decompress, so another thread writes. */
void
CopyContent(InputFile && source, OutputFile & target, std::uint64_t mostBytes)
{
  constexpr std::size_t pieceBytes = std::size_t{ 2 } << 20;
  std::vector<char>     twoPieces(2 * pieceBytes);
  std::future<void>     written = std::async(std::launch::deferred, [] {});
  for (std::size_t turn = 0; written.valid(); ++turn)
  {
    char * const           room = twoPieces.data() + turn % 2 * pieceBytes;
    const std::string_view piece(room, source.ReadUpTo(room, pieceBytes));
    written.get();
    Require(target.Position() + piece.size() <= mostBytes);
    if (!piece.empty())
    {
      written = std::async([&target, piece] { target.Write(piece); });
    }
  }
  target.Close();
}

bool
IsUsuallyDeflated(const StorageLines & lines, const Dialect & dialect)
{
  const std::string data = lines.DataFile();
  return std::count(dialect.deflated.begin(), dialect.deflated.end(), lines[dialect.encodingField]) > 0 &&
         std::all_of(dialect.skips.begin(), dialect.skips.end(), [&](auto field) { return lines[field].empty(); }) &&
         lines["BinaryData"] != "False" && !StartsWith(data, "LIST") && data.find('%') == std::string::npos;
}

void
DeflateWithHeader(const Path & copy, const Path & file, const Dialect & dialect, std::uint64_t pixelBytes)
{
  StorageLines lines(copy, dialect);
  Require(lines[dialect.encodingField] == dialect.plain && lines["BinaryData"] != "False");
  const Path          data = lines.DataFile();
  const Path          name = file.filename().replace_extension(dialect.deflatedExtension);
  const Path          source = data.empty() ? copy : copy.parent_path() / data;
  const std::uint64_t offset = data.empty() ? lines.Bytes() : 0;
  Require(!data.has_parent_path() && file_size(source) == offset + pixelBytes);

  // MetaImage's header holds the compressed size, so pixels that follow it have to wait.
  const bool                  waits = data.empty() && !dialect.sizeField.empty();
  const internal::UnnamedFile waiting;
  const Path                  target = waits ? waiting.Path() : data.empty() ? file : file.parent_path() / name;
  OutputFile                  pixels(target);
  lines.Set(dialect.encodingField, dialect.deflated.front());
  pixels.Write(data.empty() && !waits ? lines.Text() : "");
  WriteDeflated(pixels, dialect.wrapper, source, offset);
  const std::string size = std::to_string(pixels.Position());
  pixels.Close();

  if (!dialect.sizeField.empty())
  {
    lines.Set(dialect.encodingField,
              std::string(dialect.deflated.front()) + '\n' + std::string(dialect.sizeField).append(dialect.separator) +
                size);
  }
  if (waits)
  {
    OutputFile whole(file);
    whole.Write(lines.Text());
    CopyContent(InputFile(target), whole, UINT64_MAX);
  }
  else if (!data.empty())
  {
    lines.Set(dialect.dataField, name.string());
    WriteWholeFile(file, lines.Text());
  }
}
} // namespace

UncompressedCopy::UncompressedCopy(Path file, std::uint64_t pixelBytes)
  : m_File(std::move(file))
  , m_PixelBytes(pixelBytes)
  , m_Copy(AddFile(IsGzippedNifti(m_File) ? ".nii" : m_File.extension()))
  , m_Pixels(AddFile(".raw"))
{}

Path
UncompressedCopy::AddFile(const Path & extension)
{
  Path link = (m_Folder.Path() / "image").replace_extension(extension);
  create_symlink(m_Storage.emplace_back().Path(), link);
  return link;
}

std::unique_ptr<UncompressedCopy>
UncompressedCopy::ForReading(const Path & file, std::uint64_t pixelBytes)
try
{
  constexpr std::uint64_t roomForHeader = 64 << 20;
  const std::uint64_t     mostBytes =
    std::min<std::uint64_t>(pixelBytes + roomForHeader, internal::UnnamedFile::RoomBytes());
  const Dialect * dialect = DialectOf(file);

  // niftilib takes the pixels from x.nii if that lies beside x.nii.gz.
  if (IsGzippedNifti(file) && is_regular_file(file) && !exists(Path(file).replace_extension()))
  {
    auto       copy = std::make_unique<UncompressedCopy>(file, pixelBytes);
    OutputFile output(copy->Name());
    CopyContent(InputFile(file, Compression::Deflate), output, mostBytes);
    return copy;
  }
  if (dialect == nullptr || !is_regular_file(file))
  {
    return nullptr;
  }

  StorageLines lines(file, *dialect);
  if (!IsUsuallyDeflated(lines, *dialect))
  {
    return nullptr;
  }
  auto       copy = std::make_unique<UncompressedCopy>(file, pixelBytes);
  const Path data = lines.DataFile();
  OutputFile output(data.empty() ? copy->Name() : copy->m_Pixels);
  lines.Set(dialect->encodingField, dialect->plain);
  if (data.empty())
  {
    output.Write(lines.Text());
  }
  else
  {
    lines.Set(dialect->dataField, copy->m_Pixels.filename().string());
    WriteWholeFile(copy->Name(), lines.Text());
  }
  CopyContent(
    InputFile(data.empty() ? file : file.parent_path() / data, Compression::Deflate, data.empty() ? lines.Bytes() : 0),
    output,
    mostBytes);
  return copy;
}
catch (const std::runtime_error &)
{
  return nullptr;
}

std::unique_ptr<UncompressedCopy>
UncompressedCopy::ForWriting(const Path & file, const WriterSettings & settings, std::uint64_t pixelBytes)
try
{
  constexpr int     highestLevel = 6;
  const std::string compressor = itksys::SystemTools::UpperCase(settings.compressor);
  const bool        isUsual = settings.isCompressed && settings.level != 0 && settings.level <= highestLevel &&
                              (compressor.empty() || compressor == "GZIP");
  const bool        isPattern = file.filename().string().find('%') != std::string::npos;
  const bool        fits = pixelBytes + pixelBytes / 8 < internal::UnnamedFile::RoomBytes();
  return fits && (IsGzippedNifti(file) || (DialectOf(file) != nullptr && isUsual && !isPattern))
           ? std::make_unique<UncompressedCopy>(file, pixelBytes)
           : nullptr;
}
catch (const std::runtime_error &)
{
  return nullptr;
}

bool
UncompressedCopy::Deflate() const
try
{
  if (const Dialect * dialect = DialectOf(m_File))
  {
    DeflateWithHeader(m_Copy, m_File, *dialect, m_PixelBytes);
    return true;
  }
  constexpr std::uint64_t niftiHeaderBytes = 352;
  Require(file_size(m_Copy) == niftiHeaderBytes + m_PixelBytes);
  OutputFile output(m_File);
  WriteDeflated(output, Wrapper::Gzip, m_Copy, 0);
  output.Close();
  return true;
}
catch (const std::runtime_error &)
{
  return false;
}
} // namespace cudafilters::files
