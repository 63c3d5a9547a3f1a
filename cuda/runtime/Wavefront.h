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

  /** Enqueues at most one band of each step, given that the first `inputBytes` of Input() are in
   * place. Returns whether it enqueued anything. */
  bool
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
  /** The band that a step can make now; empty if it should wait. */
  Region
  NextBand(std::size_t step) const;

  void
  Enqueue(std::size_t step, const Region & band, Stream stream) const;

  std::int64_t
  SliceBytes(std::size_t step) const;

  const Stage &             m_Stage;
  std::byte *               m_Memory;
  Tuning                    m_Tuning;
  int                       m_Axis = 1;
  std::vector<View>         m_Buffers;
  std::vector<std::int64_t> m_Fronts; // Per step, the first slice not yet enqueued.
};
} // namespace cudafilters::internal

#endif
