#include "wrapping/files/formats/nrrd/NrrdHeader.h"

#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/Samples.h"

#include <fstream>
#include <mutex>
#include <numeric>

namespace cudafilters::files
{
namespace
{
using Kind = itk::IOPixelEnum;

/** In the order of PixelType. */
constexpr int Types[] = { nrrdTypeUChar, nrrdTypeChar,   nrrdTypeUShort, nrrdTypeShort, nrrdTypeUInt,
                          nrrdTypeInt,   nrrdTypeULLong, nrrdTypeLLong,  nrrdTypeFloat, nrrdTypeDouble };

/** The first of each is the one to write. Any other axis of channels is a vector's. */
constexpr std::pair<int, Kind> Kinds[] = {
  { nrrdKindRGBColor, Kind::RGB },    { nrrdKind3Color, Kind::RGB },
  { nrrdKindRGBAColor, Kind::RGBA },  { nrrdKind4Color, Kind::RGBA },
  { nrrdKindComplex, Kind::COMPLEX }, { nrrdKind3DSymMatrix, Kind::SYMMETRICSECONDRANKTENSOR }
};

/** NrrdIO keeps its errors in one place for all threads. `call` returns nonzero if it fails. */
template <typename TCall>
void
CallNrrdIo(TCall call)
{
  static std::mutex     mutex;
  const std::lock_guard lock(mutex);
  if (call() != 0)
  {
    // Each line reads "[nrrd] function: text", and the last has the cause.
    const std::unique_ptr<char, void (*)(void *)> trace(biffGetDone(NRRD), std::free);
    std::string_view                              cause = Trimmed(trace.get());
    cause.remove_prefix(cause.rfind('\n') + 1);
    throw std::runtime_error("the file is damaged or incomplete: " + std::string(cause.substr(cause.find(": ") + 2)));
  }
}

/** A key keeps its ":=", so that it differs from a field of that name. */
std::string
FieldOf(std::string_view line)
{
  const int field = airEnumVal(nrrdField, std::string(line.substr(0, line.find(": "))).c_str());
  return field > nrrdField_comment ? airEnumStr(nrrdField, field) : std::string(line.substr(0, line.find(":=") + 2));
}

bool
HasSegments(const KeyValues & keys)
{
  return keys.count("Segment0_ID") + keys.count("Segment0_Name") > 0;
}

std::string
VectorText(const double * coordinates, std::size_t count)
{
  return '(' + Join({ coordinates, coordinates + count }, ",") + ')';
}
} // namespace

NrrdHeader::NrrdHeader(const Path & path)
  : m_Lines(FieldOf, ": ")
{
  // Read from a string, the header need not end with a line break.
  std::ifstream file(path, std::ios::binary);
  std::string   text;
  bool          areNamesNext = false;
  for (auto line = ReadLine(file); line && !line->empty(); line = ReadLine(file))
  {
    text += *line + '\n';
    if (!areNamesNext)
    {
      m_Lines.Append(*line);
    }
    areNamesNext = areNamesNext || (FieldOf(*line) == "data file" && line->find(": LIST") != std::string::npos);
  }
  m_Bytes = file ? static_cast<std::uint64_t>(file.tellg()) : std::filesystem::file_size(path);
  for (const char * field : { "data file", "line skip", "byte skip" })
  {
    m_Lines.Remove(field);
  }

  m_Storage->skipData = 1;
  m_Storage->path = airStrdup(std::filesystem::absolute(path).parent_path().string().c_str());
  CallNrrdIo([&] { return nrrdStringRead(m_Array.get(), text.c_str(), m_Storage.get()); });
}

KeyValues
NrrdHeader::Keys() const
{
  KeyValues keys;
  for (unsigned int i = 0; i < nrrdKeyValueSize(m_Array.get()); ++i)
  {
    keys[m_Array->kvp[2 * i]] = m_Array->kvp[2 * i + 1];
  }
  return keys;
}

Axis::Kind
NrrdHeader::KindOf(std::size_t axis) const
{
  const auto           hasDirection = [](const NrrdAxisInfo & info) { return !std::isnan(info.spaceDirection[0]); };
  const NrrdAxisInfo & info = m_Array->axis[axis];
  if (info.kind == nrrdKindTime)
  {
    return Axis::Kind::Time;
  }
  if ((info.kind != nrrdKindUnknown && nrrdKindIsDomain(info.kind) == 0) ||
      (!hasDirection(info) && std::any_of(m_Array->axis, m_Array->axis + m_Array->dim, hasDirection)))
  {
    return nrrdKindIsDomain(info.kind) != 0 ? Axis::Kind::Other : Axis::Kind::Channel;
  }
  int before = 0;
  for (std::size_t earlier = 0; earlier < axis; ++earlier)
  {
    before += KindOf(earlier) == Axis::Kind::Space ? 1 : 0;
  }
  return before < 3 ? Axis::Kind::Space : Axis::Kind::Other;
}

/** As ITK chooses: a list only if there is no other. */
std::optional<std::size_t>
NrrdHeader::ChannelAxis() const
{
  std::optional<std::size_t> chosen;
  for (std::size_t axis = 0; axis < m_Array->dim; ++axis)
  {
    const auto isList = [this](std::size_t which) { return m_Array->axis[which].kind == nrrdKindList; };
    if (KindOf(axis) == Axis::Kind::Channel && m_Array->axis[axis].size < 1 << 15 &&
        (!chosen || (isList(*chosen) && !isList(axis))))
    {
      chosen = axis;
    }
  }
  return chosen;
}

std::vector<std::size_t>
NrrdHeader::AxisOrder() const
{
  std::vector<std::size_t> order(m_Array->dim);
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(
    order.begin(), order.end(), [&](std::size_t axis) { return KindOf(axis) == Axis::Kind::Space; });
  std::stable_partition(order.begin(), order.end(), [&](std::size_t axis) { return axis == ChannelAxis(); });
  return order;
}

Vector
NrrdHeader::InPatientSpace(const double * coordinates) const
{
  const int  space = m_Array->space;
  const bool growsRight = space == nrrdSpaceRightAnteriorSuperior || space == nrrdSpaceRightAnteriorSuperiorTime;
  const bool growsForward =
    growsRight || space == nrrdSpaceLeftAnteriorSuperior || space == nrrdSpaceLeftAnteriorSuperiorTime;
  Vector vector(0.0);
  std::copy_n(coordinates, std::min(m_Array->spaceDim, 3U), vector.begin());
  return element_product(vector, Vector(growsRight ? -1 : 1, growsForward ? -1 : 1, 1));
}

ImageFile
NrrdHeader::Describe() const
{
  const Nrrd & array = *m_Array;
  const auto * type = std::find(std::begin(Types), std::end(Types), array.type);
  Require(type != std::end(Types), "pixels of type block are not supported");

  ImageFile image{ {}, { static_cast<PixelType>(type - Types) } };
  image.isInPatientSpace = true;
  image.isCompressed = m_Storage->encoding->isCompression != 0;
  image.origin = std::isnan(array.spaceOrigin[0]) ? image.origin : InPatientSpace(array.spaceOrigin);

  // All lengths are counted in the unit of the first.
  std::optional<double> firstUnit;
  const auto            scaleOf = [&](const char * unit) {
    const double millimetres = MillimetresPer(unit != nullptr ? unit : "").value_or(firstUnit.value_or(1));
    firstUnit = firstUnit.value_or(millimetres);
    return millimetres / *firstUnit;
  };
  Vector scales(1.0);
  std::transform(array.spaceUnits, array.spaceUnits + std::min(array.spaceDim, 3U), scales.begin(), scaleOf);
  image.origin = element_product(image.origin, scales);

  for (const std::size_t number : AxisOrder())
  {
    const NrrdAxisInfo & info = array.axis[number];
    const double         spacing = std::isnan(info.spacing) ? 1 : info.spacing;
    const std::size_t    place = image.axes.size();
    if (number == ChannelAxis())
    {
      const auto * kind =
        std::find_if(std::begin(Kinds), std::end(Kinds), [&](auto each) { return each.first == info.kind; });
      image.format.channels = static_cast<int>(info.size);
      image.pixelKind = kind != std::end(Kinds) ? kind->second : info.size > 1 ? Kind::VECTOR : Kind::SCALAR;
    }
    else if (KindOf(number) != Axis::Kind::Space)
    {
      Axis & axis = image.axes.emplace_back(Axis{ info.size, KindOf(number), std::abs(spacing) });
      if (place < array.spaceDim && std::isnormal(info.spaceDirection[place])) // As ITK writes a series.
      {
        axis.spacing = std::abs(info.spaceDirection[place]);
        axis.start = std::isnan(array.spaceOrigin[place]) ? 0 : array.spaceOrigin[place];
      }
    }
    else if (!std::isnan(info.spaceDirection[0]))
    {
      const Vector step = element_product(InPatientSpace(info.spaceDirection), scales);
      image.axes.emplace_back(Axis::Along(step, info.size)).itkDirection = step * (1 / step.magnitude());
    }
    else
    {
      const double scale = scaleOf(info.units);
      image.axes.push_back(Axis::Along(UnitVector(place) * spacing * scale, info.size));
      image.origin[place] +=
        std::isnan(info.min) ? 0 : scale * (info.min + (info.center == nrrdCenterNode ? 0 : spacing / 2));
    }
  }
  image.millimetresPerUnit = firstUnit.value_or(1);
  image.holdsLabels = HasSegments(Keys());
  return image;
}

void
NrrdHeader::ReadText(const Path & path, std::uint64_t offset, void * samples, std::size_t count) const
{
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path.string().c_str(), "rb"), std::fclose);
  Require(file && std::fseek(file.get(), static_cast<long>(offset), SEEK_SET) == 0);
  CallNrrdIo([&] { return m_Storage->encoding->read(file.get(), samples, count, m_Array.get(), m_Storage.get()); });
}

Losses
NrrdHeader::Detach(ImageFile & image) const
{
  const KeyValues keys = Keys();
  Losses          losses;
  if (HasSegments(keys))
  {
    losses.emplace_back("the names and colours of the segments");
  }
  if (keys.count("DWMRI_b-value") > 0)
  {
    losses.emplace_back("the diffusion gradients");
  }
  bool isFrameTurned = false;
  for (std::size_t i = 0; i < std::min(m_Array->spaceDim, 3U); ++i)
  {
    isFrameTurned = isFrameTurned || (InPatientSpace(m_Array->measurementFrame[i]) - UnitVector(i)).magnitude() > 1e-6;
  }
  if (isFrameTurned && image.format.channels > 1)
  {
    losses.emplace_back("the measurement frame");
  }
  return losses;
}

void
NrrdHeader::SetType(TextHeader & lines, PixelType type)
{
  lines.Set("type", airEnumStr(nrrdType, Types[static_cast<int>(type)]));
  for (const char * field : { "min", "max", "old min", "old max" })
  {
    lines.Remove(field);
  }
}

TextHeader
NrrdHeader::LinesFor(const ImageFile & image)
{
  // ITK's reader wants a coordinate for each axis of the domain, and for each only.
  const std::size_t   spaceAxes = image.SpaceAxisCount();
  const std::size_t   coordinates = image.axes.size();
  std::vector<double> sizes;
  std::vector<double> origin(image.origin.begin(), image.origin.begin() + spaceAxes);
  std::string         directions;
  std::string         kinds;
  if (image.format.channels > 1)
  {
    const auto * kind = std::find_if(std::begin(Kinds), std::end(Kinds), [&](auto each) {
      return each.second == image.pixelKind && static_cast<int>(nrrdKindSize(each.first)) == image.format.channels;
    });
    sizes.push_back(image.format.channels);
    directions = " none";
    kinds = std::string(" ") + airEnumStr(nrrdKind, kind != std::end(Kinds) ? kind->first : nrrdKindVector);
  }
  for (std::size_t number = 0; number < coordinates; ++number)
  {
    const Axis &        axis = image.axes[number];
    std::vector<double> step(std::max<std::size_t>(coordinates, 3));
    axis.Step().copy_out(step.data());
    if (number >= spaceAxes)
    {
      step[number] = axis.spacing;
      origin.push_back(axis.start);
    }
    sizes.push_back(static_cast<double>(axis.size));
    directions += ' ' + VectorText(step.data(), coordinates);
    kinds += " domain";
  }

  TextHeader lines(FieldOf, ": ");
  lines.Append("NRRD0004");
  SetType(lines, image.format.type);
  lines.Set("dimension", std::to_string(sizes.size()));
  coordinates == 3 ? lines.Set("space", airEnumStr(nrrdSpace, nrrdSpaceLeftPosteriorSuperior))
                   : lines.Set("space dimension", std::to_string(coordinates));
  lines.Set("sizes", Join(sizes));
  lines.Set("space directions", directions.substr(1));
  lines.Set("kinds", kinds.substr(1));
  lines.Set("space origin", VectorText(origin.data(), coordinates));
  if (image.millimetresPerUnit != 1)
  {
    std::string units;
    for (std::size_t number = 0; number < coordinates; ++number)
    {
      units += " \"" + (number < spaceAxes ? NameOfUnit(image.millimetresPerUnit) : "") + '"';
    }
    lines.Set("space units", units.substr(1));
  }
  return lines;
}

TextHeader
NrrdHeader::LinesForPart(const ImageFile & part, const Index & offset) const
{
  const Nrrd &        array = *m_Array;
  std::vector<double> origin(array.spaceDim);
  std::replace_copy_if(
    array.spaceOrigin, array.spaceOrigin + array.spaceDim, origin.begin(), [](double x) { return std::isnan(x); }, 0);

  std::vector<double> sizes;
  std::vector<double> least;
  std::vector<double> greatest;
  for (unsigned int number = 0, place = 0; number < array.dim; ++number)
  {
    const NrrdAxisInfo & info = array.axis[number];
    const bool           isSpace = KindOf(number) == Axis::Kind::Space;
    const auto           first = static_cast<double>(isSpace ? offset[static_cast<int>(place)] : 0);
    sizes.push_back(static_cast<double>(isSpace ? part.axes[place++].size : info.size));
    nrrdAxisInfoPosRange(
      &least.emplace_back(), &greatest.emplace_back(), &array, number, first, first + sizes.back() - 1);
    least.back() = std::isnan(least.back()) ? info.min + (first == 0 ? 0 : first * info.spacing) : least.back();
    for (std::size_t i = 0; i < origin.size() && !std::isnan(info.spaceDirection[0]); ++i)
    {
      origin[i] += first * info.spaceDirection[i];
    }
  }

  TextHeader lines = m_Lines;
  lines.Set("sizes", Join(sizes));
  if (!origin.empty())
  {
    lines.Set("space origin", VectorText(origin.data(), origin.size()));
  }
  for (const auto & [field, values] : { std::pair("axis mins", &least), std::pair("axis maxs", &greatest) })
  {
    if (lines.Has(field))
    {
      lines.Set(field, Join(*values));
    }
  }
  return lines;
}

void
NrrdHeader::TurnMeasurementFrame(TextHeader & lines, const Turn & turn) const
{
  const Nrrd & array = *m_Array;
  const bool   hasFrame = !std::isnan(array.measurementFrame[0][0]);
  const bool   hasTensors = std::any_of(array.axis, array.axis + array.dim, [](const NrrdAxisInfo & info) {
    return nrrdKind3DSymMatrix <= info.kind && info.kind <= nrrdKind3DMaskedMatrix;
  });
  if (!hasFrame && !hasTensors && Keys().count("DWMRI_b-value") == 0)
  {
    return;
  }
  Require(array.spaceDim == 3,
          "its measurement frame cannot turn with the image, since its space has not 3 dimensions");

  std::string columns;
  for (std::size_t i = 0; i < 3; ++i)
  {
    const Vector column = InPatientSpace(hasFrame ? array.measurementFrame[i] : UnitVector(i).data_block());
    columns += ' ' + VectorText((InPatientSpace((turn * column).data_block()) + 0.0).data_block(), 3);
  }
  lines.Set("measurement frame", columns.substr(1));
}

std::optional<TextHeader>
NrrdHeader::LinesForGrid(const ImageFile & image) const
{
  const Nrrd & array = *m_Array;
  const auto   hasOtherUnit = [&](const char * unit) {
    return unit != nullptr && MillimetresPer(unit).value_or(image.millimetresPerUnit) != image.millimetresPerUnit;
  };
  const unsigned int coordinates = std::min(array.spaceDim, 3U);
  if (coordinates < image.SpaceAxisCount() ||
      std::any_of(array.spaceUnits, array.spaceUnits + coordinates, hasOtherUnit))
  {
    return std::nullopt;
  }

  // Turning into the patient's space is its own inverse. A coordinate beyond the third stays.
  const auto textOf = [&](const Vector & vector, const double * old) {
    std::vector<double> values(array.spaceDim);
    std::replace_copy_if(old, old + array.spaceDim, values.begin(), [](double x) { return std::isnan(x); }, 0);
    std::copy_n((InPatientSpace(vector.data_block()) + 0.0).begin(), coordinates, values.begin());
    return VectorText(values.data(), values.size());
  };
  std::vector<double> sizes;
  std::string         directions;
  for (unsigned int number = 0, place = 0; number < array.dim; ++number)
  {
    const NrrdAxisInfo & info = array.axis[number];
    const Axis *         axis = KindOf(number) == Axis::Kind::Space ? &image.axes[place++] : nullptr;
    if (axis != nullptr && std::isnan(info.spaceDirection[0]))
    {
      return std::nullopt;
    }
    sizes.push_back(static_cast<double>(axis != nullptr ? axis->size : info.size));
    directions += ' ' + (axis != nullptr                      ? textOf(axis->Step(), info.spaceDirection)
                         : std::isnan(info.spaceDirection[0]) ? "none"
                                                              : VectorText(info.spaceDirection, array.spaceDim));
  }

  TextHeader lines = m_Lines;
  lines.Set("sizes", Join(sizes));
  lines.Set("space directions", directions.substr(1));
  lines.Set("space origin", textOf(image.origin, array.spaceOrigin));
  lines.Remove("thicknesses");
  return lines;
}
} // namespace cudafilters::files
