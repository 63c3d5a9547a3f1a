#ifndef cudafilters_LiveFilter_h
#define cudafilters_LiveFilter_h

#include "wrapping/jobs/FilterVolumes.h"

#include <atomic>

namespace cudafilters::viewer
{
using namespace jobs; // NOLINT(google-build-using-namespace)

/** Keeps the result of the latest command up to date, on another thread. A run that has been overtaken may finish if it
 * is quick, so that the picture follows a moving slider; a slow one is aborted. */
class LiveFilter
{
public:
  using Words = std::vector<std::string>;

  struct Result
  {
    Words   words;
    Request request{};

    /** Without pixels if there is an error. */
    ImageFile   image{};
    Totals      totals{};
    std::string error{};
  };

  explicit LiveFilter(ImageFile input)
    : m_Input(std::move(input))
  {}
  ITK_DISALLOW_COPY_AND_MOVE(LiveFilter);
  ~LiveFilter();

  /** `words` are the command line that stands for the request, and tell one from another. */
  void
  Ask(const Words & words, const Request & request);

  /** Call this often. Returns each finished run once, and starts the next. */
  std::optional<Result>
  Poll();

  /** The share of the running filter that is done; none if the latest result is in. */
  std::optional<double>
  Progress() const;

private:
  std::optional<Result>
  Run(Result result);

  ImageFile                          m_Input;
  Request                            m_Request;
  Words                              m_Asked;
  Words                              m_Started;
  std::atomic<bool>                  m_IsOvertaken{ false };
  std::atomic<double>                m_Progress{ 0 };
  std::future<std::optional<Result>> m_Running;
};
} // namespace cudafilters::viewer

#endif
