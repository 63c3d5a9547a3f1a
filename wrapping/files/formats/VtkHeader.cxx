// ITK's reader expects the image's array to come first, whereas VTK writes the arrays of fields and cells before it.
#include "wrapping/files/formats/VtkHeader.h"

#include "itksys/SystemTools.hxx"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/TextHeader.h"

#include <fstream>
#include <iterator>
#include <sstream>

namespace cudafilters::files
{
namespace
{
/** The first of each is the one to write. */
constexpr std::pair<std::string_view, PixelType> VtkTypes[] = { { "unsigned_char", PixelType::UInt8 },
                                                                { "char", PixelType::Int8 },
                                                                { "signed_char", PixelType::Int8 },
                                                                { "unsigned_short", PixelType::UInt16 },
                                                                { "short", PixelType::Int16 },
                                                                { "unsigned_int", PixelType::UInt32 },
                                                                { "int", PixelType::Int32 },
                                                                { "vtkidtype", PixelType::Int32 },
                                                                { "vtktypeuint64", PixelType::UInt64 },
                                                                { "unsigned_long", PixelType::UInt64 },
                                                                { "vtktypeint64", PixelType::Int64 },
                                                                { "long", PixelType::Int64 },
                                                                { "float", PixelType::Float32 },
                                                                { "double", PixelType::Float64 } };

/** The attributes that have a fixed number of components. */
constexpr std::pair<std::string_view, std::size_t> VtkAttributes[] = { { "vectors", 3 },    { "normals", 3 },
                                                                       { "tensors", 9 },    { "tensors6", 6 },
                                                                       { "global_ids", 1 }, { "pedigree_ids", 1 },
                                                                       { "edge_flags", 1 } };

PixelType
VtkTypeNamed(const std::string & name)
{
  const auto * type =
    std::find_if(std::begin(VtkTypes), std::end(VtkTypes), [&](auto each) { return each.first == name; });
  Require(type != std::end(VtkTypes), "arrays of type " + name + " are not supported");
  return type->second;
}
} // namespace

class VtkHeader::Parser
{
public:
  Parser(const Path & path, VtkHeader & header)
    : m_File(path, std::ios::binary)
    , m_Bytes(std::filesystem::file_size(path))
    , m_Header(header)
  {
    ReadLine(m_File);
    ReadLine(m_File); // The title.
    m_Header.m_IsText = Keyword() == "ascii";
    Require(Keyword() == "dataset" && Keyword() == "structured_points", "only VTK's structured points are an image");
    EndSection("");
  }

  void
  ReadUpToImage()
  {
    while (!ReadSection())
    {
    }
    m_Header.m_Offset = Position();
    SkipValues(m_Header.m_Array, m_Tuples);
    m_Header.m_Tail = BytesBetween(Position(), m_Bytes);
    for (const char * keyword : { "scalars ", "vectors ", "normals ", "tensors", "field ", "texture_", "_ids " })
    {
      const std::string & tail = m_Header.m_Tail;
      const auto          isAlike = [](char a, char b) { return (a | ' ') == (b | ' '); };
      m_Header.m_HasOtherArrays |=
        std::search(tail.begin(), tail.end(), keyword, keyword + std::strlen(keyword), isAlike) != tail.end();
    }
  }

  ImageFile
  Describe() const
  {
    const Array & array = m_Header.m_Array;
    using Kind = itk::IOPixelEnum;
    const bool isTensor = array.keyword == "tensors";
    const Kind color = array.components == 3 ? Kind::RGB : array.components == 4 ? Kind::RGBA : Kind::VECTOR;
    Require(array.components > 0 && array.components < 1 << 15 && m_Tuples == m_Size[0] * m_Size[1] * m_Size[2],
            "the header is damaged: its counts do not agree");
    ImageFile image{ {},
                     { VtkTypeNamed(array.type), isTensor ? 6 : static_cast<int>(array.components) },
                     isTensor                 ? Kind::SYMMETRICSECONDRANKTENSOR
                     : array.components == 1  ? Kind::SCALAR
                     : m_Header.HoldsColors() ? color
                                              : Kind::VECTOR };
    image.origin = m_Origin;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const Vector step = m_Direction.get_column(axis) * m_Spacing[axis];
      image.origin += step * m_FirstIndex[axis];
      if (axis < 2 || m_Size[axis] > 1)
      {
        image.axes.push_back({ static_cast<std::size_t>(m_Size[axis]),
                               Axis::Kind::Space,
                               std::abs(m_Spacing[axis]),
                               m_Direction.get_column(axis) * std::copysign(1.0, m_Spacing[axis]) });
      }
    }
    return image;
  }

private:
  /** Returns whether it has come to the image's values. */
  bool
  ReadSection()
  {
    const std::string keyword = Keyword();
    const auto *      attribute = std::find_if(
      std::begin(VtkAttributes), std::end(VtkAttributes), [&](auto each) { return each.first == keyword; });
    if (keyword == "field")
    {
      return ReadField();
    }
    if (keyword == "scalars" || keyword == "color_scalars" || keyword == "texture_coordinates" ||
        attribute != std::end(VtkAttributes))
    {
      return TakeOrSkip(ReadAttribute(keyword, attribute != std::end(VtkAttributes) ? attribute->second : 1), m_Tuples);
    }

    if (keyword == "point_data" || keyword == "cell_data")
    {
      m_Owner = keyword;
      m_Tuples = Count();
    }
    else if (keyword == "lookup_table")
    {
      Word();
      const double colors = Count();
      ReadLine(m_File);
      SkipValues({ "", "", "unsigned_char", 4 }, colors);
    }
    else if (keyword == "metadata")
    {
      SkipMetadata();
    }
    else
    {
      ReadGeometry(keyword);
    }
    EndSection(keyword);
    return false;
  }

  void
  ReadGeometry(const std::string & keyword)
  {
    const auto read = [this](auto & numbers) {
      std::generate(numbers.begin(), numbers.end(), [this] { return Number(); });
    };
    if (keyword == "extent")
    {
      for (int axis = 0; axis < 3; ++axis)
      {
        m_FirstIndex[axis] = Number();
        m_Size[axis] = Number() - m_FirstIndex[axis] + 1;
      }
    }
    else if (keyword == "direction")
    {
      read(m_Direction);
    }
    else
    {
      Require(keyword == "dimensions" || keyword == "origin" || keyword == "spacing" || keyword == "aspect_ratio");
      read(keyword == "dimensions" ? m_Size : keyword == "origin" ? m_Origin : m_Spacing);
    }
    Require(m_Size.min_value() >= 0 && m_Size.max_value() < 0x1p31, "the header is damaged: it has no valid size");
  }

  Array
  ReadAttribute(const std::string & keyword, std::size_t components)
  {
    Array array{ keyword, Word(), m_Header.m_IsText ? "float" : "unsigned_char", components };
    if (keyword == "color_scalars" || keyword == "texture_coordinates")
    {
      array.components = static_cast<std::size_t>(Count());
    }
    array.type = keyword == "color_scalars" ? array.type : Keyword();
    const std::optional<double> stated = ToNumber(Trimmed(ReadLine(m_File).value_or("")));
    if (keyword == "scalars")
    {
      array.components = static_cast<std::size_t>(std::clamp(stated.value_or(1), 0.0, 0x1p31));
      const std::uint64_t values = Position();
      const bool          hasTable = Keyword() == "lookup_table";
      array.table = hasTable ? Word() : "default";
      hasTable ? static_cast<void>(ReadLine(m_File))
               : static_cast<void>(m_File.seekg(static_cast<std::streamoff>(values)));
    }
    return array;
  }

  bool
  ReadField()
  {
    Word();
    auto count = static_cast<std::uint64_t>(Count());
    EndSection("field");
    for (; count > 0; --count)
    {
      std::string name = Word();
      if (name == "METADATA")
      {
        SkipMetadata();
        EndSection("metadata");
        name = Word();
      }
      const auto   components = static_cast<std::size_t>(Count());
      const double tuples = Count();
      const Array  array{ "", name, Keyword(), components };
      ReadLine(m_File);
      if (TakeOrSkip(array, tuples))
      {
        m_Header.m_HasOtherArrays |= count > 1;
        return true;
      }
    }
    return false;
  }

  bool
  TakeOrSkip(const Array & array, double tuples)
  {
    const bool isImage = m_Owner == "point_data";
    isImage ? static_cast<void>(m_Header.m_Array = array) : SkipValues(array, tuples);
    m_Header.m_HasOtherArrays |= m_Owner == "cell_data";
    EndSection(isImage ? "image" : "array");
    return isImage;
  }

  void
  SkipValues(const Array & array, double tuples)
  {
    const double count = tuples * static_cast<double>(array.components);
    if (array.type == "string" || m_Header.m_IsText)
    {
      for (std::uint64_t i = 0; static_cast<double>(i) < count; ++i)
      {
        array.type == "string" ? SkipString() : static_cast<void>(Word());
      }
      return;
    }
    const double end =
      static_cast<double>(Position()) +
      (array.type == "bit" ? std::ceil(count / 8) : count * static_cast<double>(SizeOf(VtkTypeNamed(array.type))));
    RequireBytes(m_Bytes, end);
    m_File.seekg(static_cast<std::streamoff>(end));
  }

  /** A line; or its length in 1, 2, 4 or 8 bytes, as the first two bits say, and then its letters. */
  void
  SkipString()
  {
    if (m_Header.m_IsText)
    {
      Require(ReadLine(m_File).has_value());
      return;
    }
    const int     first = m_File.get();
    std::uint64_t length = first & 63;
    for (int more = (8 >> (first >> 6 & 3)) - 1; more > 0; --more)
    {
      length = length << 8 | (m_File.get() & 255);
    }
    Require(m_File.ignore(static_cast<std::streamsize>(length)).good());
  }

  /** It ends with an empty line. */
  void
  SkipMetadata()
  {
    ReadLine(m_File);
    while (!Trimmed(ReadLine(m_File).value_or("")).empty())
    {
    }
  }

  void
  EndSection(const std::string & keyword)
  {
    const std::uint64_t end = Position();
    m_Header.m_Sections.push_back({ keyword, BytesBetween(std::exchange(m_SectionBegin, end), end) });
  }

  std::string
  BytesBetween(std::uint64_t begin, std::uint64_t end)
  {
    std::string bytes(end - begin, '\0');
    Require(!m_File.seekg(static_cast<std::streamoff>(begin))
               .read(bytes.data(), static_cast<std::streamsize>(bytes.size()))
               .fail());
    return bytes;
  }

  std::uint64_t
  Position()
  {
    m_File.clear();
    return m_File.tellg();
  }

  std::string
  Word()
  {
    std::string word;
    Require(!(m_File >> word).fail(), "the file is cut short, or has no array of point data");
    return word;
  }

  std::string
  Keyword()
  {
    return itksys::SystemTools::LowerCase(Word());
  }

  double
  Number()
  {
    const std::optional<double> number = ToNumber(Word());
    Require(number && std::isfinite(*number));
    return number.value_or(0);
  }

  double
  Count()
  {
    const double count = Number();
    Require(count >= 0 && count < 0x1p53);
    return count;
  }

  std::ifstream m_File;
  std::uint64_t m_Bytes;
  VtkHeader &   m_Header;
  std::uint64_t m_SectionBegin = 0;

  /** Of the arrays that come next. */
  std::string m_Owner;
  double      m_Tuples = 0;

  Vector m_Size{ 0.0, 0.0, 0.0 };
  Vector m_FirstIndex{ 0.0, 0.0, 0.0 };
  Vector m_Spacing{ 1.0, 1.0, 1.0 };
  Vector m_Origin{ 0.0, 0.0, 0.0 };
  Turn   m_Direction = Turn().set_identity();
};

VtkHeader::VtkHeader(const Path & path)
{
  Parser parser(path, *this);
  parser.ReadUpToImage();
  m_Image = parser.Describe();
}

std::string
VtkHeader::HeadFor(const ImageFile & image) const
{
  const bool      isMoved = image.isRegridded || image.cropOffset;
  const ImageFile volume = image.WithSpaceAxes(3);
  const auto      each = [&](auto numberOf) {
    return Join({ numberOf(volume.axes[0]), numberOf(volume.axes[1]), numberOf(volume.axes[2]) });
  };
  const std::string points = std::to_string(image.SampleCount() / image.format.channels);

  std::ostringstream head;
  for (const auto & [keyword, text] : m_Sections)
  {
    if (keyword == "point_data" && isMoved)
    {
      head << "\nDIMENSIONS " << each([](const Axis & axis) { return static_cast<double>(axis.size); }) << "\nSPACING "
           << each([](const Axis & axis) { return axis.spacing; }) << "\nORIGIN "
           << Join({ volume.origin.begin(), volume.origin.end() });
      ImageFile turned = volume;
      if (turned.origin.fill(0); !turned.IsAtOrigin())
      {
        head << "\nDIRECTION";
        for (int row = 0; row < 3; ++row)
        {
          head << ' ' << each([row](const Axis & axis) { return axis.direction[row]; });
        }
      }
      head << "\nPOINT_DATA " << points;
    }
    else if (keyword == "image" && (isMoved || image.isRetyped))
    {
      const auto * type = std::find_if(
        std::begin(VtkTypes), std::end(VtkTypes), [&](auto known) { return known.second == image.format.type; });
      const auto & [kind, name, oldType, components, table] = m_Array;
      head << '\n';
      if (kind.empty())
      {
        head << name << ' ' << components << ' ' << points << ' ' << type->first << '\n';
      }
      else if (kind == "scalars" || (HoldsColors() && image.isRetyped))
      {
        head << "SCALARS " << name << ' ' << type->first << ' ' << components << "\nLOOKUP_TABLE "
             << (table.empty() ? "default" : table) << '\n';
      }
      else
      {
        const bool statesCount = HoldsColors() || kind == "texture_coordinates";
        head << itksys::SystemTools::UpperCase(kind) << ' ' << name
             << (statesCount ? ' ' + std::to_string(components) : "")
             << (HoldsColors() ? "" : ' ' + std::string(type->first)) << '\n';
      }
    }
    else if (!isMoved || keyword.empty() || keyword == "field" || keyword == "array" || keyword == "metadata" ||
             keyword == "lookup_table")
    {
      head << text;
    }
  }
  return head.str();
}

Losses
VtkHeader::Detach(ImageFile & /*image*/) const
{
  return m_HasOtherArrays ? Losses{ "the arrays besides '" + m_Array.name + "'" } : Losses{};
}
} // namespace cudafilters::files
