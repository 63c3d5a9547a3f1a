#ifndef cudafilters_Wavefront_h
#define cudafilters_Wavefront_h

#include "cuda/plan/Stage.h"

namespace cudafilters::internal
{
/** Computes one tile of a stage in bands along its slowest axis. Each step follows its inputs as
 * closely as its reach allows, so output can leave while input still arrives. */
class Wavefront
{
public:
  /** `memory` is the layout's block, with the stage's tables in place. */
  Wavefront(const Stage &   stage,
            const Layout &  layout,
            const Regions & outputs,
            std::byte *     memory,
            const Tuning &  tuning);

  /** Dense, and interleaved for a source or a result. It may be empty, or hold more than was asked for. */
  const View &
  BufferOf(std::size_t step) const
  {
    return m_Buffers[step];
  }

  /** Makes a source or a result use the caller's device memory, instead of a buffer in the block. */
  void
  UseBuffer(std::size_t step, const View & image);

  /** Tells that the first `bytes` of a source's buffer are in place. */
  void
  Receive(std::size_t source, std::size_t bytes);

  /** Enqueues at most one band of each step, or only a part of a band that would take long. Returns the amount of work,
   * in units of the longest launch allowed, or zero if no step could advance. */
  double
  Advance(Stream stream, Supervisor * supervisor = nullptr);

  /** How much of a step's buffer, from its start, the bands so far will make. */
  std::size_t
  MadeBytes(std::size_t step) const;

  bool
  IsComplete() const
  {
    return CompleteSteps() == m_Buffers.size();
  }

  /** The share of the tile's work that is enqueued. */
  double
  Progress() const;

private:
  /** A band that is being enqueued. The loops over its launches nest as pieces, then channels, then phases. */
  struct Band
  {
    std::size_t  step;
    Region       region;
    Extent       piece;
    int          channels;
    std::int64_t launches;
    std::int64_t launched = 0;
  };

  bool
  IsComplete(std::size_t step) const
  {
    return m_Fronts[step] == m_Buffers[step].region.end[m_Axis];
  }

  /** How many steps, from the first, are complete. */
  std::size_t
  CompleteSteps() const;

  /** The next slices of a step. */
  Region
  Slices(std::size_t step, std::int64_t count) const;

  /** How many of a step's next slices have all their input. */
  std::int64_t
  ReadySlices(std::size_t step) const;

  /** What a step can make now; empty if it should wait. */
  Region
  NextRegion(std::size_t step) const;

  Band
  CutIntoLaunches(std::size_t step, const Region & region) const;

  /** Enqueues the band's next launch, and returns an estimate of its instructions. */
  double
  LaunchNext(Band & band, Stream stream, Supervisor * supervisor) const;

  std::int64_t
  SliceBytes(std::size_t step) const;

  const Stage &             m_Stage;
  const Layout &            m_Layout;
  std::byte *               m_Memory;
  Tuning                    m_Tuning;
  double                    m_LaunchInstructions;
  int                       m_Axis = 1;
  std::vector<View>         m_Buffers;
  std::vector<std::int64_t> m_Fronts; // Per step, the first slice not yet enqueued.
  mutable std::size_t       m_CompleteSteps = 0;

  /** A band that is only partly enqueued. No other step may launch until it is done, since all share the scratch. */
  std::optional<Band> m_Unfinished;
};
} // namespace cudafilters::internal

#endif
