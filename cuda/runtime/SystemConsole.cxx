// The calls of System.h that concern standard streams, signals and other programs.
#include "cuda/runtime/Device.h"
#include "cuda/runtime/System.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <ostream>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#ifdef _WIN32
#define NOMINMAX
#include <io.h>
#include <process.h>
#include <windows.h>
#else
#include <csignal>
#include <fcntl.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace cudafilters::internal
{
#ifdef _WIN32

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
