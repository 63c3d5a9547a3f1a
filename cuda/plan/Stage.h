#ifndef cudafilters_Stage_h
#define cudafilters_Stage_h

#include "cuda/plan/Graph.h"

namespace cudafilters::internal
{
/** Regions of a graph's results, each cut into the same number of tiles. */
struct Tiles
{
  Regions outputs;
  Extent  counts{ 1, 1, 1 };

  /** The regions of the tile at this position. They may be empty for a result that is smaller than the others. */
  Regions
  At(const Index & position) const;

  /** The same without cropping, so all tiles have one size and may extend beyond the results. */
  Regions
  UncroppedAt(const Index & position) const;
};

/** One block of device memory that serves every tile: the steps' tables, their common scratch, buffers and findings. */
struct Layout
{
  /** Every part of the block starts on this boundary. */
  static constexpr std::size_t Alignment = 256;

  struct Buffer
  {
    std::size_t offset = 0;

    /** The buffer still holds an earlier image until this many steps are complete, so its step must wait for them. */
    std::size_t awaitedSteps = 0;

    std::size_t findingsOffset = 0;
  };

  std::size_t         scratchOffset = 0;
  std::vector<Buffer> buffers{};
  std::size_t         bytes = 0;

  std::size_t
  FindingsOffset(std::size_t number, const Step & step, int channel) const
  {
    return buffers[number].findingsOffset + channel * RoundUp(step.findings.bytes, Alignment);
  }
};

/** The names of algorithms, each once, in the order of their first use. */
class AlgorithmList
{
public:
  void
  Add(const std::string & name);

  /** Separated by commas. */
  std::string
  ToText() const;

private:
  std::vector<std::string> m_Names;
};

/** The part of a plan that runs between its uploads and its downloads, with its algorithms chosen. */
class Stage
{
public:
  /** Whether the sources and the results need room in the block. */
  enum class Ends : std::uint8_t
  {
    Inside,
    Outside
  };

  /** `graph` must come from Graph::ForTransfers. */
  Stage(Graph graph, const DeviceLimits & limits);

  const Graph &
  Steps() const
  {
    return m_Graph;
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

  /** The constant tables of all steps, to be copied to the start of the Layout's block. */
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

  /** A step reuses a buffer whose last reader lies at least `overlappingSteps` before it. */
  Layout
  LayOut(const Tiles & tiles, std::size_t overlappingSteps, Ends ends = Ends::Inside) const;

  /** Tiles that fit into `budget` and waste little on halos, if there are any. */
  std::optional<Tiles>
  ChooseTiles(const Regions & outputs, std::size_t overlappingSteps, std::size_t budget) const;

  void
  NoteAlgorithms(AlgorithmList & list) const;

private:
  /** For each step, a size that suffices for every tile. */
  std::vector<Extent>
  LargestSizes(const Tiles & tiles) const;

  bool
  CanCut(int axis) const;

  DeviceLimits             m_Limits;
  Graph                    m_Graph;
  std::vector<Launcher>    m_Launchers;
  std::vector<std::byte>   m_Tables;
  std::vector<std::size_t> m_TableOffsets;
};
} // namespace cudafilters::internal

#endif
