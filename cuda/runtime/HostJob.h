#ifndef cudafilters_HostJob_h
#define cudafilters_HostJob_h

#include <atomic>
#include <cstddef>
#include <functional>

namespace cudafilters::internal
{
/** Memory-bound host work, shared out in pieces among background threads: one core cannot copy as
 * fast as the bus. All threads serve the oldest job first, so the first chunk of a transfer is
 * ready early. */
class HostJob
{
public:
  /** Handles one piece, and must not throw. */
  using Work = std::function<void(std::size_t begin, std::size_t end)>;

  HostJob(std::size_t size, std::size_t pieceSize, Work work);
  HostJob(const HostJob &) = delete;
  HostJob &
  operator=(const HostJob &) = delete;
  ~HostJob();

  /** Lends a hand, and returns when every piece is done. */
  void
  Finish();

private:
  class Team;

  std::size_t              m_Size;
  std::size_t              m_PieceSize;
  Work                     m_Work;
  std::size_t              m_Claimed = 0; // Guarded by the team's mutex.
  std::atomic<std::size_t> m_Done{ 0 };
};
} // namespace cudafilters::internal

#endif
