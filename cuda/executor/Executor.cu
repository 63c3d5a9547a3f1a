#include "cuda/executor/Executor.h"

#include "cuda/executor/Findings.h"
#include "cuda/executor/TileRun.cuh"
#include "cuda/pixel/Copy.h"
#include "cuda/plan/Schedule.h"
#include "cuda/runtime/Context.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Memory.h"

namespace cudafilters::internal
{
namespace
{
/** A source's or a result's pixels, or those of a step between two stages. */
struct HostImage
{
  View  view;
  Block memory{};
};

/** Chooses a stage and gets its memory, settling for less while other programs crowd the card. */
std::pair<TiledStage, Block>
AllocateStage(const Graph &                 graph,
              const Regions &               regions,
              std::size_t                   begin,
              const std::function<void()> & whileWaiting)
{
  for (std::size_t budget = DeviceMemoryBudget();;)
  {
    TiledStage tiled = ChooseStage(graph, regions, begin, { GetDeviceLimits(), GlobalTuning(), Copy }, budget);
    try
    {
      Block memory = AllocateDeviceMemory(tiled.layout.bytes, whileWaiting);
      return { std::move(tiled), std::move(memory) };
    }
    catch (const OutOfDeviceMemory &)
    {
      budget = std::min(tiled.layout.bytes, FreeDeviceMemory()) / 4 * 3;
    }
  }
}

void
RunStage(const TiledStage &        tiled,
         std::byte *               memory,
         const std::vector<View> & inputs,
         const std::vector<View> & outputs,
         const ProgressCallback &  progress,
         double &                  patienceSeconds,
         Execution &               execution)
{
  std::vector<std::shared_ptr<Queues>> queues(std::max(inputs.size(), outputs.size()));
  std::generate(queues.begin(), queues.end(), BorrowQueues);
  if (const std::vector<std::byte> & tables = tiled.stage.Tables(); !tables.empty())
  {
    EnqueueCopy(memory, tables.data(), tables.size(), cudaMemcpyHostToDevice, queues.front()->compute.GetStream());
  }

  double done = 0;
  ForEachIndex({ {}, tiled.tiles.counts }, [&](const Index & position) {
    Wavefront  wavefront(tiled.stage, tiled.layout, tiled.tiles.At(position), memory, GlobalTuning());
    const auto tileProgress = [&](double share) {
      progress((done + share) / static_cast<double>(Volume(tiled.tiles.counts)));
    };
    RunTile(tiled.stage.Steps(), wavefront, inputs, outputs, queues, tileProgress, patienceSeconds, execution);
    ++done;
    ++execution.tiles;
  });
  Inspect(tiled.stage, tiled.layout, memory, queues.front()->compute.GetStream(), Inspection::All);
}
} // namespace

Execution
Execute(const Graph &             graph,
        const std::vector<View> & inputs,
        const std::vector<View> & outputs,
        const ProgressCallback &  progress,
        double                    patienceSeconds)
{
  Regions wanted(outputs.size());
  std::transform(outputs.begin(), outputs.end(), wanted.begin(), std::mem_fn(&View::region));
  const Regions regions = graph.NeededRegions(wanted);

  std::vector<HostImage> images(graph.Size());
  for (std::size_t source = 0; source < inputs.size(); ++source)
  {
    images[source] = { inputs[source] };
  }

  // A download copies all that a step computed. If that exceeds the output, it goes through a larger image.
  for (std::size_t result = 0; result < outputs.size(); ++result)
  {
    if (const std::size_t step = graph.Results()[result]; step >= inputs.size() && regions[step] == wanted[result])
    {
      images[step] = { outputs[result] };
    }
  }
  const auto viewsOf = [&](const std::vector<std::size_t> & steps) {
    std::vector<View> views;
    for (const std::size_t step : steps)
    {
      if (HostImage & image = images[step]; image.view.data == nullptr && !regions[step].IsEmpty())
      {
        image.view = View::Interleaved(nullptr, graph[step].step->format, regions[step]);
        image.memory = AllocateImageMemory(image.view.Bytes());
        image.view.data = image.memory.get();
      }
      views.push_back(images[step].view);
    }
    return views;
  };

  Execution     execution;
  AlgorithmList algorithms;
  for (std::size_t begin = inputs.size(); begin < graph.Size();)
  {
    const auto reportSteps = [&](double steps) {
      progress((static_cast<double>(begin - inputs.size()) + steps) /
               static_cast<double>(graph.Size() - inputs.size()));
    };
    const auto [tiled, memory] = AllocateStage(graph, regions, begin, [&] { reportSteps(0); });
    const std::vector<View> targets = viewsOf(tiled.results);
    if (std::any_of(targets.begin(), targets.end(), [](const View & target) { return IsPinned(target.data, 1); }))
    {
      WaitForCallersWork(); // It may have held an earlier result, which the caller is still copying.
    }

    const auto stageProgress = [&, length = static_cast<double>(tiled.end - begin)](double share) {
      reportSteps(share * length);
    };
    RunStage(tiled, memory.get(), viewsOf(tiled.sources), targets, stageProgress, patienceSeconds, execution);
    tiled.stage.NoteAlgorithms(algorithms);

    begin = tiled.end;
    for (const std::size_t step : tiled.sources)
    {
      if (graph[step].lastReader < begin && !graph.IsResult(step))
      {
        images[step] = {};
      }
    }
  }

  for (std::size_t result = 0; result < outputs.size(); ++result)
  {
    if (const View & made = images[graph.Results()[result]].view; made.data != outputs[result].data)
    {
      WaitForCallersWork();
      CopyOnHost(made, outputs[result]);
    }
  }
  execution.algorithms = algorithms.ToText();
  return execution;
}
} // namespace cudafilters::internal
