// cudafilters._formats: the command's readers and writers. It is a module of its own, since the image libraries take a
// while to load. Paths are passed as the system's bytes.
#include "wrapping/catalog/Errors.h"
#include "wrapping/files/ImageReader.h"
#include "wrapping/files/ImageWriter.h"
#include "wrapping/files/TransformFile.h"
#include "wrapping/python/Bindings.h"

namespace cudafilters::python
{
namespace
{
using namespace files; // NOLINT(google-build-using-namespace)

using Numbers = std::array<double, 3>;
using Indices = std::array<std::int64_t, 3>;

/** A letter of Python's `Image.axes`, the size, the spacing, and for space the direction. */
using AxisFields = std::tuple<char, std::size_t, double, Numbers>;

/** By Axis::Kind. */
constexpr std::string_view Letters = "xtcq";

Path
ToPath(const nb::bytes & name)
{
  return std::string(name.c_str(), name.size());
}

/** Raises OSError, with a message that names the file. */
template <typename TWork>
auto
OnFile(const TWork & work)
try
{
  const nb::gil_scoped_release released;
  return work();
}
catch (const std::exception & error)
{
  const std::string message = OneLine(error);
  PyErr_SetObject(PyExc_OSError, nb::steal(PyUnicode_DecodeFSDefault(message.c_str())).ptr());
  throw nb::python_error();
}

/** Returns the header, the pixels' bytes and the warnings. */
auto
Read(const nb::bytes &          name,
     const std::string &        series,
     int                        unevenSlices,
     bool                       keepsIndices,
     std::optional<std::size_t> channel,
     std::optional<std::size_t> time,
     bool                       isOneForAll)
{
  const ReadOptions options{
    series, keepsIndices, static_cast<UnevenSlices>(unevenSlices), { channel, time, isOneForAll }
  };
  auto [image, warnings] = OnFile([&, path = ToPath(name)] {
    const ImageReader reader(path, options);
    return std::pair(reader.Read(), reader.Warnings());
  });
  const std::size_t bytes = image.PixelBytes().size();
  auto *            pixels = new Block(std::exchange(image.pixels, nullptr));
  const nb::capsule owner(pixels, [](void * block) noexcept { delete static_cast<Block *>(block); });
  return std::tuple(
    image, nb::ndarray<nb::numpy, std::uint8_t, nb::ndim<1>>(pixels->get(), { bytes }, owner), warnings);
}

std::vector<AxisFields>
AxesOf(const ImageFile & image)
{
  const Matrix            directions = image.VolumeAt(0).placement.axes;
  std::vector<AxisFields> axes;
  for (const Axis & axis : image.axes)
  {
    const Point along = axis.kind == Axis::Kind::Space ? directions[static_cast<int>(axes.size())] : Point();
    axes.emplace_back(
      Letters[static_cast<int>(axis.kind)], axis.size, axis.spacing, Numbers{ along.x, along.y, along.z });
  }
  return axes;
}

/** For pixels that no file came with. */
ImageFile
NewHeader(const std::vector<AxisFields> & axes,
          int                             channels,
          const Numbers &                 origin,
          std::optional<double>           unit,
          bool                            isInPatientSpace)
{
  const auto kind = channels == 1                                       ? itk::IOPixelEnum::SCALAR
                    : isInPatientSpace || channels == 2 || channels > 4 ? itk::IOPixelEnum::VECTOR
                    : channels == 3                                     ? itk::IOPixelEnum::RGB
                                                                        : itk::IOPixelEnum::RGBA;
  ImageFile  image{ {},
                    { PixelType::UInt8, channels },
                    kind,
                    nullptr,
                    Vector(origin.data()),
                    unit.value_or(1),
                    isInPatientSpace,
                    unit.has_value() };
  for (const auto & [letter, size, spacing, direction] : axes)
  {
    image.axes.push_back({ size, static_cast<Axis::Kind>(Letters.find(letter)), spacing, Vector(direction.data()) });
  }
  return image;
}

/** Returns the warning, if there is one. */
std::optional<std::string>
Write(const ImageFile &   header,
      const nb::bytes &   name,
      const HostInput &   pixels,
      const std::string & type,
      bool                holdsLabels,
      std::optional<bool> compress)
{
  const std::optional<PixelType> known = PixelTypeNamed(type);
  ImageFile                      image = header.WithType(known.value_or(PixelType::UInt8));
  if (!known || pixels.nbytes() != image.PixelBytes().size())
  {
    throw nb::type_error(("cannot write these " + type + " pixels as " + image.Describe()).c_str());
  }
  image.holdsLabels = holdsLabels;

  // Writers may change pixels that nobody else owns.
  image.Allocate();
  std::copy_n(static_cast<const std::byte *>(pixels.data()), pixels.nbytes(), image.pixels.get());
  return OnFile([&, path = ToPath(name)] {
    ImageWriter writer(path, { compress });
    writer.Write(std::move(image));
    return writer.Commit();
  });
}
} // namespace
} // namespace cudafilters::python

NB_MODULE(_formats, module) // NOLINT(performance-unnecessary-value-param)
{
  using namespace cudafilters::python; // NOLINT(google-build-using-namespace)
  using namespace nb::literals;        // NOLINT(google-build-using-namespace)
  nb::class_<ImageFile>(module, "Header")
    .def("axes", AxesOf)
    .def("channels", [](const ImageFile & self) { return self.format.channels; })
    .def("type", [](const ImageFile & self) { return NameOf(self.format.type); })
    .def("origin", [](const ImageFile & self) { return Numbers{ self.origin[0], self.origin[1], self.origin[2] }; })
    .def(
      "unit",
      [](const ImageFile & self) { return self.isCalibrated ? std::optional(self.millimetresPerUnit) : std::nullopt; })
    .def("padding", [](const ImageFile & self) { return std::optional<std::pair<double, double>>(self.padding); })
    .def_ro("holds_labels", &ImageFile::holdsLabels)
    .def_ro("is_in_patient_space", &ImageFile::isInPatientSpace)
    .def("segments",
         [](const ImageFile & self) {
           nb::list segments;
           for (const auto & [layer, label, name] :
                self.header && !self.isPicked ? self.header->Segments() : std::vector<Header::Segment>())
           {
             segments.append(nb::make_tuple(layer, label.value_or(1), nb::bytes(name.data(), name.size())));
           }
           return segments;
         })
    .def("has_turned_vectors", [](const ImageFile & self) { return self.fixedDirections.has_value(); })
    .def("cropped",
         [](const ImageFile & self, const Indices & begin, const Indices & end) {
           return self.CroppedTo({ { begin[0], begin[1], begin[2] }, { end[0], end[1], end[2] } });
         })
    .def("respaced",
         [](const ImageFile & self, const Indices & size, const Numbers & spacing, const Numbers & origin) {
           const Placement placement{ { origin[0], origin[1], origin[2] }, self.VolumeAt(0).placement.axes };
           return self.On({ { {}, { size[0], size[1], size[2] } }, { spacing[0], spacing[1], spacing[2] }, placement });
         })
    .def("write", Write, "name"_a, "pixels"_a.noconvert(), "type"_a, "holds_labels"_a, "compress"_a.none());
  module.def("read",
             Read,
             "name"_a,
             "series"_a,
             "uneven_slices"_a,
             "keeps_indices"_a,
             "channel"_a.none(),
             "time"_a.none(),
             "is_one_for_all"_a);
  module.def("read_transform", [](const nb::bytes & name) {
    using Pointer = itk::TransformBase::Pointer;
    auto * transform = new Pointer(OnFile([text = ToPath(name).string()] { return TransformFile(text).Read(); }));
    const nb::capsule owner(transform, [](void * pointer) noexcept { delete static_cast<Pointer *>(pointer); });
    return std::pair((*transform)->GetInputSpaceDimension(), nb::object(owner));
  });
  module.def("new_header", NewHeader, "axes"_a, "channels"_a, "origin"_a, "unit"_a.none(), "is_in_patient_space"_a);
}
