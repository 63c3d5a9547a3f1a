#ifndef cudafilters_TemporaryFolder_h
#define cudafilters_TemporaryFolder_h

#include <filesystem>
#include <functional>

namespace cudafilters::files
{
/** A new, private folder that goes with this object. */
class TemporaryFolder
{
public:
  explicit TemporaryFolder(const std::filesystem::path & parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &
  operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  const std::filesystem::path &
  Path() const
  {
    return m_Path;
  }

  /** Holds back the removal below while `work` runs. */
  static void
  WithoutInterruption(const std::function<void()> & work);

  /** From now on, Ctrl-C and the like remove all such folders before they end the program. */
  static void
  RemoveAllOnInterruption();

private:
  std::filesystem::path m_Path;
};
} // namespace cudafilters::files

#endif
