// The calls of System.h that concern the standard streams.
#include "cuda/runtime/System.h"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <ostream>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace cudafilters::internal
{
#ifdef _WIN32

bool
IsStandardInputATerminal()
{
  return _isatty(_fileno(stdin)) != 0;
}

bool
IsStandardErrorATerminal()
{
  return _isatty(_fileno(stderr)) != 0;
}

std::function<void()>
MuteStandardStreams()
{
  return [] {};
}

void
Print(std::ostream & stream, const std::string & text)
{
  stream << text << std::flush;
}

#else

namespace
{
struct Muting
{
  long       process = ProcessId();
  std::mutex mutex;
  int        count = 0;

  /** The real streams, while they are muted. */
  int output = -1;
  int error = -1;

  void
  Begin()
  {
    output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    error = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (output < 0 || error < 0)
    {
      close(std::max(std::exchange(output, -1), std::exchange(error, -1)));
      return;
    }
    Redirect(open("/dev/null", O_WRONLY), open("/dev/null", O_WRONLY));
  }

  void
  End()
  {
    if (output >= 0)
    {
      Redirect(std::exchange(output, -1), std::exchange(error, -1));
    }
  }

  static void
  Redirect(int newOutput, int newError)
  {
    std::fflush(stdout);
    dup2(newOutput, STDOUT_FILENO);
    dup2(newError, STDERR_FILENO);
    close(newOutput);
    close(newError);
  }
} muting;
} // namespace

bool
IsStandardInputATerminal()
{
  return isatty(STDIN_FILENO) != 0;
}

bool
IsStandardErrorATerminal()
{
  const std::lock_guard lock(muting.mutex);
  return isatty(muting.error >= 0 ? muting.error : STDERR_FILENO) != 0;
}

std::function<void()>
MuteStandardStreams()
{
  const std::lock_guard lock(muting.mutex);
  if (muting.count++ == 0)
  {
    muting.Begin();
  }
  return [] {
    const std::lock_guard again(muting.mutex);
    if (--muting.count == 0)
    {
      muting.End();
    }
  };
}

void
Print(std::ostream & stream, const std::string & text)
{
  if (muting.process != ProcessId()) // The mutex may belong to a thread that a forked child lacks.
  {
    stream << text << std::flush;
    return;
  }
  const std::lock_guard lock(muting.mutex);
  muting.End();
  stream << text << std::flush;
  if (muting.count > 0)
  {
    muting.Begin();
  }
}

#endif
} // namespace cudafilters::internal
