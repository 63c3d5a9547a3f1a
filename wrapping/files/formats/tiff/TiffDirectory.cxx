#include "wrapping/files/formats/tiff/TiffDirectory.h"

#include "cuda/core/Geometry.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/tiff/LibTiff.h"

#include <cmath>
#include <sstream>

namespace cudafilters::files
{
namespace
{
/** An entry is a tag, a type, and two words: a count, and the value or its offset. */
std::size_t
WordBytes(const TiffLayout & layout)
{
  return layout.isBig ? 8 : 4;
}

std::size_t
CountBytes(const TiffLayout & layout)
{
  return layout.isBig ? 8 : 2;
}

/** Zero for an unknown type. */
std::size_t
WidthOf(std::uint16_t type)
{
  return type == TIFF_NOTYPE || type > TIFF_IFD8 ? 0 : TIFFDataWidth(static_cast<TIFFDataType>(type));
}
} // namespace

TiffEntry
TiffEntry::Numbers(std::uint16_t type, const std::vector<std::uint64_t> & numbers, Endian endian)
{
  std::string bytes;
  for (const std::uint64_t number : numbers)
  {
    bytes += ToBytes(number, type == TIFF_RATIONAL ? 4 : WidthOf(type), endian);
  }
  return { type, std::make_shared<const std::string>(bytes) };
}

TiffEntry
TiffEntry::Text(const std::string & text)
{
  return { TIFF_ASCII, std::make_shared<const std::string>(text + '\0') };
}

TiffEntry
TiffEntry::Fraction(double number, Endian endian)
{
  const double denominator = std::pow(10, std::clamp(std::floor(std::log10(UINT32_MAX / number)), 0.0, 9.0));
  const double numerator = std::clamp<double>(std::round(number * denominator), 1, UINT32_MAX);
  return Numbers(
    TIFF_RATIONAL, { static_cast<std::uint64_t>(numerator), static_cast<std::uint64_t>(denominator) }, endian);
}

TiffDirectoryReader::TiffDirectoryReader(std::istream & stream)
  : m_Stream(stream)
  , m_Size(stream.seekg(0, std::ios::end).tellg())
{
  m_Layout.endian = BytesAt(0, 2) == "MM" ? Endian::Big : Endian::Little;
  m_Layout.isBig = FromBytes(BytesAt(2, 2), m_Layout.endian) == TIFF_VERSION_BIG;
  m_FirstOffset = FromBytes(BytesAt(WordBytes(m_Layout), WordBytes(m_Layout)), m_Layout.endian);
}

std::string
TiffDirectoryReader::BytesAt(std::uint64_t offset, double count)
{
  RequireBytes(m_Size, static_cast<double>(offset) + count);
  std::string bytes(static_cast<std::size_t>(count), '\0');
  Require(m_Stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), bytes.size()).good());
  return bytes;
}

TiffDirectory
TiffDirectoryReader::Read(std::uint64_t offset, int depth)
{
  const std::size_t word = WordBytes(m_Layout);
  const std::size_t entryBytes = 4 + 2 * word;
  const auto        count = static_cast<double>(FromBytes(BytesAt(offset, CountBytes(m_Layout)), m_Layout.endian));
  const std::string table = BytesAt(offset + CountBytes(m_Layout), count * entryBytes + (depth == 0 ? word : 0));

  TiffDirectory directory;
  for (std::string_view rest = table; rest.size() >= entryBytes; rest.remove_prefix(entryBytes))
  {
    const auto number = [&](std::size_t at, std::size_t size) {
      return FromBytes(rest.substr(at, size), m_Layout.endian);
    };
    const auto          tag = static_cast<std::uint16_t>(number(0, 2));
    const auto          type = static_cast<std::uint16_t>(number(2, 2));
    const double        bytes = static_cast<double>(number(4, word)) * WidthOf(type);
    const std::uint64_t place = number(4 + word, word);
    if (tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD || tag == TIFFTAG_INTEROPERABILITYIFD)
    {
      // Many programs copy such a tag without what it points at.
      try
      {
        Require(depth < 2 && place != 0);
        directory[tag].directory =
          std::make_shared<const TiffDirectory>(Read(number(4 + word, std::min(WidthOf(type), word)), depth + 1));
      }
      catch (const std::runtime_error &)
      {
        directory.erase(tag);
      }
    }
    else if (bytes > word)
    {
      auto & value = m_Values[{ place, static_cast<std::uint64_t>(std::min<double>(bytes, m_Size)) }];
      value = value ? value : std::make_shared<const std::string>(BytesAt(place, bytes));
      if (const auto [first, isNew] = directory.emplace(tag, TiffEntry{ type, value }); !isNew && type == TIFF_ASCII)
      {
        first->second.secondText = value;
      }
    }
    else if (WidthOf(type) > 0)
    {
      directory[tag] = { type,
                         std::make_shared<const std::string>(rest.substr(4 + word, static_cast<std::size_t>(bytes))) };
    }
  }
  return directory;
}

TiffDirectoryWriter::TiffDirectoryWriter(OutputFile & file, const TiffLayout & layout)
  : m_File(file)
  , m_Layout(layout)
{
  file.Write(layout.endian == Endian::Big ? "MM" : "II");
  file.Write(ToBytes(layout.isBig ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2, layout.endian));
  file.Write(layout.isBig ? ToBytes(WordBytes(layout), 2, layout.endian) + std::string(10, '\0')
                          : std::string(4, '\0'));
}

void
TiffDirectoryWriter::AppendPages(const std::vector<TiffDirectory> & pages)
{
  m_File.Write(std::string(m_File.Position() % 2, '\0'));
  const std::uint64_t first = m_File.Position();
  std::uint64_t       end = first;
  for (const TiffDirectory & page : pages)
  {
    const std::string bytes = Serialize(page, end, &page != &pages.back());
    m_File.Write(bytes);
    end += bytes.size();
  }
  Require(m_Layout.isBig || end <= UINT32_MAX, "its tags do not fit into 4 GiB");
  m_File.MoveTo(WordBytes(m_Layout));
  m_File.Write(ToBytes(first, WordBytes(m_Layout), m_Layout.endian));
}

/** The entries, the offset of whatever follows, and then the values that do not fit into their entries. */
std::string
TiffDirectoryWriter::Serialize(const TiffDirectory & directory, std::uint64_t offset, bool hasNext)
{
  std::multimap<std::uint16_t, TiffEntry> entries(directory.begin(), directory.end());
  for (const auto & [tag, entry] : directory)
  {
    if (entry.secondText)
    {
      entries.emplace(tag, TiffEntry{ TIFF_ASCII, entry.secondText });
    }
  }
  const std::size_t   word = WordBytes(m_Layout);
  const std::uint64_t valuesOffset = offset + CountBytes(m_Layout) + entries.size() * (4 + 2 * word) + word;
  const auto bytesOf = [&](std::uint64_t number, std::size_t size) { return ToBytes(number, size, m_Layout.endian); };

  std::string table = bytesOf(entries.size(), CountBytes(m_Layout));
  std::string values;
  for (const auto & [tag, entry] : entries)
  {
    const std::uint64_t next = valuesOffset + values.size();
    table += bytesOf(tag, 2);
    if (entry.directory)
    {
      table += bytesOf(m_Layout.isBig ? TIFF_LONG8 : TIFF_LONG, 2) + bytesOf(1, word) + bytesOf(next, word);
      values += Serialize(*entry.directory, next, false);
      continue;
    }
    const std::string & bytes = *entry.bytes;
    table += bytesOf(entry.type, 2) + bytesOf(bytes.size() / WidthOf(entry.type), word);
    if (bytes.size() <= word)
    {
      table += bytes + std::string(word - bytes.size(), '\0');
      continue;
    }
    const auto [place, isNew] = m_Written.emplace(&bytes, next);
    table += bytesOf(place->second, word);
    values += isNew ? bytes + std::string(bytes.size() % 2, '\0') : "";
  }
  return table + bytesOf(hasNext ? valuesOffset + values.size() : 0, word) + values;
}

int
ExifOrientation(std::string_view exif)
{
  try
  {
    std::istringstream  stream{ std::string(exif) };
    TiffDirectoryReader reader(stream);
    const TiffDirectory tags = reader.Read(reader.FirstOffset(), 1);
    const auto          entry = tags.find(TIFFTAG_ORIENTATION);
    return entry == tags.end() ? 1 : static_cast<int>(FromBytes(*entry->second.bytes, reader.Layout().endian));
  }
  catch (const std::runtime_error &) // Viewers show such a picture as it is stored.
  {
    return 1;
  }
}
} // namespace cudafilters::files
