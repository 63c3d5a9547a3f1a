#ifndef cudafilters_Marking_cuh
#define cudafilters_Marking_cuh

#include "cuda/labels/Runs.cuh"

namespace cudafilters::internal
{
template <typename TIndex>
struct Marking
{
  Runs<TIndex> runs;
  BitMask      markers;
  bool *       isMarked;

  Marking(Scratch & scratch, const Extent & size, Connectivity connectivity)
    : runs(scratch, size, connectivity)
    , markers(scratch, Volume(size))
    , isMarked(scratch.Take<bool>(runs.capacity))
  {}
};

/** Leaves in the mask the objects that hold a marker, or those that do not. */
template <typename TIndex>
void
KeepByMarkers(Stream stream, const Marking<TIndex> & marking, bool keepsMarked)
{
  const Runs<TIndex> runs = marking.runs;
  const BitMask      markers = marking.markers;
  bool * const       isMarked = marking.isMarked;
  Connect(stream, runs);
  FillItems(stream, runs.RunCount(), isMarked, false);
  ForEachItem(stream, runs.WordCount(), [=] __device__(std::int64_t word) {
    if (const BitWord marked = markers.words[word]; marked != 0)
    {
      runs.ForEachPiece(word, [&](TIndex run, BitWord piece) {
        if ((piece & marked) != 0 && !isMarked[runs.forest.parents[run]])
        {
          isMarked[runs.forest.parents[run]] = true;
        }
      });
    }
  });
  KeepObjects(stream, runs, [=] __device__(TIndex object) { return isMarked[object] == keepsMarked; });
}
} // namespace cudafilters::internal

#endif
