#ifndef cudafilters_python_Interpreter_h
#define cudafilters_python_Interpreter_h

#include <functional>
#include <nanobind/nanobind.h>

/** An exiting interpreter destroys any thread that asks for the GIL, and with C++ on that thread's stack the process
 * aborts. So no daemon thread may be inside the library by then. */
namespace cudafilters::python
{
/** Releases the GIL. Raises SystemExit, which ends a thread quietly, once another thread has begun the exit. */
class WithoutGil
{
public:
  WithoutGil();
  WithoutGil(const WithoutGil &) = delete;
  WithoutGil &
  operator=(const WithoutGil &) = delete;
  ~WithoutGil();

private:
  PyThreadState * m_State;
};

/** Calls `work` without the GIL. The progress callback that it gets returns false after a signal such as Ctrl-C, or
 * once the interpreter exits. This function then throws the signal's exception, or SystemExit. */
void
RunInterruptibly(const std::function<void(const std::function<bool(double)> & progress)> & work);

/** Makes the interpreter's exit interrupt the other threads' filters, and wait for them. */
void
WatchForExit();
} // namespace cudafilters::python

#endif
