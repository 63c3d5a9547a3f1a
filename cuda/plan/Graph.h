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

    /** These count, not the step's own: a source has none, whatever made its image. */
    std::vector<std::size_t> inputs{};

    /** The last step that reads this one's image, or else this one. */
    std::size_t lastReader = 0;
  };

  /** The sources come first, in their order. Throws std::logic_error if a result needs another. */
  Graph(const Plans & sources, const Plans & results);

  /** Gives each result a step of its own, and puts `copy` between the steps and any source or result with several
   * channels: transfers carry those interleaved, and kernels read them planar. */
  Graph ForTransfers(Plan (*copy)(const Plan &)) const;

  /** Steps [begin, end), with what they read of earlier steps as its sources, and what outlives them as its results.
   * `sources` and `results` get the numbers that those have here. */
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

  /** All that the results have. */
  Regions
  WholeResults() const;

  /** For each step, the part of its image that these parts of the results need. */
  Regions
  NeededRegions(const Regions & outputs) const;

  /** At least that, and as large wherever the outputs lie: edges and the rounding of grids do not shrink it. */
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
