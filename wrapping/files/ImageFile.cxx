#include "wrapping/files/ImageFile.h"

#include "cuda/runtime/System.h"
#include "vnl/vnl_cross.h"
#include "wrapping/files/bytes/Samples.h"

#include <map>
#include <stdexcept>

namespace cudafilters::files
{
namespace
{
/** Of a coordinate or a cosine, which headers hold as short decimals or as floats. */
constexpr double Rounding = 1e-6;

Vector
AtRightAnglesTo(const std::vector<Axis> & axes, std::size_t count)
{
  const Vector & first = axes[0].direction;
  if (count == 1)
  {
    return vnl_cross_3d(UnitVector(std::abs(first[2]) < 0.9 ? 2 : 1), first).normalize();
  }
  Vector normal = vnl_cross_3d(first, axes[1].direction).normalize();
  return normal[2] < Rounding - 1 ? -normal : normal; // A mirrored picture's z stays z.
}

Point
ToPoint(const Vector & vector)
{
  return { vector[0], vector[1], vector[2] };
}

Vector
ToVector(const Point & point)
{
  return { point.x, point.y, point.z };
}
} // namespace

Vector
UnitVector(std::size_t axis)
{
  Vector vector(0.0);
  vector[axis] = 1;
  return vector;
}

Axis
Axis::Along(const Vector & step, std::size_t size)
{
  return { size, Kind::Space, step.magnitude(), step / step.magnitude() };
}

ImageFile
ImageFile::Of(const AnyImage & image)
{
  ImageFile file{
    {}, image.format, image.format.channels == 1 ? itk::IOPixelEnum::SCALAR : itk::IOPixelEnum::VECTOR, image.pixels
  };
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    file.axes.push_back(Axis::Along(UnitVector(axis) * image.spacing[axis], image.region.Size()[axis]));
  }
  return file;
}

ImageFile
ImageFile::Picture(std::size_t width, std::size_t height, Format format, itk::IOPixelEnum pixelKind)
{
  ImageFile picture{ { Axis::Along(UnitVector(0), width), Axis::Along(UnitVector(1), height) }, format, pixelKind };
  picture.isCalibrated = false;
  return picture;
}

std::size_t
ImageFile::SpaceAxisCount() const
{
  return std::count_if(axes.begin(), axes.end(), [](const Axis & axis) { return axis.kind == Axis::Kind::Space; });
}

std::size_t
ImageFile::VolumeCount() const
{
  std::size_t count = 1;
  for (std::size_t axis = SpaceAxisCount(); axis < axes.size(); ++axis)
  {
    count *= axes[axis].size;
  }
  return count;
}

AnyImage
ImageFile::VolumeAt(std::size_t index) const
{
  const auto count = static_cast<int>(SpaceAxisCount());
  AnyImage   image{ format, std::max(count, 2), { {}, { 1, 1, 1 } } };
  for (int axis = 0; axis < count; ++axis)
  {
    image.region.end[axis] = static_cast<std::int64_t>(axes[axis].size);
    image.spacing[axis] = axes[axis].spacing;
    const Vector & direction = axes[axis].direction;
    const Vector   rounded = axes[axis].itkDirection.value_or(direction);
    image.placement.axes[axis] = ToPoint((rounded - direction).inf_norm() < Rounding ? rounded : direction);
  }
  image.placement = InDimension({ ToPoint(origin), image.placement.axes }, image.dimension);
  image.pixels = pixels ? Block(pixels, pixels.get() + index * image.GetView().Bytes()) : nullptr;
  return image;
}

bool
ImageFile::IsPicture() const
{
  return VolumeCount() == 1 && VolumeAt(0).region.Size().z == 1;
}

bool
ImageFile::IsAtOrigin() const
{
  double deviation = origin.inf_norm();
  for (std::size_t axis = 0; axis < SpaceAxisCount(); ++axis)
  {
    deviation = std::max(deviation, (axes[axis].direction - UnitVector(axis)).inf_norm());
  }
  return deviation < Rounding;
}

ImageFile
ImageFile::CroppedTo(const Region & region) const
{
  ImageFile part = *this;
  part.pixels = nullptr;
  if (region == VolumeAt(0).region)
  {
    return part;
  }
  part.cropOffset = cropOffset.value_or(Index{}) + region.begin;
  for (int axis = 0; axis < static_cast<int>(SpaceAxisCount()); ++axis)
  {
    part.axes[axis].size = region.Size()[axis];
    part.origin += axes[axis].Step() * static_cast<double>(region.begin[axis]);
  }
  return part;
}

ImageFile
ImageFile::On(const Grid & grid) const
{
  const AnyImage volume = VolumeAt(0);
  ImageFile      file = WithSpaceAxes(volume.dimension);
  file.pixels = nullptr;
  file.header = file.axes.size() == axes.size() ? header : nullptr;
  file.isRegridded = true;

  // A plane in space keeps what its grid cannot say.
  const bool isMoved = !(grid.placement == volume.placement);
  for (int axis = 0; axis < volume.dimension; ++axis)
  {
    const Vector direction = ToVector(grid.placement.axes[axis]);
    file.origin[axis] = isMoved ? grid.placement.origin[axis] : origin[axis];
    file.axes[axis] = { static_cast<std::size_t>(grid.region.Size()[axis]),
                        Axis::Kind::Space,
                        grid.spacing[axis],
                        isMoved ? direction / direction.magnitude() : file.axes[axis].direction };
  }
  for (int axis = 0; axis < volume.dimension; ++axis)
  {
    file.origin += file.axes[axis].Step() * static_cast<double>(grid.region.begin[axis]);
  }
  return file;
}

ImageFile
ImageFile::Changed(const AnyImage & input, const AnyImage & result) const
{
  Region part{ result.region.begin - input.region.begin, result.region.end - input.region.begin };
  part.end.z += VolumeAt(0).region.end.z - input.region.Size().z; // The input may be one slice for all.
  return (result.IsPartOf(input) ? CroppedTo(part) : On(result.GetGrid())).WithType(result.format.type);
}

ImageFile
ImageFile::WithType(PixelType type) const
{
  ImageFile file = *this;
  if (type != format.type)
  {
    file.format.type = type;
    file.isRetyped = true;
    file.palette.clear();
    file.pixelKind =
      pixelKind == itk::IOPixelEnum::COMPLEX && !IsFloatingPoint(type) ? itk::IOPixelEnum::VECTOR : pixelKind;
  }
  return file;
}

ImageFile
ImageFile::WithSpaceAxes(std::size_t count) const
{
  ImageFile file = *this;
  for (std::size_t axis = SpaceAxisCount(); axis < count; ++axis)
  {
    file.axes.insert(file.axes.begin() + static_cast<int>(axis), Axis::Along(AtRightAnglesTo(file.axes, axis), 1));
  }
  return file;
}

ImageFile
ImageFile::SpanningItsSpace() const
{
  const std::size_t count = SpaceAxisCount();
  bool              leavesIt = false;
  for (std::size_t coordinate = count; coordinate < 3; ++coordinate)
  {
    const auto leaves = [=](const Axis & axis) { return std::abs(axis.direction[coordinate]) > Rounding; };
    leavesIt = leavesIt || std::abs(origin[coordinate]) > Rounding || std::any_of(axes.begin(), axes.end(), leaves);
  }
  return WithSpaceAxes(leavesIt || axes.size() > count ? 3 : count);
}

ImageFile
ImageFile::InMillimetres() const
{
  ImageFile file = *this;
  file.origin *= millimetresPerUnit;
  for (std::size_t axis = 0; axis < SpaceAxisCount(); ++axis)
  {
    file.axes[axis].spacing *= millimetresPerUnit;
  }
  file.millimetresPerUnit = 1;
  return file;
}

double
ImageFile::Bytes() const
{
  auto bytes = static_cast<double>(format.Bytes());
  for (const Axis & axis : axes)
  {
    bytes *= static_cast<double>(axis.size);
  }
  return bytes;
}

std::size_t
ImageFile::SampleCount() const
{
  return static_cast<std::size_t>(Bytes()) / SizeOf(format.type);
}

std::string_view
ImageFile::PixelBytes() const
{
  return { reinterpret_cast<const char *>(pixels.get()), static_cast<std::size_t>(Bytes()) };
}

std::string
ImageFile::Describe() const
{
  std::string size;
  for (const Axis & axis : axes)
  {
    size += (size.empty() ? "" : "x") + std::to_string(axis.size);
  }
  return size + " pixels of " + (format.channels > 1 ? std::to_string(format.channels) + " " : "") +
         NameOf(format.type);
}

void
ImageFile::Allocate()
{
  if (Bytes() > static_cast<double>(UsableMemoryBytes()))
  {
    throw std::runtime_error(Describe() + " do not fit into this machine's memory");
  }
  pixels = AllocateBytes(static_cast<std::size_t>(Bytes()));
}

std::optional<double>
MillimetresPer(std::string_view unit)
{
  // The micro sign comes in UTF-8, as the Greek letter, in Latin-1, and in ImageJ's escape.
  static const std::map<std::string_view, double> units{
    { "pm", 1e-9 },        { "Å", 1e-7 },          { "\\u00C5", 1e-7 },    { "nm", 1e-6 },
    { "nanometer", 1e-6 }, { "nanometers", 1e-6 }, { "um", 1e-3 },         { "\u00B5m", 1e-3 },
    { "\u03BCm", 1e-3 },   { "\xB5m", 1e-3 },      { "\\u00B5m", 1e-3 },   { "micron", 1e-3 },
    { "microns", 1e-3 },   { "micrometer", 1e-3 }, { "micrometre", 1e-3 }, { "micrometers", 1e-3 },
    { "mm", 1 },           { "millimeter", 1 },    { "millimetre", 1 },    { "millimeters", 1 },
    { "cm", 10 },          { "dm", 100 },          { "m", 1e3 },           { "meter", 1e3 },
    { "in", 25.4 },        { "inch", 25.4 },       { "inches", 25.4 }
  };
  const auto found = units.find(unit);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

std::string
NameOfUnit(double millimetres)
{
  for (const char * unit : { "pm", "\\u00C5", "nm", "um", "cm", "dm", "m", "inch" })
  {
    if (MillimetresPer(unit) == millimetres)
    {
      return unit;
    }
  }
  return "mm";
}
} // namespace cudafilters::files
