#include "wrapping/files/TemporaryFolder.h"

#include "cuda/runtime/System.h"

#include <mutex>
#include <set>

namespace cudafilters::files
{
namespace
{
namespace fs = std::filesystem;

struct Registry
{
  std::mutex         mutex;
  std::set<fs::path> folders;
};

/** Never destroyed: an interruption may come at any time. */
Registry &
TheRegistry()
{
  static auto & registry = *new Registry;
  return registry;
}

void
Remove(const fs::path & folder)
{
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}
} // namespace

TemporaryFolder::TemporaryFolder(const fs::path & parent)
{
  const std::lock_guard lock(TheRegistry().mutex);
  m_Path = internal::MakeUniqueFolder(parent / ".cudafilters-");
  TheRegistry().folders.insert(m_Path);
}

TemporaryFolder::~TemporaryFolder()
{
  const std::lock_guard lock(TheRegistry().mutex);
  Remove(m_Path);
  TheRegistry().folders.erase(m_Path);
}

void
TemporaryFolder::WithoutInterruption(const std::function<void()> & work)
{
  const std::lock_guard lock(TheRegistry().mutex);
  work();
}

void
TemporaryFolder::RemoveAllOnInterruption()
{
  internal::BeforeInterruption([] {
    TheRegistry().mutex.lock(); // For good: no other thread may go on with its folder.
    for (const fs::path & folder : TheRegistry().folders)
    {
      Remove(folder);
    }
  });
}
} // namespace cudafilters::files
