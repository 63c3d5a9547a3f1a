#include "wrapping/jobs/Messages.h"

#include "cuda/runtime/System.h"
#include "itkOutputWindow.h"

#include <atomic>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <mutex>
#include <regex>
#include <set>
#include <sstream>

namespace cudafilters::jobs
{
namespace
{
constexpr int BarWidth = 30;

/** The length of the line that a ProgressBar has left on the terminal. */
std::atomic<std::size_t> shownLength = 0;

thread_local int                   quietScopes = 0;
thread_local std::set<std::string> heldWarnings;

/** Gives ITK's warnings the form of ours. */
class WarningWindow : public itk::OutputWindow
{
public:
  using Self = WarningWindow;
  using Pointer = itk::SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  void
  DisplayText(const char * text) override
  {
    static const std::regex noise(R"(^WARNING: (In .*\n)?(\w+ \(0x\w+\): )?|\s+$)");
    if (std::regex_search(text, std::regex("unstable time step|may introduce instability")))
    {
      return; // ITK repeats it in each iteration. Where it is true, the recipe has said it once.
    }
    PrintWarning(std::regex_replace(std::regex_replace(text, noise, ""), std::regex(R"(\s*\n\s*)"), " "));
  }
};
} // namespace

std::string
ToText(Clock::duration duration)
{
  const double       seconds = std::chrono::duration<double>(duration).count();
  const double       number = seconds < 1 ? 1000 * seconds : seconds;
  std::ostringstream text;
  text << std::fixed
       << std::setprecision(number < 10    ? 2
                            : number < 100 ? 1
                                           : 0)
       << number << (seconds < 1 ? " ms" : " s");
  return text.str();
}

void
PrintError(const std::exception & error)
{
  ProgressBar::Hide();
  internal::Print(std::cerr, "cudafilters: " + catalog::OneLine(error) + '\n');
}

void
PrintWarning(const std::string & text)
{
  if (quietScopes > 0)
  {
    heldWarnings.insert(text);
    return;
  }
  ProgressBar::Hide();
  internal::Print(std::cerr, "cudafilters: warning: " + text + '\n');
}

QuietLibraries::QuietLibraries()
  : m_Unmute(internal::MuteStandardStreams())
{
  static std::once_flag once;
  std::call_once(once, [] { itk::OutputWindow::SetInstance(WarningWindow::New()); });
  ++quietScopes;
}

QuietLibraries::~QuietLibraries()
{
  m_Unmute();
  if (--quietScopes == 0)
  {
    if (std::uncaught_exceptions() == m_Exceptions)
    {
      std::for_each(heldWarnings.begin(), heldWarnings.end(), PrintWarning);
    }
    heldWarnings.clear();
  }
}

void
ProgressBar::Hide()
{
  if (const std::size_t length = shownLength.exchange(0); length > 0)
  {
    internal::Print(std::cerr, '\r' + std::string(length, ' ') + '\r');
  }
}

void
ProgressBar::Show(std::size_t file, double share)
{
  using namespace std::chrono_literals; // NOLINT(google-build-using-namespace)
  const Clock::time_point now = Clock::now();
  if (now - m_Start < 500ms || (shownLength > 0 && now - m_Shown < 100ms) || !internal::IsStandardErrorATerminal())
  {
    return;
  }
  m_Shown = now;

  const double done = (static_cast<double>(file) + share) / static_cast<double>(m_Files);
  std::string  line(static_cast<std::size_t>(BarWidth * done), '#');
  line.resize(BarWidth, '.');
  line = "[" + line + "] " + std::to_string(static_cast<int>(100 * done)) + "%";
  if (m_Files > 1)
  {
    line += ", " + std::to_string(file) + " of " + std::to_string(m_Files) + " files";
  }
  if (done > 0)
  {
    const auto seconds = std::llround(std::chrono::duration<double>(now - m_Start).count() * (1 - done) / done);
    line +=
      ", " + (seconds < 100 ? std::to_string(seconds) + " s" : std::to_string((seconds + 30) / 60) + " min") + " left";
  }
  line.resize(std::max<std::size_t>(line.size(), shownLength), ' ');
  shownLength = line.size();
  internal::Print(std::cerr, '\r' + line);
}
} // namespace cudafilters::jobs
