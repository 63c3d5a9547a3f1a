#include "cuda/runtime/System.h"

#include <algorithm>
#include <fstream>
#include <new>
#include <system_error>
#include <thread>
#include <tuple>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace cudafilters::internal
{
#ifdef _WIN32

std::byte *
MapPages(std::size_t bytes)
{
  void * pages = VirtualAlloc(nullptr, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  if (pages == nullptr)
  {
    throw std::bad_alloc();
  }
  return static_cast<std::byte *>(pages);
}

void
UnmapPages(std::byte * pages, std::size_t)
{
  VirtualFree(pages, 0, MEM_RELEASE);
}

void
ShowPagesToChildren(std::byte *, std::size_t, bool)
{}

std::size_t
UsableMemoryBytes()
{
  MEMORYSTATUSEX status{ sizeof(MEMORYSTATUSEX) };
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

unsigned int
UsableCores()
{
  return std::max(1U, std::thread::hardware_concurrency());
}

long
ProcessId()
{
  return static_cast<long>(GetCurrentProcessId());
}

bool
HasProgramStartedCuda()
{
  return true; // No fork can suffer.
}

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

std::filesystem::path
ProgramPath()
{
  std::wstring path(32768, 0);
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

std::filesystem::path
LibraryPath(const void * address)
{
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, static_cast<LPCWSTR>(address), &library);
  std::wstring path(32768, 0);
  path.resize(GetModuleFileNameW(library, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

#else

std::byte *
MapPages(std::size_t bytes)
{
  void * pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
  {
    throw std::bad_alloc();
  }
  madvise(pages, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte *>(pages);
}

void
UnmapPages(std::byte * pages, std::size_t bytes)
{
  munmap(pages, bytes);
}

void
ShowPagesToChildren(std::byte * pages, std::size_t bytes, bool areShown)
{
  madvise(pages, bytes, areShown ? MADV_DOFORK : MADV_DONTFORK);
}

std::size_t
UsableMemoryBytes()
{
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  for (const auto resource : { RLIMIT_AS, RLIMIT_DATA })
  {
    rlimit limit{};
    bytes = getrlimit(resource, &limit) == 0 ? std::min<std::size_t>(bytes, limit.rlim_cur) : bytes;
  }
  const auto obey = [&bytes](const std::filesystem::path & file) {
    if (std::size_t limit = 0; std::ifstream(file) >> limit)
    {
      bytes = std::min(bytes, limit);
    }
  };
  obey("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  std::filesystem::path group = "/sys/fs/cgroup";
  obey(group / "memory.max");
  if (std::string own; std::getline(std::ifstream("/proc/self/cgroup"), own) && own.rfind("0::/", 0) == 0)
  {
    for (const std::filesystem::path & part : std::filesystem::path(own.substr(4)))
    {
      obey((group /= part) / "memory.max");
    }
  }
  return bytes;
}

unsigned int
UsableCores()
{
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores)
                                                          : std::max(1U, std::thread::hardware_concurrency());
}

long
ProcessId()
{
  return getpid();
}

bool
HasProgramStartedCuda()
{
  void * driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (driver == nullptr)
  {
    return false;
  }
  int        cards = 0;
  const auto countCards = reinterpret_cast<int (*)(int *)>(dlsym(driver, "cuDeviceGetCount"));
  const bool isStarted = countCards != nullptr && countCards(&cards) == 0; // It fails before cuInit.
  dlclose(driver);
  return isStarted;
}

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
ProgramPath()
{
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path
LibraryPath(const void * address)
{
  Dl_info library{};
  return dladdr(address, &library) != 0 ? library.dli_fname : "";
}

#endif
} // namespace cudafilters::internal
