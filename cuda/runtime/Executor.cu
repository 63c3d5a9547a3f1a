#include "cuda/runtime/Executor.h"

#include "cuda/runtime/Context.h"
#include "cuda/runtime/Copy.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Transfer.cuh"
#include "cuda/runtime/Tuning.h"
#include "cuda/runtime/Wavefront.h"

#include <numeric>

namespace cudafilters::internal
{
namespace
{
/** Beyond this much work on halos, a trip through host memory between shorter stages is cheaper. */
constexpr double TolerableOverhead = 3;

/** Rounds of bands that the host may enqueue ahead of the device; an abort waits for them. */
constexpr std::size_t RoundsInFlight = 6;
static_assert(RoundsInFlight <= Queue::Depth);

/** The same for slow rounds, in units of the longest launch. */
constexpr double WorkInFlight = 3;

/** While nothing can be computed yet, an abort is heard after this many chunks. */
constexpr int ChunksBetweenReports = 64;

struct TiledStage
{
  Stage       stage;
  std::size_t lastStep; // Its position in the whole plan.
  Extent      tile;
  Block       memory{};
};

/** Whether the steps after `cut` need no image but that step's. */
bool
CanCutAfter(const std::vector<Plan> & steps, std::size_t cut)
{
  for (std::size_t i = cut + 1; i < steps.size(); ++i)
  {
    for (const Plan & input : steps[i]->inputs)
    {
      if (PositionOf(input, steps) < cut)
      {
        return false;
      }
    }
  }
  return true;
}

/** The longest stage from step `first` on that tiles well within `budget`. */
TiledStage
ChooseStage(const std::vector<Plan> & steps, const std::vector<Region> & regions, std::size_t first, std::size_t budget)
{
  std::optional<TiledStage> chosen;
  for (std::size_t last = steps.size() - 1; last > first; --last)
  {
    if (!CanCutAfter(steps, last))
    {
      continue;
    }
    const Stage  stage({ &steps[first], &steps[last] + 1 }, GetDeviceLimits());
    const Extent output = regions[last].Size();
    if (const std::optional<Extent> tile = stage.ChooseTile(output, budget))
    {
      chosen = TiledStage{ stage, last, *tile };
      if (stage.Overhead(output, *tile) <= TolerableOverhead)
      {
        break;
      }
    }
  }
  if (!chosen)
  {
    throw OutOfDeviceMemory("even the smallest tile needs more than the " + std::to_string(budget) +
                            " bytes of device memory available");
  }
  return std::move(*chosen);
}

/** Chooses a stage and gets its memory, settling for less while other programs crowd the card. */
TiledStage
AllocateStage(const std::vector<Plan> &     steps,
              const std::vector<Region> &   regions,
              std::size_t                   first,
              const std::function<void()> & whileWaiting)
{
  for (std::size_t budget = DeviceMemoryBudget();;)
  {
    TiledStage        tiled = ChooseStage(steps, regions, first, budget);
    const std::size_t bytes = tiled.stage.Footprint(tiled.tile);
    try
    {
      tiled.memory = AllocateDeviceMemory(bytes, whileWaiting);
      return tiled;
    }
    catch (const OutOfDeviceMemory &)
    {
      budget = std::min(bytes, FreeDeviceMemory()) / 4 * 3;
    }
  }
}

/** Overlaps one tile's upload, kernels and download. */
void
RunTile(Wavefront &              wavefront,
        const View &             input,
        const View &             output,
        Queues &                 queues,
        const ProgressCallback & progress)
{
  Upload       upload(input.CroppedTo(wavefront.Input().region), wavefront.Input().data, queues.upload);
  Download     download(output.CroppedTo(wavefront.Output().region), wavefront.Output().data, queues.download);
  cudaStream_t compute = queues.compute.GetStream();

  struct Round
  {
    double work;
    double progress; // At its end.
  };
  std::deque<Round> inFlight;
  std::size_t       rounds = 0;
  double            done = 0;
  const auto        finishOldestRound = [&] {
    queues.compute.EventOf(rounds - inFlight.size()).Wait();
    done = inFlight.front().progress;
    inFlight.pop_front();
    progress(done);
  };
  const auto isFarAhead = [&] {
    const auto addWork = [](double sum, const Round & round) { return sum + round.work; };
    return inFlight.size() == RoundsInFlight ||
           std::accumulate(inFlight.begin(), inFlight.end(), 0.0, addWork) > WorkInFlight;
  };

  for (std::int64_t idleChunks = 0; !wavefront.IsComplete();)
  {
    if (!upload.IsAllEnqueued())
    {
      upload.EnqueueNext().Precede(compute);
    }
    const double work = wavefront.Advance(upload.EnqueuedBytes(), compute);
    if (work == 0)
    {
      if (++idleChunks % ChunksBetweenReports == 0)
      {
        progress(done);
      }
      continue;
    }

    Event & computed = queues.compute.EventOf(rounds++);
    computed.Record(compute);
    inFlight.push_back({ work, wavefront.Progress() });
    if (wavefront.OutputBytes() > download.EnqueuedBytes())
    {
      computed.Precede(queues.download.GetStream());
      download.EnqueueUpTo(wavefront.OutputBytes());
    }
    while (isFarAhead())
    {
      finishOldestRound();
    }
  }
  while (!inFlight.empty())
  {
    finishOldestRound();
  }
  download.Finish();
}

void
RunStage(const TiledStage &       tiled,
         const View &             input,
         const View &             output,
         const ProgressCallback & progress,
         Execution &              execution)
{
  const std::shared_ptr<Queues> queues = BorrowQueues();
  if (const std::vector<std::byte> & tables = tiled.stage.Tables(); !tables.empty())
  {
    Check(cudaMemcpyAsync(
            tiled.memory.get(), tables.data(), tables.size(), cudaMemcpyHostToDevice, queues->upload.GetStream()),
          "copy constants");
  }

  const Extent counts = DivideUp(output.region.Size(), tiled.tile);
  double       done = 0;
  ForEachIndex({ {}, counts }, [&](const Index & position) {
    const Index begin = output.region.begin + position * tiled.tile;
    Wavefront   wavefront(
      tiled.stage, output.region.CroppedTo({ begin, begin + tiled.tile }), tiled.memory.get(), GlobalTuning());
    RunTile(wavefront, input, output, *queues, [&](double share) {
      progress((done + share) / static_cast<double>(Volume(counts)));
    });
    ++done;
    ++execution.tiles;
    execution.uploadedBytes += wavefront.Input().Bytes();
    execution.downloadedBytes += wavefront.Output().Bytes();
  });
}
} // namespace

Execution
Execute(const Plan & plan, const View & input, const View & output, const ProgressCallback & progress)
{
  Execution execution;
  if (output.region.IsEmpty())
  {
    return execution;
  }

  const std::vector<Plan>   steps = InOrder(plan->inputs.empty() ? Copy(plan) : plan);
  const std::vector<Region> regions = NeededRegions(steps, output.region);
  const std::size_t         end = steps.size() - 1;

  View  source = input;
  Block sourceMemory;
  for (std::size_t first = 0; first < end;)
  {
    const TiledStage tiled =
      AllocateStage(steps, regions, first, [&] { progress(static_cast<double>(first) / static_cast<double>(end)); });
    const std::size_t last = tiled.lastStep;
    View              target = output;
    Block             targetMemory;
    if (last < end)
    {
      target = View::Interleaved(nullptr, steps[last]->format, regions[last]);
      targetMemory = AllocateImageMemory(target.Bytes());
      target.data = targetMemory.get();
    }
    if (IsPinned(target.data, 1)) // It may have held an earlier result, which the caller is still copying.
    {
      WaitForCallersWork();
    }

    const auto stageProgress = [&](double share) {
      progress((static_cast<double>(first) + share * static_cast<double>(last - first)) / static_cast<double>(end));
    };
    RunStage(tiled, source, target, stageProgress, execution);
    tiled.stage.NoteAlgorithms(execution.algorithms);

    source = target;
    sourceMemory = targetMemory;
    first = last;
  }
  return execution;
}
} // namespace cudafilters::internal
