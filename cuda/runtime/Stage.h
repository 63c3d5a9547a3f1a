#ifndef cudafilters_Stage_h
#define cudafilters_Stage_h

#include "cuda/runtime/Plan.h"

#include <optional>

namespace cudafilters::internal
{
/** The part of a plan that runs between one upload and one download, with its algorithms chosen.
 *
 * Its device memory is one block: the steps' tables, their common scratch, then one buffer per step. */
class Stage
{
public:
  /** Every part of the block starts on this boundary. */
  static constexpr std::size_t Alignment = 256;

  /** `steps` are in order, and only the first, which stands for the stage's input, reads outside them. */
  Stage(const std::vector<Plan> & steps, const DeviceLimits & limits);

  const std::vector<Plan> &
  Steps() const
  {
    return m_Steps;
  }

  const Launcher &
  LauncherOf(std::size_t step) const
  {
    return m_Launchers[step];
  }

  const DeviceLimits &
  Limits() const
  {
    return m_Limits;
  }

  /** What belongs at the start of the block. */
  const std::vector<std::byte> &
  Tables() const
  {
    return m_Tables;
  }

  std::size_t
  TableOffsetOf(std::size_t step) const
  {
    return m_TableOffsets[step];
  }

  /** The scratch that suffices when the steps make images of these sizes. */
  std::size_t
  ScratchBytes(const std::vector<Extent> & sizes) const;

  /** The device memory that suffices for an output tile of this size, wherever it lies. */
  std::size_t
  Footprint(const Extent & tile) const;

  /** A size of tile that fits into `budget` and wastes little on halos, if there is any. */
  std::optional<Extent>
  ChooseTile(const Extent & output, std::size_t budget) const;

  /** The memory that all tiles touch, relative to an untiled run. */
  double
  Overhead(const Extent & output, const Extent & tile) const;

  /** Adds the names that a list, separated by commas, lacks. */
  void
  NoteAlgorithms(std::string & list) const;

private:
  DeviceLimits             m_Limits;
  std::vector<Plan>        m_Steps;
  std::vector<Launcher>    m_Launchers;
  std::vector<std::byte>   m_Tables;
  std::vector<std::size_t> m_TableOffsets;
};
} // namespace cudafilters::internal

#endif
