#ifndef cudafilters_python_Bindings_h
#define cudafilters_python_Bindings_h

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

/** The parts of cudafilters._native, which is internal to the package. Each is defined in the file of its name. */
namespace cudafilters::python
{
namespace nb = nanobind;

using HostInput = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

void
BindTable(nb::module_ & module);
void
BindRecipes(nb::module_ & module);
void
BindRuns(nb::module_ & module);
void
BindPairs(nb::module_ & module);
void
BindSteps(nb::module_ & module);
void
BindStepRuns(nb::module_ & module);
void
BindChunks(nb::module_ & module);
void
BindDevice(nb::module_ & module);
void
BindFiles(nb::module_ & module);
void
BindArrayMemory(nb::module_ & module);
void
BindIntercept(nb::module_ & module);

/** The catalog's messages spell options and filters as the command does. This spells them as Python does. */
std::string
InPythonTerms(const std::string & message);
} // namespace cudafilters::python

#endif
