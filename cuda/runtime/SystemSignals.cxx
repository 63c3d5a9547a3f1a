// The calls of System.h that concern signals and child programs.
#include "cuda/runtime/System.h"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <vector>

#ifdef _WIN32
#define NOMINMAX
#include <process.h>
#include <windows.h>
#else
#include <csignal>
#include <semaphore.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace cudafilters::internal
{
#ifdef _WIN32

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
