#include "cuda/runtime/CardProcess.h"

#include "cuda/core/Errors.h"
#include "cuda/runtime/System.h"

#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

#ifdef __linux__
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace cudafilters::internal
{
CardProcess *&
CardProcess::OfThisThread()
{
  thread_local CardProcess * current = nullptr;
  return current;
}

std::ptrdiff_t
CardProcess::LoadAddress()
{
  static const char anchor = 0;
  return reinterpret_cast<std::ptrdiff_t>(&anchor);
}

void *
CardProcess::AddressInHelper(const void * address) const
{
  const auto *          byte = static_cast<const std::byte *>(address);
  const std::lock_guard lock(m_Mutex);
  auto                  segment = m_Segments.upper_bound(byte);
  if (segment == m_Segments.begin())
  {
    return nullptr;
  }
  const auto offset = static_cast<std::size_t>(byte - (--segment)->first);
  return offset < segment->second.bytes ? segment->second.inHelper + offset : nullptr;
}

#ifdef __linux__

/** One call at a time, which one thread of the helper serves. */
struct CardProcess::Mailbox
{
  std::atomic<bool> isTaken;
  sem_t             asked;
  sem_t             answered;
  std::ptrdiff_t    function;
  alignas(64) std::byte message[MostMessageBytes];
};

namespace
{
constexpr int MailboxCount = 32;

/** The helper's end of the socket that tells each process when the other has gone. Nothing is ever sent. */
constexpr int HelpersLifeline = 3;

std::filesystem::file_time_type
TimeOf(const std::filesystem::path & file)
{
  std::error_code missing;
  return last_write_time(file, missing);
}

/** Found when the library loads, since its path may be relative to a folder that the program leaves. */
const std::filesystem::path           thisLibrary = absolute(LibraryPath(&MailboxCount));
const std::filesystem::file_time_type timeOfThisLibrary = TimeOf(thisLibrary);

void
RequireOfSystem(bool holds, const std::string & action, int error = errno)
{
  if (!holds)
  {
    throw DeviceError("could not " + action + ": " + std::generic_category().message(error));
  }
}

std::byte *
Attach(int segment)
{
  void * memory = shmat(segment, nullptr, 0);
  return reinterpret_cast<std::intptr_t>(memory) == -1 ? nullptr : static_cast<std::byte *>(memory);
}

/** Linux lets others attach a segment that is already marked for removal, so none outlives a crash. */
std::pair<int, std::byte *>
MakeSegment(std::size_t bytes)
{
  const int segment = shmget(IPC_PRIVATE, bytes, IPC_CREAT | S_IRUSR | S_IWUSR);
  RequireOfSystem(segment >= 0, "share memory with the card's process");
  std::byte * memory = Attach(segment);
  const int   error = errno;
  shmctl(segment, IPC_RMID, nullptr);
  RequireOfSystem(memory != nullptr, "share memory with the card's process", error);
  ShowPagesToChildren(memory, bytes, false);
  return { segment, memory };
}

/** Calls follow each other within microseconds, and waking a thread takes tens of them. So this spins before it
 * sleeps. Returns false once `isWorthWaiting` does. */
template <typename TIsWorthWaiting>
bool
WaitFor(sem_t & semaphore, TIsWorthWaiting isWorthWaiting)
{
  using Clock = std::chrono::steady_clock;
  for (const auto end = Clock::now() + std::chrono::milliseconds(2); Clock::now() < end; std::this_thread::yield())
  {
    if (sem_trywait(&semaphore) == 0)
    {
      return true;
    }
  }
  for (timespec deadline{}; isWorthWaiting();)
  {
    clock_gettime(CLOCK_REALTIME, &deadline);
    ++deadline.tv_sec;
    if (sem_timedwait(&semaphore, &deadline) == 0)
    {
      return true;
    }
  }
  return false;
}

/** Returns the error's number. The helper holds none of the program's streams, whose readers would wait for it. */
int
Spawn(const std::filesystem::path & program, int segment, int lifeline)
{
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, lifeline, HelpersLifeline);
  for (const int stream : { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO })
  {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  std::string  words[] = { program.string(), thisLibrary.string(), std::to_string(segment) };
  char * const command[] = { words[0].data(), words[1].data(), words[2].data(), nullptr };
  pid_t        launcher = 0;
  const int    error = posix_spawn(&launcher, command[0], &actions, nullptr, command, environ);
  posix_spawn_file_actions_destroy(&actions);
  while (error == 0 && waitpid(launcher, nullptr, 0) < 0 && errno == EINTR)
  {
  }
  return error;
}
} // namespace

CardProcess::CardProcess(const std::filesystem::path & program)
{
  if (TimeOf(thisLibrary) != timeOfThisLibrary)
  {
    throw DeviceError("'" + thisLibrary.string() + "' has been replaced since this program loaded it");
  }
  const auto [segment, memory] = MakeSegment(MailboxCount * sizeof(Mailbox));
  m_Mailboxes = reinterpret_cast<Mailbox *>(memory);
  for (int number = 0; number < MailboxCount; ++number)
  {
    sem_init(&m_Mailboxes[number].asked, 1, 0);
    sem_init(&m_Mailboxes[number].answered, 1, 0);
  }

  int       ends[2] = { -1, -1 };
  const int failure = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
  const int error = failure != 0 ? failure : Spawn(program, segment, ends[1]);
  m_Lifeline = ends[0];
  close(ends[1]);
  if (error != 0)
  {
    close(m_Lifeline);
    shmdt(m_Mailboxes);
  }
  RequireOfSystem(error == 0, "start '" + program.string() + "'", error);
}

CardProcess::~CardProcess()
{
  shutdown(m_Lifeline, SHUT_RDWR); // A forked child may hold it open.
  close(m_Lifeline);
  shmdt(m_Mailboxes);
  for (const auto & [memory, segment] : m_Segments)
  {
    shmdt(memory);
  }
}

bool
CardProcess::IsAlive() const
{
  pollfd lifeline{ m_Lifeline, POLLIN, 0 };
  return poll(&lifeline, 1, 0) <= 0;
}

CardProcess::Mailbox &
CardProcess::Ask(Function function, const void * message, std::size_t bytes)
{
  int number = 0;
  while (m_Mailboxes[number].isTaken.exchange(true))
  {
    number = (number + 1) % MailboxCount;
    std::this_thread::yield();
  }
  Mailbox & mailbox = m_Mailboxes[number];
  mailbox.function = reinterpret_cast<std::ptrdiff_t>(function) - LoadAddress();
  std::memcpy(mailbox.message, message, bytes);
  sem_post(&mailbox.asked);
  return mailbox;
}

void
CardProcess::Post(Function function, const void * message, std::size_t bytes)
{
  Ask(function, message, bytes);
}

bool
CardProcess::Call(Function function, void * message, std::size_t bytes)
{
  Mailbox &  mailbox = Ask(function, message, bytes);
  const bool isAnswered = WaitFor(mailbox.answered, [this] { return IsAlive(); });
  std::memcpy(message, mailbox.message, bytes);
  mailbox.isTaken = false;
  return isAnswered;
}

std::byte *
CardProcess::Share(std::size_t bytes)
{
  const auto [segment, memory] = MakeSegment(bytes);
  struct Message
  {
    int         segment;
    std::byte * inHelper;
  } message{ segment, nullptr };
  const auto attach = [](void * asked) {
    static_cast<Message *>(asked)->inHelper = Attach(static_cast<Message *>(asked)->segment);
  };
  if (!Call(attach, &message, sizeof(message)) || message.inHelper == nullptr)
  {
    shmdt(memory);
    throw DeviceError("could not share memory with the card's process");
  }
  const std::lock_guard lock(m_Mutex);
  m_Segments[memory] = { bytes, message.inHelper };
  return memory;
}

void
CardProcess::Unshare(std::byte * memory)
{
  void * inHelper = AddressInHelper(memory);
  Call([](void * asked) { shmdt(*static_cast<void **>(asked)); }, static_cast<void *>(&inHelper), sizeof(inHelper));
  const std::lock_guard lock(m_Mutex);
  m_Segments.erase(memory);
  shmdt(memory);
}
} // namespace cudafilters::internal

void
CudaFiltersServeCard(const char * argument)
{
  using namespace cudafilters::internal; // NOLINT(google-build-using-namespace)
  auto * const mailboxes = reinterpret_cast<CardProcess::Mailbox *>(Attach(std::stoi(argument)));
  if (mailboxes == nullptr)
  {
    return;
  }
  for (int number = 0; number < MailboxCount; ++number)
  {
    std::thread([&mailbox = mailboxes[number]] {
      while (sem_wait(&mailbox.asked) != 0)
      {
      }
      do
      {
        const std::ptrdiff_t address = CardProcess::LoadAddress() + mailbox.function;
        reinterpret_cast<CardProcess::Function>(address)(mailbox.message); // NOLINT(performance-no-int-to-ptr)
        sem_post(&mailbox.answered);
      } while (WaitFor(mailbox.asked, [] { return true; }));
    }).detach();
  }

  // The program's forked children keep its end open, and may outlive it.
  ucred     program{};
  socklen_t bytes = sizeof(program);
  getsockopt(HelpersLifeline, SOL_SOCKET, SO_PEERCRED, &program, &bytes);
  pollfd lifeline{ HelpersLifeline, POLLIN, 0 };
  while (poll(&lifeline, 1, 1000) <= 0 && (kill(program.pid, 0) == 0 || errno != ESRCH))
  {
  }
}

#else

CardProcess::CardProcess(const std::filesystem::path &)
{
  throw DeviceError("only Linux has a process for the card");
}

CardProcess::~CardProcess() = default;

bool
CardProcess::IsAlive() const
{
  return false;
}

void
CardProcess::Post(Function, const void *, std::size_t)
{}

bool
CardProcess::Call(Function, void *, std::size_t)
{
  return false;
}

std::byte *
CardProcess::Share(std::size_t)
{
  return nullptr;
}

void
CardProcess::Unshare(std::byte *)
{}
} // namespace cudafilters::internal

#endif
