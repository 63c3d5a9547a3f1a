#include "wrapping/viewer/LiveFilter.h"

namespace cudafilters::viewer
{
LiveFilter::~LiveFilter()
{
  m_IsOvertaken = true;
}

void
LiveFilter::Ask(const Words & words, const Request & request)
{
  m_Request = request;
  m_Asked = words;
  m_IsOvertaken = m_Asked != m_Started;
}

std::optional<LiveFilter::Result>
LiveFilter::Poll()
{
  std::optional<Result> result;
  if (m_Running.valid() && m_Running.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
  {
    result = m_Running.get();
    if (!result)
    {
      m_Started.clear();
    }
  }
  if (!m_Running.valid() && m_Asked != m_Started)
  {
    m_Started = m_Asked;
    m_IsOvertaken = false;
    m_Progress = 0;
    m_Running = std::async(std::launch::async, [this, asked = Result{ m_Started, m_Request }] { return Run(asked); });
  }
  return result;
}

std::optional<double>
LiveFilter::Progress() const
{
  return m_Running.valid() || m_Asked != m_Started ? std::optional(m_Progress.load()) : std::nullopt;
}

std::optional<LiveFilter::Result>
LiveFilter::Run(Result result)
{
  const Clock::time_point patience = Clock::now() + std::chrono::milliseconds(300);
  try
  {
    const auto progress = [&](double share) {
      m_Progress = share;
      return !m_IsOvertaken || Clock::now() < patience;
    };
    FileRecipe filters(result.request, StagesOf(result.request).front(), m_Input);
    filters.Inspect(filters.WholeVolumesOf(m_Input));
    result.image = FilterVolumes(filters, m_Input, false, progress, result.totals);
  }
  catch (const itk::ProcessAborted &)
  {
    return std::nullopt;
  }
  catch (const std::exception & error)
  {
    result.error = OneLine(error);
  }
  return result;
}
} // namespace cudafilters::viewer
