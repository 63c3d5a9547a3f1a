#include "cuda/device/List.cuh"
#include "cuda/device/Tally.cuh"
#include "cuda/labels/Runs.cuh"

namespace cudafilters::internal
{
namespace
{
/** The size of each object, indexed by its first run. A Tally's key is that index plus one, since it must not be
 * zero. */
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
struct IslandMemory
{
  Runs<TIndex> runs;
  TIndex *     sizes;
  List<TIndex> objects;
  TIndex *     firstPixels;

  IslandMemory(Scratch & scratch, const Extent & size, Connectivity connectivity, const IslandRule & rule)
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
ForgetSmaller(Stream stream, const IslandMemory<TIndex> & memory, LabelPixels labels, IslandRule rule)
{
  const auto labelOf = [=] __device__(TIndex object) {
    return rule.isByLabel ? labels[static_cast<std::int64_t>(memory.firstPixels[object])] : 0;
  };
  if (rule.isByLabel)
  {
    FindFirstPixels(stream, memory.runs, memory.firstPixels);
  }
  memory.objects.Clear(stream);
  ForEachItem(stream, memory.runs.RunCount(), [=] __device__(std::int64_t run) {
    if (memory.sizes[run] >= rule.leastSize)
    {
      memory.objects.Append(static_cast<TIndex>(run));
    }
  });
  Sort(stream, memory.objects, [=] __device__(TIndex a, TIndex b) {
    const TIndex * sizes = memory.sizes;
    return labelOf(a) != labelOf(b) ? labelOf(a) < labelOf(b) : sizes[a] != sizes[b] ? sizes[a] > sizes[b] : a < b;
  });
  ForEachItem(stream, memory.objects.GetCount(), [=] __device__(std::uint64_t rank) {
    const TIndex * sorted = memory.objects.Sorted();
    if (rank >= rule.largestKept && labelOf(sorted[rank]) == labelOf(sorted[rank - rule.largestKept]))
    {
      memory.sizes[sorted[rank]] = 0;
    }
  });
}

/** Fills in the three fields of IslandCounts. */
template <typename TIndex>
void
CountIslands(Stream stream, const Runs<TIndex> & runs, const TIndex * sizes, std::uint64_t leastSize, Wide * counts)
{
  using Counts = ObjectSizes<Wide>;
  const auto countWord = [=] __device__(std::int64_t word, const Tally<Wide, Counts> & tally) {
    int kept = 0;
    int removed = 0;
    int removedPixels = 0;
    runs.ForEachPiece(word, [&](TIndex run, BitWord piece) {
      const TIndex root = runs.forest.parents[run];
      const bool   isKept = sizes[root] >= leastSize;
      (isKept ? kept : removed) += root == run && (piece & runs.starts.words[word]) != 0 ? 1 : 0;
      removedPixels += isKept ? 0 : __popc(piece);
    });
    tally.Add(1, kept);
    tally.Add(2, removed);
    tally.Add(3, removedPixels);
  };
  FillItems(stream, { 3 }, counts, Wide{});
  TallyItems<Wide>(stream, runs.pixels.wordCount, Counts{ counts }, countWord);
}

template <typename TIndex>
void
EnqueueIslands(const Operands & operands, const IslandMemory<TIndex> & memory, IslandRule rule)
{
  const LabelPixels labels = rule.isByLabel ? LabelPixels(operands.input) : LabelPixels();
  const TIndex *    sizes = memory.sizes;
  rule.leastSize = std::max<std::uint64_t>(rule.leastSize, 1);
  PackPixels(operands.stream, operands.input, PixelChoice::OtherThan({}), memory.runs.pixels);
  Connect(operands.stream, memory.runs, labels);
  MeasureObjects(operands.stream, memory.runs, memory.sizes);
  if (rule.largestKept > 0)
  {
    ForgetSmaller(operands.stream, memory, labels, rule);
  }
  CountIslands(operands.stream, memory.runs, sizes, rule.leastSize, static_cast<Wide *>(operands.findings));
  KeepObjects(operands.stream, memory.runs, [=] __device__(TIndex object) { return sizes[object] >= rule.leastSize; });
  PaintPixels(operands.stream, memory.runs.pixels, { operands.input.data }, {}, operands.output);
}
} // namespace

Plan
Islands(const Plan &                              input,
        Connectivity                              connectivity,
        const IslandRule &                        rule,
        std::function<void(const IslandCounts &)> onCounts)
{
  Step step = StepAfter(input);
  step.findings = { sizeof(IslandCounts), [onCounts = std::move(onCounts)](const FindingsReader & findings) {
                     onCounts(findings.Get<IslandCounts>());
                   } };
  return VisitIndexType(input, [&](auto index) {
    using Memory = IslandMemory<decltype(index)>;
    return GlobalStep(
      step,
      "union-find of runs",
      [=, size = input->domain.Size()](Scratch & scratch) { return Memory(scratch, size, connectivity, rule); },
      [=](const Operands & operands, const Memory & memory) { EnqueueIslands(operands, memory, rule); });
  });
}
} // namespace cudafilters::internal
