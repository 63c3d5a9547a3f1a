#ifndef cudafilters_TemporaryFolder_h
#define cudafilters_TemporaryFolder_h

#include <filesystem>

namespace cudafilters::cli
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

  /** Moves all files to the parent, `last` after the others. No interruption comes between them. */
  void
  MoveFilesUp(const std::filesystem::path & last) const;

  /** From now on, Ctrl-C and the like remove all such folders before they end the program. */
  static void
  RemoveAllOnInterruption();

private:
  std::filesystem::path m_Path;
};
} // namespace cudafilters::cli

#endif
