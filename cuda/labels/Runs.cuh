#ifndef cudafilters_Runs_cuh
#define cudafilters_Runs_cuh

#include "cuda/labels/Bits.cuh"

/** Connected components, by union-find on the runs of a mask.
 *
 * Runs are numbered in memory order, and each set's root is its lowest number. So the order of roots is ITK's order
 * of objects, however the threads take turns. */
namespace cudafilters::internal
{
/** A union-find forest. A stale parent is still an ancestor, so only the change of a root needs an atomic. */
template <typename TIndex>
struct Forest
{
  TIndex * parents;

  __device__ TIndex
  RootOf(TIndex node) const
  {
    for (TIndex parent = parents[node]; parent != node;)
    {
      const TIndex next = parents[parent];
      if (next != parent)
      {
        parents[node] = next;
      }
      node = parent;
      parent = next;
    }
    return node;
  }

  __device__ void
  Unite(TIndex a, TIndex b) const
  {
    for (a = RootOf(a), b = RootOf(b); a != b;)
    {
      const TIndex high = std::max(a, b);
      b = std::min(a, b);
      const TIndex parent = atomicCAS(&parents[high], high, b);
      a = parent == high ? b : RootOf(parent);
    }
  }

  /** Points a node at its root; no sets may be united meanwhile. Each step is stored, as a short cut for other
   * threads. */
  __device__ void
  Flatten(TIndex node) const
  {
    const TIndex parent = parents[node];
    TIndex       root = parent;
    for (TIndex next; (next = parents[root]) != root; root = next)
    {
      static_cast<volatile TIndex *>(parents)[node] = next;
    }

    // This multiprocessor's L1 cache would hide the short cuts that other multiprocessors have stored.
    if (parents[parent] != root)
    {
      parents[parent] = root;
    }
  }
};

/** Whether pixels of different values belong to different runs and objects. */
enum class Joining : std::uint8_t
{
  AnyValues,
  EqualValues
};

template <typename TIndex>
struct Runs
{
  Raster         raster;
  Connectivity   connectivity;
  std::int64_t   capacity;
  BitMask        pixels;
  RankedMask     starts;
  Forest<TIndex> forest;

  Runs(Scratch & scratch, const Extent & size, Connectivity neighbors, Joining joining = Joining::AnyValues)
    : raster{ size }
    , connectivity(neighbors)
    , capacity((joining == Joining::EqualValues ? size.x : DivideUp<std::int64_t>(size.x, 2)) * size.y * size.z)
    , pixels(scratch, Volume(size))
    , starts(scratch, Volume(size))
    , forest{ scratch.Take<TIndex>(capacity) }
  {}

  Count
  RunCount() const
  {
    return { capacity, starts.total };
  }

  Count
  WordCount() const
  {
    return { pixels.wordCount };
  }

  __device__ TIndex
  RunAt(std::int64_t pixel) const
  {
    return starts.NumberAt<TIndex>(pixel);
  }

  /** The first run of a pixel's object, after Connect. */
  __device__ TIndex
  ObjectAt(std::int64_t pixel) const
  {
    return forest.parents[RunAt(pixel)];
  }

  /** Calls `visit(run, bits)` for each run that has pixels in a word. */
  template <typename TVisit>
  __device__ void
  ForEachPiece(std::int64_t word, TVisit visit) const
  {
    BitWord rest = pixels.words[word];
    if (rest == 0)
    {
      return;
    }
    const BitWord stops = ~rest | starts.words[word];
    for (TIndex run = RunAt(word * WordBits + LowestBit(rest)); rest != 0; ++run)
    {
      const BitWord later = stops & ~(rest ^ (rest - 1));
      const BitWord piece = rest & ((later & -later) - 1);
      visit(run, piece);
      rest &= ~piece;
    }
  }

  /** Calls `visit(pixel, earlier)` once for each two runs of neighbouring rows that touch, if they first do so in this
   * word. `skipped(direction)` gives the pixels whose contact straight across to that row may be left out. */
  template <typename TSkipped, typename TVisit>
  __device__ void
  ForEachContact(std::int64_t word, const Ends & ends, TSkipped skipped, TVisit visit) const
  {
    const std::int64_t first = word * WordBits;
    const BitWord      own = pixels.words[word];
    const BitWord      ownStarts = starts.words[word];
    const int          rows = connectivity == Connectivity::Faces ? 2 : 4;
    const int          rowsWithDiagonals = connectivity == Connectivity::Full ? 4 : rows - 2;
#pragma unroll 1
    for (int row = 0; row < rows; ++row)
    {
      const Int3    direction{ 0, row == 1 ? 0 : row == 3 ? 1 : -1, row == 0 ? 0 : -1 };
      const BitWord inside = ends.Inside(direction);
      if (inside == 0)
      {
        continue;
      }
      const std::int64_t across = first + raster.OffsetOf(Convert<std::int64_t>(direction));
      const BitWord      other = pixels.From(across);
      const BitWord      otherStarts = starts.From(across);
      ForEachBit(inside & own & other & (ownStarts | otherStarts) & ~skipped(direction),
                 [&](int bit) { visit(first + bit, across + bit); });
      if (row < rowsWithDiagonals)
      {
        // One run starts just where the other has ended.
        ForEachBit(inside & ~ends.low.x & ownStarts & pixels.From(across - 1) & (~other | otherStarts),
                   [&](int bit) { visit(first + bit, across + bit - 1); });
        ForEachBit(inside & ~ends.low.x & otherStarts & pixels.From(first - 1) & (~own | ownStarts),
                   [&](int bit) { visit(first + bit - 1, across + bit); });
      }
    }
  }
};

/** Finds the runs of `runs.pixels` and their objects. With `labels`, only equal values join. */
template <typename TIndex>
void
Connect(Stream stream, const Runs<TIndex> & runs, const LabelPixels & labels = {});

/** Notes the first pixel of each run. */
template <typename TIndex>
void
FindFirstPixels(Stream stream, const Runs<TIndex> & runs, TIndex * firstPixels)
{
  ForEachItem(stream, runs.WordCount(), [=] __device__(std::int64_t word) {
    ForEachBit(runs.starts.words[word], [&](int bit) {
      const std::int64_t pixel = word * WordBits + bit;
      firstPixels[runs.RunAt(pixel)] = static_cast<TIndex>(pixel);
    });
  });
}

/** Leaves in `runs.pixels` the objects for which `isKept(object)` holds. */
template <typename TIndex, typename TIsKept>
void
KeepObjects(Stream stream, const Runs<TIndex> & runs, const TIsKept & isKept)
{
  ForEachItem(stream, runs.WordCount(), [=] __device__(std::int64_t word) {
    BitWord kept = 0;
    runs.ForEachPiece(word, [&](TIndex run, BitWord piece) { kept |= isKept(runs.forest.parents[run]) ? piece : 0; });
    runs.pixels.words[word] = kept;
  });
}
} // namespace cudafilters::internal

#endif
