#ifndef cudafilters_python_Interpreter_h
#define cudafilters_python_Interpreter_h

#include <nanobind/nanobind.h>

/** An ending interpreter destroys any thread that asks for the GIL, and with C++ on that thread's stack the process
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

/** Needs the GIL. Throws what should end the calling thread's filter: a signal's exception, or SystemExit. */
void
CheckForInterruption();

/** Makes the interpreter's exit interrupt the other threads' filters, and wait for them. */
void
WatchForExit();
} // namespace cudafilters::python

#endif
