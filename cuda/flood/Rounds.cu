#include "cuda/flood/Rounds.cuh"

#include "cuda/flood/Reconstruction.h"

namespace cudafilters::internal
{
namespace
{
void
ThrowFor(int failure)
{
  switch (failure)
  {
    case MarkerAboveMask:
      throw BadPixels(DescribeMarkerBeyondMask(Morphology::Dilate));
    case MarkerBelowMask:
      throw BadPixels(DescribeMarkerBeyondMask(Morphology::Erode));
    case NotANumber:
      throw GpuUnavailable("the image has a NaN, for which only ITK's own queue gives ITK's result");
    case QueueIsFull:
      throw GpuUnavailable("the queue has grown longer than the image");
    case MarkersTie:
      throw BadPixels("markers of equal height compete for a pixel, and only the library's own heap decides that");
    default:
      break;
  }
}

} // namespace

Findings
FailureFindings(bool mayFail)
{
  return { sizeof(int), [](const FindingsReader & findings) { ThrowFor(findings.Get<int>()); }, mayFail };
}

int *
ClearFailure(const Operands & operands)
{
  auto * const failure = static_cast<int *>(operands.findings);
  FillItems<int>(operands.stream, { 1 }, failure, NoFailure);
  return failure;
}

void
DriveRounds(const Operands &                       operands,
            const Rounds &                         rounds,
            Phase                                  first,
            int                                    batchItems,
            const std::function<void(int, Wide)> & launch)
{
  const auto * const failure = static_cast<const int *>(operands.findings);
  const int          blocks =
    std::min((first.items - 1) / batchItems + 1, RoundsBlocksPerMultiprocessor * GetDeviceLimits().multiprocessors);
  ForEachItem(operands.stream, { 2 * rounds.SideWords() }, [=] __device__(std::int64_t word) {
    rounds.isListed[word] = 0;
    if (word == 0)
    {
      rounds.control->sliceBegin = 0;
      rounds.Open({ *failure == NoFailure ? first : Phase{}, true, 0, 0 }, batchItems, blocks);
    }
  });

  Supervisor * const supervisor = operands.supervisor;
  if (supervisor == nullptr)
  {
    launch(blocks, ~Wide{} / 2);
    return;
  }
  for (double & patience = supervisor->patienceSeconds; patience > 0; supervisor->report())
  {
    const double seconds = std::min(patience, GlobalTuning().sliceSeconds);
    launch(blocks, static_cast<Wide>(seconds * 1e9));
    if (const RoundsControl control = Fetch(operands.stream, rounds.control); control.round.phase.items == 0)
    {
      ThrowFor(Fetch(operands.stream, failure));
      patience -= 1e-9 * static_cast<double>(std::max(control.lastRoundEnd, control.sliceBegin) - control.sliceBegin);
      return;
    }
    patience -= seconds;
    FillItems(operands.stream, { 1 }, &rounds.control->sliceBegin, Wide{});
  }
  throw GpuUnavailable("the image needs too many rounds, and ITK's queue is faster");
}
} // namespace cudafilters::internal
