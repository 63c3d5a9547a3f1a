#ifndef cudafilters_System_h
#define cudafilters_System_h

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

/** Every call to the operating system. Each System*.cxx implements one group, for POSIX and for Windows. */
namespace cudafilters::internal
{
constexpr std::size_t HugePageBytes = std::size_t{ 2 } << 20;

/** Private, untouched pages, huge where the system offers them. Throws std::bad_alloc. */
std::byte *
MapPages(std::size_t bytes);

/** Makes the pages that lie wholly in this range present and writable. Their bytes do not change. */
void
PreparePages(std::byte * begin, std::size_t bytes);

/** Lets the system take the huge pages that lie wholly in this range, if it runs short before they are written again.
 */
void
OfferPagesToSystem(std::byte * begin, std::size_t bytes);

void
UnmapPages(std::byte * pages, std::size_t bytes);

/** Sets whether a forked child inherits these pages. */
void
ShowPagesToChildren(std::byte * pages, std::size_t bytes, bool areShown);

/** The machine's memory, or less if a container or a limit on the process says so. */
std::size_t
UsableMemoryBytes();

/** The cores that this process may run on. */
unsigned int
UsableCores();

long
ProcessId();

/** Whether the program has started NVIDIA's driver by itself. Asking does not start it. */
bool
HasProgramStartedCuda();

std::filesystem::path
ProgramPath();

/** The file of the shared library that holds this address. */
std::filesystem::path
LibraryPath(const void * address);

/** A file that no folder lists, and that goes with this object or with the process. */
class UnnamedFile
{
public:
  /** Creates the file in memory. Throws std::system_error. */
  UnnamedFile();
  UnnamedFile(const UnnamedFile &) = delete;
  UnnamedFile &
  operator=(const UnnamedFile &) = delete;
  ~UnnamedFile();

  /** How many bytes such files may hold, without risk of running out of memory or of exceeding the limit on file
   * sizes. */
  static std::size_t
  RoomBytes();

  /** A path that opens the file, as long as this object lives. */
  std::filesystem::path
  Path() const;

private:
  int m_Descriptor = -1;
};

/** Gives `file` the owner and the group of `model`, as far as this process may. */
void
CopyOwner(const std::filesystem::path & model, const std::filesystem::path & file);

/** Makes a new folder that only this user may enter, named `prefix` and six random characters. Throws
 * std::system_error. */
std::filesystem::path
MakeUniqueFolder(const std::filesystem::path & prefix);

bool
IsStandardInputATerminal();

bool
IsStandardErrorATerminal();

/** For programs, never for the library. Discards all output to the standard output and error streams, and returns a
 * function that ends this. Calls may overlap; the streams return when the last one ends. */
std::function<void()>
MuteStandardStreams();

/** Writes to the standard output or error stream at once, even while they are muted. */
void
Print(std::ostream & stream, const std::string & text);

/** For programs, never for the library. Runs `cleanUp` on another thread before a signal ends the process, and
 * makes a limit on the size of files an error like any other. */
void
BeforeInterruption(void (*cleanUp)());

/** Sets environment variables, runs a command and returns its exit status as a shell does. The command gets this
 * process's signals. Throws std::system_error if it cannot start. */
int
RunProgram(char ** command, const std::map<std::string, std::string> & variables);
} // namespace cudafilters::internal

#endif
