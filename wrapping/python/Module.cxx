#include "itkMacro.h"
#include "wrapping/catalog/Errors.h"
#include "wrapping/python/Bindings.h"
#include "wrapping/python/Interpreter.h"

#include <regex>

namespace cudafilters::python
{
namespace
{
void
TranslateException(const std::exception_ptr & thrown, void * /*payload*/)
{
  const auto raise = [](PyObject * type, const std::exception & error) {
    PyErr_SetString(type, InPythonTerms(catalog::OneLine(error)).c_str());
  };
  try
  {
    std::rethrow_exception(thrown);
  }
  catch (const std::invalid_argument & error)
  {
    raise(PyExc_ValueError, error);
  }
  catch (const itk::InvalidArgumentError & error)
  {
    raise(PyExc_ValueError, error);
  }
  catch (const itk::MemoryAllocationError & error)
  {
    raise(PyExc_MemoryError, error);
  }
  catch (const itk::ExceptionObject & error)
  {
    raise(PyExc_RuntimeError, error);
  }
}
} // namespace

std::string
InPythonTerms(const std::string & message)
{
  static const std::regex dashes("--(?=[a-z])");
  static const std::regex recursive("recursive-gaussian");
  return std::regex_replace(std::regex_replace(message, dashes, ""), recursive, "recursive_gaussian");
}
} // namespace cudafilters::python

NB_MODULE(_native, module) // NOLINT(performance-unnecessary-value-param)
{
  using namespace cudafilters::python; // NOLINT(google-build-using-namespace)
  nb::register_exception_translator(TranslateException);
  WatchForExit();
  for (const auto bind : { BindTable,
                           BindRecipes,
                           BindRuns,
                           BindPairs,
                           BindSteps,
                           BindStepRuns,
                           BindChunks,
                           BindDevice,
                           BindFiles,
                           BindArrayMemory,
                           BindIntercept })
  {
    bind(module);
  }
  module.attr("version") = CUDAFILTERS_VERSION;
}
