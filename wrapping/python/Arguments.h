#ifndef cudafilters_python_Arguments_h
#define cudafilters_python_Arguments_h

#include "wrapping/catalog/Table.h"

#include <nanobind/nanobind.h>

namespace cudafilters::python
{
/** x, y, z. */
template <typename T>
using Axes = std::array<T, 3>;

template <typename T>
Axes<T>
ToAxes(const internal::Triple<T> & triple)
{
  return { triple.x, triple.y, triple.z };
}

template <typename T>
internal::Triple<T>
FromAxes(const Axes<T> & axes)
{
  return { axes[0], axes[1], axes[2] };
}

const catalog::FilterCommand &
CommandOf(const std::string & function);

/** From a function's name and its keyword arguments, which have `_` for the command's `-`. Lengths come as a list that
 * starts with x, and a kernel as an array of three axes. Raises TypeError for a value of the wrong kind. */
catalog::Call
ToCall(const std::string & function, const nanobind::dict & arguments);

/** The same from the name of ITK's class without "ImageFilter". It also takes the parameters that no function has. */
catalog::Call
ToCallOfClass(const std::string & name, const nanobind::dict & arguments);

/** A real number, or an integer of up to 64 bits, exactly. */
catalog::Number
ToNumber(std::string_view name, nanobind::handle value);

/** For each function its ITK classes, and for each parameter its default as the command spells it. */
nanobind::dict
DescribeTable();

/** From and to the fields of `_grids.Grid`. */
catalog::Reference
ToReference(nanobind::handle grid);
nanobind::tuple
FieldsOf(const internal::Grid & grid);
} // namespace cudafilters::python

#endif
