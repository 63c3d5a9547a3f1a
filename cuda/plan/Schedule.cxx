#include "cuda/plan/Schedule.h"

#include "cuda/core/Errors.h"

namespace cudafilters::internal
{
namespace
{
/** The memory that all tiles touch, relative to an untiled run. */
double
Overhead(const Stage & stage, const Tiles & tiles, const Layout & layout, std::size_t overlappingSteps)
{
  if (Volume(tiles.counts) == 1)
  {
    return 1;
  }
  return static_cast<double>(Volume(tiles.counts)) * static_cast<double>(layout.bytes) /
         static_cast<double>(stage.LayOut({ tiles.outputs }, overlappingSteps).bytes);
}
} // namespace

TiledStage
ChooseStage(const Graph & graph, const Regions & regions, std::size_t begin, const Target & target, std::size_t budget)
{
  std::optional<TiledStage> chosen;

  // Each attempt prepares all its steps, so a long stage shrinks by many at a time.
  for (std::size_t end = graph.Size(); end > begin; end -= DivideUp<std::size_t>(end - begin, 8))
  {
    std::vector<std::size_t> sources;
    std::vector<std::size_t> results;
    Stage                    stage(graph.Part(begin, end, sources, results).ForTransfers(target.copy), target.limits);
    Regions                  outputs(results.size());
    std::transform(results.begin(), results.end(), outputs.begin(), [&](std::size_t step) { return regions[step]; });

    // Steps that run one after another need the fewest buffers, but hide no transfers.
    for (const std::size_t overlappingSteps : { target.tuning.overlappingSteps, std::size_t{ 1 } })
    {
      if (std::optional<Tiles> tiles = stage.ChooseTiles(outputs, overlappingSteps, budget))
      {
        Layout layout = stage.LayOut(*tiles, overlappingSteps);
        if (Overhead(stage, *tiles, layout, overlappingSteps) <= target.tuning.tolerableOverhead)
        {
          return { std::move(stage), std::move(*tiles), std::move(layout), sources, results, end };
        }
        chosen = TiledStage{ stage, std::move(*tiles), std::move(layout), sources, results, end };
      }
    }
  }
  if (!chosen)
  {
    const bool isGlobal = graph[begin].step->scope == Scope::Global;
    throw OutOfDeviceMemory(
      std::string(isGlobal ? "this filter takes the whole image at once, which" : "even the smallest tile") +
      " needs more than the " + std::to_string(budget) + " bytes of device memory available");
  }
  return std::move(*chosen);
}
} // namespace cudafilters::internal
