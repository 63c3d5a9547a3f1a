#include "cuda/labels/Runs.cuh"

namespace cudafilters::internal
{
namespace
{
void
FindStarts(Stream stream, Raster raster, BitMask pixels, BitMask starts, LabelPixels labels)
{
  if (labels.data != nullptr)
  {
    PackBits(stream, { Volume(raster.size) }, starts, [=] __device__(std::int64_t pixel) {
      return labels[pixel] != labels[std::max<std::int64_t>(pixel - 1, 0)];
    });
  }
  ForEachItem(stream, { pixels.wordCount }, [=] __device__(std::int64_t word) {
    const std::int64_t first = word * WordBits;
    const BitWord      changes = labels.data != nullptr ? starts.words[word] : ~pixels.From(first - 1);
    starts.words[word] = pixels.words[word] & (changes | raster.EndsFrom(first).low.x);
  });
}

/** The pixels of a word whose neighbour in a direction is set. */
template <typename TIndex>
__device__ BitWord
Beside(const Runs<TIndex> & runs, std::int64_t word, const Ends & ends, const Int3 & direction)
{
  return ends.Inside(direction) &
         runs.pixels.From(word * WordBits + runs.raster.OffsetOf(Convert<std::int64_t>(direction)));
}

__device__ inline bool
MayJoin(const LabelPixels & labels, std::int64_t a, std::int64_t b)
{
  return labels.data == nullptr || labels[a] == labels[b];
}

/** Makes each run a child of the run that touches its first pixel in the previous slice, or else in the previous row.
 * That settles most contacts without atomics. The paths are quick to flatten, since the card works on few slices at a
 * time. */
template <typename TIndex>
void
PlantForest(Stream stream, const Runs<TIndex> & runs, LabelPixels labels)
{
  ForEachItem(
    stream, runs.RunCount(), [=] __device__(std::int64_t run) { runs.forest.parents[run] = static_cast<TIndex>(run); });
  ForEachItem(stream, runs.WordCount(), [=] __device__(std::int64_t word) {
    const BitWord starts = runs.starts.words[word];
    if (starts == 0)
    {
      return;
    }
    const Ends    ends = runs.raster.EndsFrom(word * WordBits);
    const BitWord above = Beside(runs, word, ends, { 0, -1, 0 });
    const BitWord behind = Beside(runs, word, ends, { 0, 0, -1 });
    const TIndex  first = runs.RunAt(word * WordBits + LowestBit(starts));
    ForEachBit(starts & (above | behind), [&](int bit) {
      const std::int64_t pixel = word * WordBits + bit;
      const std::int64_t other = pixel - ((behind >> bit & 1) != 0 ? runs.raster.Strides().z : runs.raster.Strides().y);
      if (MayJoin(labels, pixel, other))
      {
        runs.forest.parents[first + __popc(starts & LowBits(bit))] = runs.RunAt(other);
      }
    });
  });
}

template <typename TIndex>
void
UniteRuns(Stream stream, const Runs<TIndex> & runs, LabelPixels labels)
{
  ForEachItem(stream, runs.WordCount(), [=] __device__(std::int64_t word) {
    if ((runs.pixels.words[word] | runs.pixels.From(word * WordBits - 1)) == 0)
    {
      return;
    }
    const Ends    ends = runs.raster.EndsFrom(word * WordBits);
    const BitWord starts = runs.starts.words[word];
    const BitWord behind = Beside(runs, word, ends, { 0, 0, -1 });

    // Besides what PlantForest joined: two rows that touch in the slice behind are joined there.
    const BitWord settledAbove =
      (starts & ~behind) | (labels.data == nullptr ? behind & Beside(runs, word, ends, { 0, -1, -1 }) : 0);
    runs.ForEachContact(
      word,
      ends,
      [&](const Int3 & direction) { return direction.y == 0   ? starts
                                           : direction.z == 0 ? settledAbove
                                                              : 0; },
      [&](std::int64_t pixel, std::int64_t other) {
        if (MayJoin(labels, pixel, other))
        {
          runs.forest.Unite(runs.RunAt(pixel), runs.RunAt(other));
        }
      });
  });
}

template <typename TIndex>
void
FlattenForest(Stream stream, const Count & count, Forest<TIndex> forest)
{
  ForEachItem(stream, count, [=] __device__(std::int64_t run) { forest.Flatten(static_cast<TIndex>(run)); });
}
} // namespace

template <typename TIndex>
void
Connect(Stream stream, const Runs<TIndex> & runs, const LabelPixels & labels)
{
  FindStarts(stream, runs.raster, runs.pixels, runs.starts, labels);
  Rank(stream, runs.starts, { Volume(runs.raster.size) });
  PlantForest(stream, runs, labels);
  FlattenForest(stream, runs.RunCount(), runs.forest);
  UniteRuns(stream, runs, labels);
  FlattenForest(stream, runs.RunCount(), runs.forest);
}

template void
Connect(Stream, const Runs<unsigned int> &, const LabelPixels &);
template void
Connect(Stream, const Runs<Wide> &, const LabelPixels &);
} // namespace cudafilters::internal
