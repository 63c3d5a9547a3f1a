#include "wrapping/jobs/Messages.h"

#include "cuda/runtime/System.h"
#include "itkOutputWindow.h"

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
constexpr int BarWidth = 50;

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

ProgressBar::~ProgressBar()
{
  if (m_ShownPercent >= 0)
  {
    internal::Print(std::cerr, '\r' + std::string(BarWidth + 8, ' ') + '\r');
  }
}

void
ProgressBar::Show(double share)
{
  const auto percent = static_cast<int>(100 * share);
  if (percent <= m_ShownPercent || Clock::now() - m_Start < std::chrono::milliseconds(500) ||
      !internal::IsStandardErrorATerminal())
  {
    return;
  }
  m_ShownPercent = percent;
  std::string bar(BarWidth * percent / 100, '#');
  bar.resize(BarWidth, '.');
  internal::Print(std::cerr, "\r[" + bar + "] " + std::to_string(percent) + "%");
}
} // namespace cudafilters::jobs
