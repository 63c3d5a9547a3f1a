// The holes of all labels at once.
//
// The image falls into regions of equal value, background included. They form a tree: each region hangs from an earlier
// one that it touches, or from the outside if it reaches a face. Taking a label away cuts that tree into branches, one
// below each child of the label's regions. Every region has one parent, so it tops a branch for one label only, and one
// union-find serves all labels: it joins two branches of a label where their regions touch. Those that never join the
// outside are that label's holes.
#include "cuda/labels/Runs.cuh"

namespace cudafilters::internal
{
namespace
{
/** A region's number is that of its first run plus one. The branch that it heads has the same number. */
template <typename TIndex>
struct RegionTree
{
  static constexpr TIndex Outside = 0;

  Runs<TIndex>   runs;
  TIndex *       firstPixels;
  TIndex *       parents;
  Forest<TIndex> branches;
  LabelPixels    labels;

  RegionTree(Scratch & scratch, const Extent & size, Connectivity connectivity)
    : runs(scratch, size, connectivity, Joining::EqualValues)
    , firstPixels(scratch.Take<TIndex>(runs.capacity))
    , parents(scratch.Take<TIndex>(runs.capacity + 1))
    , branches{ scratch.Take<TIndex>(runs.capacity + 1) }
  {}

  __device__ TIndex
  RegionAt(std::int64_t pixel) const
  {
    return runs.ObjectAt(pixel) + 1;
  }

  __device__ Wide
  LabelOf(TIndex region) const
  {
    return labels[static_cast<std::int64_t>(firstPixels[region - 1])];
  }

  /** The branch that holds a region once another label is taken away. */
  __device__ TIndex
  BranchOf(TIndex region, Wide label) const
  {
    while (parents[region] != Outside && LabelOf(parents[region]) != label)
    {
      region = parents[region];
    }
    return parents[region] != Outside ? region : Outside;
  }

  /** Calls `visit(label, branch)` for each label that may still cut a region off. */
  template <typename TVisit>
  __device__ void
  ForEachEnclosure(TIndex region, TVisit visit) const
  {
    for (TIndex top = region; parents[top] != Outside; top = parents[top])
    {
      if (branches.RootOf(top) == Outside)
      {
        continue;
      }
      if (const Wide label = LabelOf(parents[top]);
          label != 0 && label != LabelOf(region) && BranchOf(region, label) == top)
      {
        visit(label, top);
      }
    }
  }

  __device__ void
  Touch(TIndex region, TIndex other) const
  {
    ForEachEnclosure(region, [&](Wide label, TIndex branch) {
      if (label != LabelOf(other))
      {
        branches.Unite(branch, BranchOf(other, label));
      }
    });
  }
};

template <typename TIndex>
void
GrowTree(Stream stream, const RegionTree<TIndex> & tree, int dimension)
{
  const Runs<TIndex> runs = tree.runs;
  FindFirstPixels(stream, runs, tree.firstPixels);
  FillItems(stream, { 1 }, tree.branches.parents, TIndex{});
  ForEachItem(stream, runs.RunCount(), [=] __device__(std::int64_t run) {
    // Towards the nearest face, which keeps the tree shallow.
    const auto  pixel = static_cast<std::int64_t>(tree.firstPixels[run]);
    const Index at = runs.raster.IndexOf(pixel);
    const int   axis = dimension == 3 && at.z < std::min(at.x, at.y) ? 2 : at.y < at.x ? 1 : 0;
    tree.parents[run + 1] = at[axis] > 0 ? tree.RegionAt(pixel - runs.raster.Strides()[axis]) : 0;
    tree.branches.parents[run + 1] = static_cast<TIndex>(run) + 1;
  });
  ForEachItem(stream, runs.WordCount(), [=] __device__(std::int64_t word) {
    const BitWord faces = runs.raster.EndsFrom(word * WordBits).Faces(dimension);
    runs.ForEachPiece(word, [&](TIndex run, BitWord piece) {
      if (TIndex & parent = tree.parents[runs.forest.parents[run] + 1]; (piece & faces) != 0 && parent != 0)
      {
        parent = 0;
      }
    });
  });
}

template <typename TIndex>
void
JoinBranches(Stream stream, const RegionTree<TIndex> & tree)
{
  ForEachItem(stream, tree.runs.WordCount(), [=] __device__(std::int64_t word) {
    const auto touch = [&](std::int64_t pixel, std::int64_t other) {
      const TIndex regions[]{ tree.RegionAt(pixel), tree.RegionAt(other) };
#pragma unroll 1
      for (int side = 0; side < 2 && regions[0] != regions[1]; ++side)
      {
        tree.Touch(regions[side], regions[1 - side]);
      }
    };
    const std::int64_t first = word * WordBits;
    const Ends         ends = tree.runs.raster.EndsFrom(first);
    ForEachBit(tree.runs.starts.words[word] & ~ends.low.x, [&](int bit) { touch(first + bit, first + bit - 1); });
    tree.runs.ForEachContact(word, ends, [](const Int3 &) { return BitWord{}; }, touch);
  });
}

/** A set's root is the hole's first region, so the highest belongs to the innermost hole. */
template <typename TIndex>
void
PaintHoles(Stream stream, const RegionTree<TIndex> & tree, const View & output)
{
  std::byte * const pixels = output.data;
  ForEachItem(stream, { PixelCount(output) }, [=] __device__(std::int64_t pixel) {
    Wide value = tree.labels[pixel];
    if (value == 0)
    {
      TIndex innermost = 0;
      tree.ForEachEnclosure(tree.RegionAt(pixel), [&](Wide label, TIndex branch) {
        const TIndex hole = tree.branches.RootOf(branch);
        value = hole > innermost ? label : value;
        innermost = std::max(hole, innermost);
      });
    }
    VisitPixelBits(tree.labels.type, [&](auto zero) {
      reinterpret_cast<decltype(zero) *>(pixels)[pixel] = static_cast<decltype(zero)>(value);
    });
  });
}
} // namespace

Plan
FillLabelHoles(const Plan & input, int dimension, Connectivity ofHoles)
{
  return VisitIndexType(input, [&](auto index) {
    using Memory = RegionTree<decltype(index)>;
    return GlobalStep(
      StepAfter(input),
      "tree of regions",
      [=, size = input->domain.Size()](Scratch & scratch) { return Memory(scratch, size, ofHoles); },
      [=](const Operands & operands, Memory tree) {
        tree.labels = LabelPixels(operands.input);
        PackPixels(operands.stream, operands.input, PixelChoice::All(), tree.runs.pixels);
        Connect(operands.stream, tree.runs, tree.labels);
        GrowTree(operands.stream, tree, dimension);
        JoinBranches(operands.stream, tree);
        PaintHoles(operands.stream, tree, operands.output);
      });
  });
}
} // namespace cudafilters::internal
