#ifndef cudafilters_Graph_h
#define cudafilters_Graph_h

#include "cuda/plan/Plan.h"

namespace cudafilters::internal
{
using Regions = std::vector<Region>;

/** The steps that lead from some images to others, numbered so that each follows its inputs. */
class Graph
{
public:
  struct Node
  {
    Plan step;

    /** The numbers of its inputs. Use these and not Step::inputs, since a source of this graph has none, even if a step
     * outside the graph made its image. */
    std::vector<std::size_t> inputs{};

    /** The number of the last step that reads this step's image, or its own number if none does. */
    std::size_t lastReader = 0;
  };

  /** The sources get the first numbers, in their order. Throws std::logic_error if a result needs a source that is not
   * listed. */
  Graph(const Plans & sources, const Plans & results);

  /** Gives each result a step of its own, and puts `copy` between the steps and any source or result with several
   * channels: transfers carry those interleaved, and kernels read them planar. */
  Graph ForTransfers(Plan (*copy)(const Plan &)) const;

  /** The subgraph of steps [begin, end). Its sources are the earlier images that these steps read, and its results are
   * the images that are needed afterwards. `sources` and `results` receive their numbers in this graph. */
  Graph
  Part(std::size_t                begin,
       std::size_t                end,
       std::vector<std::size_t> & sources,
       std::vector<std::size_t> & results) const;

  std::size_t
  Size() const
  {
    return m_Nodes.size();
  }

  const Node &
  operator[](std::size_t step) const
  {
    return m_Nodes[step];
  }

  std::size_t
  SourceCount() const
  {
    return m_SourceCount;
  }

  const std::vector<std::size_t> &
  Results() const
  {
    return m_Results;
  }

  bool
  IsResult(std::size_t step) const;

  /** The full domain of each result. */
  Regions
  WholeResults() const;

  /** For each step, the part of its image that these parts of the results need. */
  Regions
  NeededRegions(const Regions & outputs) const;

  /** Upper bounds on NeededRegions whose sizes do not depend on where the outputs lie: they are not cropped at the
   * image's edges, nor rounded down between grids. */
  Regions
  UnboundedRegions(const Regions & outputs) const;

  /** A rough guess at the time that ITK takes, to judge whether the GPU pays. */
  double
  EstimateCpuSeconds(const Regions & outputs, unsigned int threads) const;

  /** The least time that a card needs for the sums in `double`. */
  double
  EstimateDoubleSeconds(const Regions & outputs, const DeviceLimits & limits) const;

private:
  Graph() = default;

  std::size_t
  Append(Plan step, std::vector<std::size_t> inputs);

  Regions
  TraceBack(const Regions & outputs, bool isBounded) const;

  std::vector<Node>        m_Nodes;
  std::size_t              m_SourceCount = 0;
  std::vector<std::size_t> m_Results;
};
} // namespace cudafilters::internal

#endif
