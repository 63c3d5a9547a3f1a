#include "wrapping/cli/Messages.h"

#include "cuda/runtime/System.h"

#include <iomanip>
#include <iostream>
#include <sstream>

namespace cudafilters::cli
{
namespace
{
constexpr int BarWidth = 50;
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

ProgressBar::~ProgressBar()
{
  if (m_ShownPercent >= 0)
  {
    std::cerr << '\r' << std::string(BarWidth + 8, ' ') << '\r';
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
  std::cerr << "\r[" + bar + "] " + std::to_string(percent) + "%";
}
} // namespace cudafilters::cli
