#include "cuda/device/List.cuh"
#include "cuda/device/Tally.cuh"
#include "cuda/labels/Runs.cuh"

namespace cudafilters::internal
{
namespace
{
/** By each object's first run. A tally's keys are one more. */
template <typename TIndex>
struct ObjectSizes
{
  TIndex * sizes;

  __device__ void
  Add(TIndex key, TIndex amount) const
  {
    atomicAdd(&sizes[key - 1], amount);
  }
};

template <typename TIndex>
struct Survey
{
  Runs<TIndex> runs;
  TIndex *     sizes;
  List<TIndex> objects;
  TIndex *     firstPixels;

  Survey(Scratch & scratch, const Extent & size, Connectivity connectivity, const IslandRule & rule)
    : runs(scratch, size, connectivity, rule.isByLabel ? Joining::EqualValues : Joining::AnyValues)
    , sizes(scratch.Take<TIndex>(runs.capacity))
    , objects(scratch, rule.largestKept > 0 ? runs.capacity : 0)
    , firstPixels(scratch.Take<TIndex>(rule.isByLabel ? objects.capacity : 0))
  {}
};

/** An object's first pixel is counted in advance, so specks need no atomics. */
template <typename TIndex>
void
MeasureObjects(Stream stream, const Runs<TIndex> & runs, TIndex * sizes)
{
  using Sizes = ObjectSizes<TIndex>;
  ForEachItem(stream, runs.RunCount(), [=] __device__(std::int64_t run) {
    sizes[run] = runs.forest.parents[run] == static_cast<TIndex>(run) ? 1 : 0;
  });
  const auto countWord = [=] __device__(std::int64_t word, const Tally<TIndex, Sizes> & tally) {
    TIndex object = 0;
    TIndex count = 0;
    runs.ForEachPiece(word, [&](TIndex run, BitWord piece) {
      const TIndex root = runs.forest.parents[run];
      if (root != object)
      {
        tally.Add(object + 1, count);
        object = root;
        count = 0;
      }
      count += __popc(root == run ? piece & ~runs.starts.words[word] : piece);
    });
    tally.Add(object + 1, count);
  };
  TallyItems<TIndex>(stream, runs.pixels.wordCount, Sizes{ sizes }, countWord);
}

/** Sets to zero the sizes of all but each label's largest objects. */
template <typename TIndex>
void
ForgetSmaller(Stream stream, const Survey<TIndex> & survey, LabelPixels labels, IslandRule rule)
{
  const auto labelOf = [=] __device__(TIndex object) {
    return rule.isByLabel ? labels[static_cast<std::int64_t>(survey.firstPixels[object])] : 0;
  };
  if (rule.isByLabel)
  {
    FindFirstPixels(stream, survey.runs, survey.firstPixels);
  }
  survey.objects.Clear(stream);
  ForEachItem(stream, survey.runs.RunCount(), [=] __device__(std::int64_t run) {
    if (survey.sizes[run] >= rule.leastSize)
    {
      survey.objects.Append(static_cast<TIndex>(run));
    }
  });
  Sort(stream, survey.objects, [=] __device__(TIndex a, TIndex b) {
    const TIndex * sizes = survey.sizes;
    return labelOf(a) != labelOf(b) ? labelOf(a) < labelOf(b) : sizes[a] != sizes[b] ? sizes[a] > sizes[b] : a < b;
  });
  ForEachItem(stream, survey.objects.GetCount(), [=] __device__(std::uint64_t rank) {
    const TIndex * sorted = survey.objects.Sorted();
    if (rank >= rule.largestKept && labelOf(sorted[rank]) == labelOf(sorted[rank - rule.largestKept]))
    {
      survey.sizes[sorted[rank]] = 0;
    }
  });
}

template <typename TIndex>
void
EnqueueIslands(const Operands & operands, const Survey<TIndex> & survey, IslandRule rule)
{
  const LabelPixels labels = rule.isByLabel ? LabelPixels(operands.input) : LabelPixels();
  const TIndex *    sizes = survey.sizes;
  rule.leastSize = std::max<std::uint64_t>(rule.leastSize, 1);
  PackPixels(operands.stream, operands.input, PixelChoice::OtherThan({}), survey.runs.pixels);
  Connect(operands.stream, survey.runs, labels);
  MeasureObjects(operands.stream, survey.runs, survey.sizes);
  if (rule.largestKept > 0)
  {
    ForgetSmaller(operands.stream, survey, labels, rule);
  }
  KeepObjects(operands.stream, survey.runs, [=] __device__(TIndex object) { return sizes[object] >= rule.leastSize; });
  PaintPixels(operands.stream, survey.runs.pixels, { operands.input.data }, {}, operands.output);
}
} // namespace

Plan
Islands(const Plan & input, Connectivity connectivity, const IslandRule & rule)
{
  return VisitIndexType(input, [&](auto index) {
    using Memory = Survey<decltype(index)>;
    return GlobalStep(
      StepAfter(input),
      "union-find of runs",
      [=, size = input->domain.Size()](Scratch & scratch) { return Memory(scratch, size, connectivity, rule); },
      [=](const Operands & operands, const Memory & memory) { EnqueueIslands(operands, memory, rule); });
  });
}
} // namespace cudafilters::internal
