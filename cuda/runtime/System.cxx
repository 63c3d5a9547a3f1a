#include "cuda/runtime/System.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <new>
#include <system_error>
#include <thread>

#ifdef _WIN32
#define NOMINMAX
#include <io.h>
#include <process.h>
#include <windows.h>
#else
#include <csignal>
#include <fcntl.h>
#include <sched.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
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
KeepPagesAcrossFork(std::byte *, std::size_t)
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
IsStandardErrorATerminal()
{
  return _isatty(_fileno(stderr)) != 0;
}

std::function<void()>
MuteStandardStreams()
{
  return [] {};
}

void
BeforeInterruption(void (*cleanUp)())
{
  static const auto run = cleanUp;
  SetConsoleCtrlHandler(
    [](DWORD) {
      run();
      return FALSE;
    },
    TRUE);
}

std::filesystem::path
ProgramPath()
{
  std::wstring path(32768, 0);
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

int
RunProgram(char ** command, const std::map<std::string, std::string> & variables)
{
  for (const auto & [name, value] : variables)
  {
    _putenv_s(name.c_str(), value.c_str());
  }
  const intptr_t status = _spawnvp(_P_WAIT, command[0], command);
  if (status == -1)
  {
    throw std::system_error(errno, std::generic_category(), std::string("cannot run ") + command[0]);
  }
  return static_cast<int>(status);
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
KeepPagesAcrossFork(std::byte * pages, std::size_t bytes)
{
  madvise(pages, bytes, MADV_DOFORK);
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
IsStandardErrorATerminal()
{
  return isatty(STDERR_FILENO) != 0;
}

std::function<void()>
MuteStandardStreams()
{
  const auto redirect = [](int output, int error) {
    std::fflush(stdout);
    dup2(output, STDOUT_FILENO);
    dup2(error, STDERR_FILENO);
    close(output);
    close(error);
  };
  const int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int error = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (output < 0 || error < 0)
  {
    close(std::max(output, error));
    return [] {};
  }
  redirect(open("/dev/null", O_WRONLY), open("/dev/null", O_WRONLY));
  return [=] { redirect(output, error); };
}

void
BeforeInterruption(void (*cleanUp)())
{
  static sem_t            signalled;
  static std::atomic<int> received{ 0 };
  sem_init(&signalled, 0, 0);
  std::thread([cleanUp] {
    while (sem_wait(&signalled) != 0)
    {
    }
    std::signal(received, SIG_DFL);
    cleanUp();
    std::raise(received);
  }).detach();

  for (const int number : { SIGHUP, SIGINT, SIGTERM })
  {
    const auto previous = std::signal(number, [](int which) {
      received = which;
      sem_post(&signalled);
    });
    if (previous == SIG_IGN) // As under nohup.
    {
      std::signal(number, SIG_IGN);
    }
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

std::filesystem::path
ProgramPath()
{
  return std::filesystem::read_symlink("/proc/self/exe");
}

int
RunProgram(char ** command, const std::map<std::string, std::string> & variables)
{
  for (const auto & [name, value] : variables)
  {
    setenv(name.c_str(), value.c_str(), 1);
  }
  static pid_t child = 0;
  if (const int error = posix_spawnp(&child, command[0], nullptr, nullptr, command, environ); error != 0)
  {
    throw std::system_error(error, std::generic_category(), std::string("cannot run ") + command[0]);
  }

  // The terminal's signals reach the child by themselves.
  struct sigaction forward{};
  forward.sa_flags = SA_SIGINFO | SA_RESTART;
  forward.sa_sigaction = [](int number, siginfo_t * sender, void *) {
    if (sender->si_code == SI_USER)
    {
      kill(child, number);
    }
  };
  for (const int number : { SIGHUP, SIGINT, SIGQUIT, SIGTERM })
  {
    sigaction(number, &forward, nullptr);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

#endif
} // namespace cudafilters::internal
