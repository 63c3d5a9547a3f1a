#ifndef cudafilters_Wavefront_h
#define cudafilters_Wavefront_h

#include "cuda/runtime/Stage.h"
#include "cuda/runtime/Tuning.h"

namespace cudafilters::internal
{
/** Computes one tile of a stage in bands along its slowest axis. Each step follows its inputs as
 * closely as its reach allows, so output can leave while input still arrives. */
class Wavefront
{
public:
  /** `memory` holds Stage::Footprint bytes, and the stage's tables at its start. If `ends` has the input
   * and the output, which lie on the device already, `memory` needs no room for them. */
  Wavefront(const Stage &                                stage,
            const Region &                               tile,
            std::byte *                                  memory,
            const Tuning &                               tuning,
            const std::optional<std::pair<View, View>> & ends = std::nullopt);

  const View &
  Input() const
  {
    return m_Buffers.front();
  }
  const View &
  Output() const
  {
    return m_Buffers.back();
  }

  /** Enqueues at most one band of each step, given that the first `inputBytes` of Input() are in place; of a
   * band that would take long, only a part. Returns that work in units of the longest launch: zero if there was none.
   */
  double
  Advance(std::size_t inputBytes, Stream stream);

  /** How much of Output(), from its start, the bands so far will make. */
  std::size_t
  OutputBytes() const;

  bool
  IsComplete() const
  {
    return OutputBytes() == Output().Bytes();
  }

  /** The share of the tile's work that is enqueued. */
  double
  Progress() const;

private:
  /** A band on its way. Its launches go piece by piece, within a piece channel by channel, and then phase by phase. */
  struct Band
  {
    std::size_t  step;
    Region       region;
    Extent       piece;
    int          channels;
    std::int64_t launches;
    std::int64_t launched = 0;
  };

  /** What a step can make now; empty if it should wait. */
  Region
  NextRegion(std::size_t step) const;

  Band
  CutIntoLaunches(std::size_t step, const Region & region) const;

  /** Returns the launch's instructions. */
  double
  LaunchNext(Band & band, Stream stream) const;

  std::int64_t
  SliceBytes(std::size_t step) const;

  const Stage &             m_Stage;
  std::byte *               m_Memory;
  std::size_t               m_BandBytes;
  double                    m_LaunchInstructions;
  int                       m_Axis = 1;
  std::vector<View>         m_Buffers;
  std::vector<std::int64_t> m_Fronts; // Per step, the first slice not yet enqueued.

  /** No other step may launch meanwhile, since all share the scratch. */
  std::optional<Band> m_Unfinished;
};
} // namespace cudafilters::internal

#endif
