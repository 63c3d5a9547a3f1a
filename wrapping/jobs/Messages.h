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

/** Appears on a terminal once work has taken a while, and vanishes with this object. */
class ProgressBar
{
public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar &) = delete;
  ProgressBar &
  operator=(const ProgressBar &) = delete;
  ~ProgressBar();

  void
  Show(double share);

private:
  Clock::time_point m_Start = Clock::now();
  int               m_ShownPercent = -1;
};
} // namespace cudafilters::jobs

#endif
