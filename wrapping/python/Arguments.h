#ifndef cudafilters_python_Arguments_h
#define cudafilters_python_Arguments_h

#include "wrapping/catalog/Table.h"

#include <nanobind/nanobind.h>

namespace cudafilters::python
{
const catalog::FilterCommand &
CommandOf(const std::string & function);

/** From a function's name and its keyword arguments, which have `_` for the command's `-`. Lengths come as a list that
 * starts with x, and a kernel as an array of three axes. Raises TypeError for a value of the wrong kind. */
catalog::Call
ToCall(const std::string & function, const nanobind::dict & arguments);

/** A real number, or an integer of up to 64 bits, exactly. */
catalog::Number
ToNumber(std::string_view name, nanobind::handle value);

/** For each function its ITK classes, and for each parameter its default as the command spells it. */
nanobind::dict
DescribeTable();
} // namespace cudafilters::python

#endif
