#include "wrapping/python/Interpreter.h"

#include "itkMacro.h"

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

/** Sets SystemExit as Python's error and returns true, if another thread has begun the exit. */
bool
SetErrorIfExiting()
{
  const bool isExiting = exitingThread && *exitingThread != std::this_thread::get_id();
  if (isExiting)
  {
    PyErr_SetNone(PyExc_SystemExit);
  }
  return isExiting;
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
  if (SetErrorIfExiting())
  {
    throw nb::python_error();
  }
  ++threadsInside;
  m_State = PyEval_SaveThread();
}

WithoutGil::~WithoutGil()
{
  PyEval_RestoreThread(m_State);
  --threadsInside;
}

void
RunInterruptibly(const std::function<void(const std::function<bool(double)> &)> & work)
{
  using Clock = std::chrono::steady_clock;
  std::exception_ptr interruption;
  Clock::time_point  lastCheck = Clock::now();
  const auto         progress = [&](double /*share*/) {
    if (!interruption && Clock::now() - lastCheck > std::chrono::milliseconds(50)) // Each check waits for the GIL.
    {
      const nb::gil_scoped_acquire gil;
      if (SetErrorIfExiting() || PyErr_CheckSignals() != 0)
      {
        interruption = std::make_exception_ptr(nb::python_error());
      }
      lastCheck = Clock::now();
    }
    return !interruption;
  };

  try
  {
    const WithoutGil released;
    work(progress);
  }
  catch (const itk::ExceptionObject &)
  {
    if (!interruption)
    {
      throw;
    }
  }
  if (interruption)
  {
    std::rethrow_exception(interruption);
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
