// The calls of System.h that concern files.
#include "cuda/runtime/System.h"

#include <algorithm>
#include <cstdlib>
#include <system_error>
#include <tuple>

#ifdef _WIN32
#include <io.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace cudafilters::internal
{
#ifdef _WIN32

UnnamedFile::UnnamedFile()
{
  throw std::system_error(std::make_error_code(std::errc::not_supported));
}

UnnamedFile::~UnnamedFile() = default;

std::size_t
UnnamedFile::RoomBytes()
{
  return 0;
}

std::filesystem::path
UnnamedFile::Path() const
{
  return {};
}

void
CopyOwner(const std::filesystem::path &, const std::filesystem::path &)
{}

std::filesystem::path
MakeUniqueFolder(const std::filesystem::path & prefix)
{
  std::wstring name = prefix.native() + L"XXXXXX";
  if (_wmktemp_s(name.data(), name.size() + 1) != 0 || !std::filesystem::create_directory(name))
  {
    throw std::system_error(std::make_error_code(std::errc::file_exists));
  }
  return name;
}

#else

UnnamedFile::UnnamedFile()
  : m_Descriptor(memfd_create("cudafilters", MFD_CLOEXEC))
{
  if (m_Descriptor < 0)
  {
    throw std::system_error(errno, std::generic_category());
  }
}

UnnamedFile::~UnnamedFile()
{
  close(m_Descriptor);
}

std::size_t
UnnamedFile::RoomBytes()
{
  // The image itself needs as much again, and half of the memory is left to other programs.
  rusage usage{};
  rlimit limit{ RLIM_INFINITY, RLIM_INFINITY };
  getrusage(RUSAGE_SELF, &usage);
  getrlimit(RLIMIT_FSIZE, &limit);
  const std::size_t half = UsableMemoryBytes() / 2;
  const std::size_t used = std::min(static_cast<std::size_t>(usage.ru_maxrss) << 10, half);
  return std::min<std::size_t>((half - used) / 2, limit.rlim_cur);
}

std::filesystem::path
UnnamedFile::Path() const
{
  // With the number of the process, a link to this path leads nowhere once that has ended.
  return "/proc" / std::filesystem::read_symlink("/proc/self") / "fd" / std::to_string(m_Descriptor);
}

void
CopyOwner(const std::filesystem::path & model, const std::filesystem::path & file)
{
  struct stat status{};
  if (stat(model.c_str(), &status) == 0 && chown(file.c_str(), status.st_uid, status.st_gid) != 0)
  {
    std::ignore = chown(file.c_str(), static_cast<uid_t>(-1), status.st_gid);
  }
}

std::filesystem::path
MakeUniqueFolder(const std::filesystem::path & prefix)
{
  std::string name = prefix.native() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
  {
    throw std::system_error(errno, std::generic_category());
  }
  return name;
}

#endif
} // namespace cudafilters::internal
