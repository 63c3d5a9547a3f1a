// The calls of System.h that concern this process and its libraries.
#include "cuda/runtime/System.h"

#include <algorithm>
#include <thread>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>
#endif

namespace cudafilters::internal
{
#ifdef _WIN32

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
  return true; // Windows has no fork, so there is no need for a CardProcess.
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
