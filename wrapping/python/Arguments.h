#ifndef cudafilters_python_Arguments_h
#define cudafilters_python_Arguments_h

#include "itkCudaRunReport.h"
#include "wrapping/catalog/Table.h"
#include "wrapping/python/Bindings.h"

/** Converts between Python's values and the catalog's. */
namespace cudafilters::python
{
using namespace catalog; // NOLINT(google-build-using-namespace)

/** Values for x, y and z. */
template <typename T>
using Axes = std::array<T, 3>;

template <typename T>
Axes<T>
ToAxes(const Triple<T> & triple)
{
  return { triple.x, triple.y, triple.z };
}

template <typename T>
Triple<T>
FromAxes(const Axes<T> & axes)
{
  return { axes[0], axes[1], axes[2] };
}

std::string
Replaced(std::string_view name, char from, char to);

/** Raises TypeError. */
PixelType
ParsePixelType(const std::string & name);

const FilterCommand &
CommandOf(const std::string & function);

/** From a command and its function's keyword arguments, which have `_` for the command's `-`. Lengths come as a list
 * that starts with x, and a kernel as an array of three axes. Raises TypeError for a value of the wrong kind. */
Call
ToCall(const FilterCommand & command, const nb::dict & arguments);

/** The same from the name of ITK's class without "ImageFilter". It also takes the parameters that no function has. */
Call
ToCallOfClass(const std::string & name, const nb::dict & arguments);

/** Takes a real number, or an integer of up to 64 bits, without rounding. */
Number
ToNumber(std::string_view name, nb::handle value);

/** These convert from and to Python's `Grid`. FieldsOf leaves out its dimension and its unit. */
Reference
ToReference(nb::handle grid);
nb::tuple
FieldsOf(const Grid & grid);

/** From the `Part`s of `_recipe/transforms.py`. A field's pixels stay its array's, which must outlive the result. */
Transforms
ToTransforms(nb::handle parts);

/** From an array and its `Grid`. The array must outlive the result. */
AnyImage
ToImage(nb::handle arrayAndGrid);

/** Each column as the bytes of an array of NumPy's `longdouble`. */
nb::dict
ToColumns(const Measures & measures);

/** The first fields of Python's `RunReport`. */
inline auto
ToTuple(const RunReport & report)
{
  return std::tuple(report.ranOnGpu, report.detail, report.tiles, report.uploadedBytes, report.downloadedBytes);
}

/** Shares the pixels. */
inline auto
ToBytes(const AnyImage & image)
{
  const nb::capsule owner(new Block(image.pixels), [](void * block) noexcept { delete static_cast<Block *>(block); });
  return nb::ndarray<nb::numpy, std::uint8_t, nb::ndim<1>>(image.pixels.get(), { image.GetView().Bytes() }, owner);
}

/** The image with the array's pixels, which it does not own. */
template <typename TArray>
AnyImage
WithPixels(AnyImage image, const TArray & array)
{
  if (array.nbytes() != image.GetView().Bytes())
  {
    throw std::invalid_argument("an array's size does not match its description");
  }
  const void * pixels = array.data();
  image.pixels = Block(Block(), static_cast<std::byte *>(const_cast<void *>(pixels)));
  return image;
}
} // namespace cudafilters::python

#endif
