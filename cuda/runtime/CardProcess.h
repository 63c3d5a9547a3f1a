#ifndef cudafilters_CardProcess_h
#define cudafilters_CardProcess_h

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>

namespace cudafilters::internal
{
/** A helper process that makes this library's CUDA calls.
 *
 * Once CUDA has started in a process, no forked child can use it, and CUDA_VISIBLE_DEVICES is not read again. A program
 * that does not know of us must notice neither, so CUDA starts in the helper instead. The helper loads this same
 * library. A call is the offset of a function in it, and the bytes that this function works on.
 *
 * The helper is no child that the program could wait for, and it ends with this object or with the program. */
class CardProcess
{
public:
  using Function = void (*)(void * message);

  /** Enough for a kernel's parameters. */
  static constexpr std::size_t MostMessageBytes = 6000;

  /** `program` is `cudafilters-card`. Throws DeviceError. */
  explicit CardProcess(const std::filesystem::path & program);
  CardProcess(const CardProcess &) = delete;
  CardProcess &
  operator=(const CardProcess &) = delete;
  ~CardProcess();

  /** The helper of this thread's DeviceScope, or null if CUDA runs in this process. */
  static CardProcess *&
  OfThisThread();

  bool
  IsAlive() const;

  /** Runs `function` in the helper on a copy of the message, and copies that back. Returns false if the helper has
   * ended. Several threads may call at once. */
  bool
  Call(Function function, void * message, std::size_t bytes);

  /** The same without waiting, and without an answer. It uses up one of the helper's threads. */
  void
  Post(Function function, const void * message, std::size_t bytes);

  /** Memory that both processes see, and a forked child does not. Throws DeviceError. */
  std::byte *
  Share(std::size_t bytes);

  void
  Unshare(std::byte * memory);

  /** Where the helper sees an address of shared memory; null for any other. */
  void *
  AddressInHelper(const void * address) const;

  /** The address at which this process has loaded the library. A function has the same offset from it in both
   * processes. */
  static std::ptrdiff_t
  LoadAddress();

  struct Mailbox;

private:
  struct Segment
  {
    std::size_t bytes;
    std::byte * inHelper;
  };

  /** Takes a mailbox, and hands it to the helper. */
  Mailbox &
  Ask(Function function, const void * message, std::size_t bytes);

  Mailbox *                            m_Mailboxes = nullptr;
  int                                  m_Lifeline = -1;
  mutable std::mutex                   m_Mutex;
  std::map<const std::byte *, Segment> m_Segments;
};
} // namespace cudafilters::internal

/** What `cudafilters-card` calls, with the argument that it was given. Returns when the program has ended. */
extern "C" void
CudaFiltersServeCard(const char * argument);

#endif
