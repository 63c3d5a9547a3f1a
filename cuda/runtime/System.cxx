#include "cuda/runtime/System.h"

#include "cuda/runtime/Device.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#ifdef _WIN32
#define NOMINMAX
#include <io.h>
#include <process.h>
#include <windows.h>
#else
#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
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

bool
IsStandardInputATerminal()
{
  return _isatty(_fileno(stdin)) != 0;
}

bool
IsStandardErrorATerminal()
{
  return _isatty(_fileno(stderr)) != 0;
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

std::function<void()>
MuteStandardStreams()
{
  return [] {};
}

void
Print(std::ostream & stream, const std::string & text)
{
  stream << text << std::flush;
}

void
CopyOwner(const std::filesystem::path &, const std::filesystem::path &)
{}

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

std::filesystem::path
LibraryPath(const void * address)
{
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, static_cast<LPCWSTR>(address), &library);
  std::wstring path(32768, 0);
  path.resize(GetModuleFileNameW(library, path.data(), static_cast<DWORD>(path.size())));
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

namespace
{
struct Muting
{
  std::mutex mutex;
  int        count = 0;

  /** The real streams, while they are muted. */
  int output = -1;
  int error = -1;

  void
  Begin()
  {
    output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    error = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (output < 0 || error < 0)
    {
      close(std::max(std::exchange(output, -1), std::exchange(error, -1)));
      return;
    }
    Redirect(open("/dev/null", O_WRONLY), open("/dev/null", O_WRONLY));
  }

  void
  End()
  {
    if (output >= 0)
    {
      Redirect(std::exchange(output, -1), std::exchange(error, -1));
    }
  }

  static void
  Redirect(int newOutput, int newError)
  {
    std::fflush(stdout);
    dup2(newOutput, STDOUT_FILENO);
    dup2(newError, STDERR_FILENO);
    close(newOutput);
    close(newError);
  }
} muting;

/** All that one process sends another, but for those of job control. */
std::vector<int>
SignalsToPassOn()
{
  std::vector<int> numbers{ SIGHUP,  SIGINT, SIGQUIT, SIGABRT,   SIGUSR1, SIGUSR2,  SIGPIPE, SIGALRM,
                            SIGTERM, SIGURG, SIGXCPU, SIGVTALRM, SIGPROF, SIGWINCH, SIGIO };
  for (int number = SIGRTMIN; number <= SIGRTMAX; ++number)
  {
    numbers.push_back(number);
  }
  return numbers;
}
} // namespace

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

bool
IsStandardInputATerminal()
{
  return isatty(STDIN_FILENO) != 0;
}

bool
IsStandardErrorATerminal()
{
  const std::lock_guard lock(muting.mutex);
  return isatty(muting.error >= 0 ? muting.error : STDERR_FILENO) != 0;
}

std::function<void()>
MuteStandardStreams()
{
  const std::lock_guard lock(muting.mutex);
  if (muting.count++ == 0)
  {
    muting.Begin();
  }
  return [] {
    const std::lock_guard again(muting.mutex);
    if (--muting.count == 0)
    {
      muting.End();
    }
  };
}

void
Print(std::ostream & stream, const std::string & text)
{
  if (IsForkedChild()) // The mutex may belong to a thread that the child lacks.
  {
    stream << text << std::flush;
    return;
  }
  const std::lock_guard lock(muting.mutex);
  muting.End();
  stream << text << std::flush;
  if (muting.count > 0)
  {
    muting.Begin();
  }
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

std::filesystem::path
LibraryPath(const void * address)
{
  Dl_info library{};
  return dladdr(address, &library) != 0 ? library.dli_fname : "";
}

int
RunProgram(char ** command, const std::map<std::string, std::string> & variables)
{
  for (const auto & [name, value] : variables)
  {
    setenv(name.c_str(), value.c_str(), 1);
  }
  std::signal(SIGCHLD, SIG_DFL); // If it stayed ignored, the system would discard the child's status.

  // Signals wait until there is a child to take them. It inherits the caller's mask, and what the caller ignores.
  const std::vector<int> numbers = SignalsToPassOn();
  sigset_t               held;
  sigset_t               callersMask;
  sigemptyset(&held);
  std::for_each(numbers.begin(), numbers.end(), [&](int number) { sigaddset(&held, number); });
  pthread_sigmask(SIG_BLOCK, &held, &callersMask);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &callersMask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t     started = 0;
  const int error = posix_spawnp(&started, command[0], nullptr, &attributes, command, environ);
  posix_spawnattr_destroy(&attributes);

  static std::atomic<pid_t> child;
  child = error == 0 ? started : 0;
  struct sigaction forward{};
  forward.sa_flags = SA_SIGINFO | SA_RESTART;
  forward.sa_sigaction = [](int number, siginfo_t * sender, void *) {
    const bool reachesItAnyway = sender->si_code > 0 && (number == SIGINT || number == SIGQUIT || number == SIGWINCH);
    if (const pid_t target = child; target != 0 && !reachesItAnyway) // The terminal signals its whole group.
    {
      kill(target, number);
    }
  };
  std::for_each(numbers.begin(), numbers.end(), [&](int number) { sigaction(number, &forward, nullptr); });
  pthread_sigmask(SIG_SETMASK, &callersMask, nullptr);
  if (error != 0)
  {
    throw std::system_error(error, std::generic_category(), std::string("cannot run ") + command[0]);
  }

  int status = 0;
  waitpid(started, &status, 0);
  child = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

#endif
} // namespace cudafilters::internal
