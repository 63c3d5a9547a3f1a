#ifndef cudafilters_Messages_h
#define cudafilters_Messages_h

#include "wrapping/catalog/Errors.h"

#include <chrono>
#include <exception>
#include <functional>
#include <string>

namespace cudafilters::jobs
{
using Clock = std::chrono::steady_clock;

/** Such as "3.2 ms" or "12 s". */
std::string
ToText(Clock::duration duration);

void
PrintError(const std::exception & error);

void
PrintWarning(const std::string & text);

/** While one exists, whatever the image libraries print is discarded. Our warnings and ITK's are held back, and are
 * printed when it ends without an exception. */
class QuietLibraries
{
public:
  QuietLibraries();
  QuietLibraries(const QuietLibraries &) = delete;
  QuietLibraries &
  operator=(const QuietLibraries &) = delete;
  ~QuietLibraries();

private:
  int                   m_Exceptions = std::uncaught_exceptions();
  std::function<void()> m_Unmute;
};

/** Appears on a terminal once work has taken a while, and vanishes with this object. It shows the time that is left. */
class ProgressBar
{
public:
  explicit ProgressBar(std::size_t files)
    : m_Files(files)
  {}
  ProgressBar(const ProgressBar &) = delete;
  ProgressBar &
  operator=(const ProgressBar &) = delete;
  ~ProgressBar()
  {
    Hide();
  }

  /** `share` is that of the file with this number. */
  void
  Show(std::size_t file, double share);

  /** Until the next Show. */
  static void
  Hide();

private:
  Clock::time_point m_Start = Clock::now();
  std::size_t       m_Files;
  Clock::time_point m_Shown = m_Start;
};
} // namespace cudafilters::jobs

#endif
