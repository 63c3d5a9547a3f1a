#include "wrapping/python/Interpreter.h"

#include <optional>
#include <thread>

namespace cudafilters::python
{
namespace
{
namespace nb = nanobind;

// The GIL guards both.
int                            threadsInside = 0;
std::optional<std::thread::id> exitingThread;

void
CheckForExit()
{
  if (exitingThread && *exitingThread != std::this_thread::get_id())
  {
    PyErr_SetNone(PyExc_SystemExit);
    throw nb::python_error();
  }
}

void
BeginExit()
{
  exitingThread = std::this_thread::get_id();
  while (threadsInside > 0)
  {
    const nb::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}
} // namespace

WithoutGil::WithoutGil()
{
  CheckForExit();
  ++threadsInside;
  m_State = PyEval_SaveThread();
}

WithoutGil::~WithoutGil()
{
  PyEval_RestoreThread(m_State);
  --threadsInside;
}

void
CheckForInterruption()
{
  CheckForExit();
  if (PyErr_CheckSignals() != 0)
  {
    throw nb::python_error();
  }
}

void
WatchForExit()
{
  nb::set_leak_warnings(false); // A daemon thread's objects are never freed.
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(BeginExit));
  if (const nb::module_ os = nb::module_::import_("os"); nb::hasattr(os, "register_at_fork"))
  {
    os.attr("register_at_fork")(nb::arg("after_in_child") = nb::cpp_function([] { threadsInside = 0; }));
  }
}
} // namespace cudafilters::python
