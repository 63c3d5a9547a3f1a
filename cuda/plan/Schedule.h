#ifndef cudafilters_Schedule_h
#define cudafilters_Schedule_h

#include "cuda/plan/Stage.h"

namespace cudafilters::internal
{
/** What a graph is to run on. */
struct Target
{
  DeviceLimits limits;
  Tuning       tuning;

  /** Appends a step that copies an image between any two layouts. */
  Plan (*copy)(const Plan &);
};

/** A stage, and how it fits into the device's memory. */
struct TiledStage
{
  Stage  stage;
  Tiles  tiles;
  Layout layout;

  /** The numbers of its sources and results in the whole graph. The next stage begins at step `end`. */
  std::vector<std::size_t> sources;
  std::vector<std::size_t> results;
  std::size_t              end;
};

/** The longest stage from step `begin` on that tiles well within `budget`. `regions` are those that the graph's steps
 * must make. Throws OutOfDeviceMemory. */
TiledStage
ChooseStage(const Graph & graph, const Regions & regions, std::size_t begin, const Target & target, std::size_t budget);
} // namespace cudafilters::internal

#endif
