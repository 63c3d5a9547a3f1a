#ifndef cudafilters_NetworkBuilder_h
#define cudafilters_NetworkBuilder_h

#include "cuda/core/Geometry.h"

#include <vector>

namespace cudafilters::internal
{
/** A straight-line program that finds the medians of a small tile of neighbouring windows. */
struct Network
{
  enum class Operation : std::uint8_t
  {
    Load,
    Min,
    Max,
    Xor,
    MaxByMin ///< The maximum of two nodes, computed from their minimum, which is the third operand.
  };

  struct Node
  {
    Operation operation;

    /** Two or three earlier nodes; for a load, the offset from the tile's first output. */
    std::vector<int> operands;
  };

  std::vector<Node> nodes;

  /** One node per output, in memory order. */
  std::vector<int> medians;

  /** Whether the code exceeds a multiprocessor's cache of instructions. */
  bool
  IsLong() const
  {
    return nodes.size() > 3000;
  }
};

/** Shares work between windows: sorts the samples that all windows hold, drops those that cannot be a median, halves
 * the tile, and merges in what each half gains. See Adams, "Fast median filters using separable sorting networks",
 * 2021, and Sugy, "A fast parallel median filtering algorithm using hierarchical tiling", 2025. */
Network
BuildMedianNetwork(const Extent & radius, const Extent & tile);
} // namespace cudafilters::internal

#endif
