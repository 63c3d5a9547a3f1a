#ifndef cudafilters_BackgroundWork_h
#define cudafilters_BackgroundWork_h

#include <atomic>
#include <cstddef>
#include <functional>

namespace cudafilters::internal
{
/** Memory-bound host work, shared out in pieces among background threads: one core cannot copy as
 * fast as the bus. All threads serve the oldest work first, so the first chunk of a transfer is
 * ready early. */
class BackgroundWork
{
public:
  /** Handles one piece, and must not throw. */
  using PieceFunction = std::function<void(std::size_t begin, std::size_t end)>;

  BackgroundWork(std::size_t size, std::size_t pieceSize, PieceFunction doPiece);
  BackgroundWork(const BackgroundWork &) = delete;
  BackgroundWork &
  operator=(const BackgroundWork &) = delete;
  ~BackgroundWork();

  /** Works on the remaining pieces on this thread too, and returns when every piece is done. */
  void
  Finish();

private:
  class ThreadPool;

  std::size_t              m_Size;
  std::size_t              m_PieceSize;
  PieceFunction            m_DoPiece;
  std::size_t              m_Claimed = 0; // Guarded by the pool's mutex.
  std::atomic<std::size_t> m_Done{ 0 };
};
} // namespace cudafilters::internal

#endif
