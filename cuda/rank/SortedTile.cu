// A block sorts all samples of its tile's windows once.
#include "cuda/rank/Selection.h"

#include "cuda/rank/CountingSort.cuh"

namespace cudafilters::internal::sets
{
namespace
{
constexpr int MostThreads = Counting::MostWarps * WarpSize;

/** `mask` is the element's, or null for a box; `members` counts the element's offsets. */
template <typename TBits, bool VMasked>
__global__ void
__launch_bounds__(MostThreads) SortedTileKernel(Pixels               input,
                                                Pixels               output,
                                                Tiling               tiling,
                                                TileShape            shape,
                                                Unravel              unravelInput,
                                                Unravel              unravelOutput,
                                                Choice               choice,
                                                KeyMap<TBits>        keys,
                                                const std::uint8_t * mask,
                                                int                  members)
{
  auto *     sets = SharedMemory<unsigned int>();
  auto *     samples = reinterpret_cast<Sample<TBits> *>(sets + shape.AllSetWords());
  const Int3 origin = tiling.Origin();
  const Int3 radius{ shape.diameter.x / 2, shape.diameter.y / 2, shape.diameter.z / 2 };
  const Int3 window = WindowSize(radius);
  const int  quads = shape.SetWords() / QuadSize;

#pragma unroll 4
  for (int position = ThreadIndex(); position < shape.Samples(); position += ThreadCount())
  {
    const Int3  at = origin - radius + unravelInput(position);
    const Int3  nearest = input.Clamp(at);
    const bool  present = position < Volume(shape.Inputs()) && (!choice.cropped || input.Has(at));
    const TBits key = keys.Encode(input.Row<TBits>(nearest.y, nearest.z)[nearest.x]);
    samples[SortSlot(position)] =
      Sample<TBits>::Of(present ? key : std::numeric_limits<TBits>::max(), present ? position : Nowhere);
  }
  bool isSorted = false;
  if constexpr (sizeof(TBits) <= 2)
  {
    isSorted = shape.Samples() == SortBatch * ThreadCount() && SortByCounting(samples, sets, shape.AllSetWords());
  }
  if (!isSorted)
  {
    BlockSort(samples, shape.log2Samples);
  }
  BuildSets(samples, sets, shape, unravelInput);
  __syncthreads();

  for (int item = ThreadIndex(); item < Volume(shape.outputs); item += ThreadCount())
  {
    const Int3 offset = unravelOutput(item);
    const Int3 at = origin + offset;
    if (!output.Has(at))
    {
      continue;
    }
    const auto membersOfQuad = [&, box = Box(sets, shape, offset)](int quad) {
      Quad<unsigned int> all = box(quad);
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        for (unsigned int rest = VMasked ? all.values[i] : 0; rest != 0; rest &= rest - 1)
        {
          const int  bit = __ffs(static_cast<int>(rest)) - 1;
          const Int3 k = unravelInput(samples[SortSlot((quad * QuadSize + i) * WordBits + bit)].Position()) - offset;
          all.values[i] ^= mask[(k.z * window.y + k.y) * window.x + k.x] == 0 ? 1U << bit : 0;
        }
      }
      return all;
    };

    int count = members;
    if (choice.cropped && !(input.Has(at - radius) && input.Has(at + radius)))
    {
      count = 0;
      for (int quad = 0; quad < quads; ++quad)
      {
        for (const unsigned int word : membersOfQuad(quad).values)
        {
          count += __popc(word);
        }
      }
    }
    const TBits key =
      count == 0
        ? std::numeric_limits<TBits>::max()
        : samples[SortSlot(FindMember<false>(membersOfQuad, quads, static_cast<int>(choice.PositionAmong(count))))]
            .Key();
    output.Row<TBits>(at.y, at.z)[at.x] = keys.Decode(key);
  }
}

/** Grows a tile one slice at a time, along the axis that adds the most outputs per sample. */
template <typename TBits>
TileShape
LargestTile(const Int3 & radius, int log2Samples, const Extent & imageSize, const DeviceLimits & limits)
{
  constexpr std::int64_t longestSide = 64; // Longer ones need too many sets.
  for (TileShape shape{ radius + radius, { 1, 1, 1 }, log2Samples };;)
  {
    TileShape best = shape;
    double    bestYield = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      TileShape grown = shape;
      ++grown.outputs[axis];
      const double yield = static_cast<double>(Volume(grown.outputs)) / Volume(grown.Inputs());
      const bool   fits = grown.outputs[axis] <= std::min(longestSide, imageSize[axis]) &&
                          Volume(grown.Inputs()) <= grown.Samples() &&
                          grown.SharedBytes<TBits>() <= limits.sharedMemoryPerBlock;
      if (fits && yield > bestYield)
      {
        best = grown;
        bestYield = yield;
      }
    }
    if (best.outputs == shape.outputs)
    {
      return shape;
    }
    shape = best;
  }
}

template <typename TBits>
std::optional<Launcher>
Prepare(const Selection & selection, const DeviceLimits & limits)
{
  constexpr int   fewestLog2Samples = 9;
  constexpr int   mostLog2Samples = 15;
  const Element & element = selection.element;
  const double    boxSamples = Volume(Convert<double>(WindowSize(element.Radius())));
  const Int3      radius = Convert<int>(element.Radius());

  std::optional<Launcher> best;
  for (int log2Samples = fewestLog2Samples; log2Samples <= mostLog2Samples; ++log2Samples)
  {
    if (boxSamples > (1 << log2Samples))
    {
      continue;
    }
    const TileShape   shape = LargestTile<TBits>(radius, log2Samples, selection.imageSize, limits);
    const std::size_t sharedBytes = shape.SharedBytes<TBits>();
    const double      cost =
      shape.SortCost<TBits>() / Volume(shape.outputs) + 6 * shape.SetWords() + (element.IsBox() ? 0 : 25 * boxSamples);
    if (sharedBytes > limits.sharedMemoryPerBlock || (best && best->cost <= cost))
    {
      continue;
    }

    best = Launcher{ "sorted tile", cost, Convert<std::int64_t>(shape.outputs) };
    best->block = best->granule;
    best->SetTable(element.Mask());
    best->enqueue = [shape,
                     sharedBytes,
                     kernel = element.IsBox() ? SortedTileKernel<TBits, false> : SortedTileKernel<TBits, true>,
                     members = static_cast<int>(element.Count()),
                     choice = selection.choice](const Operands & operands) {
      const View & output = operands.output;
      const Tiling tiling(output.region.Size(), shape.outputs);
      Launch(kernel,
             { tiling.Blocks(), std::min(shape.Samples() / SortBatch, MostThreads), sharedBytes },
             operands.stream,
             Pixels(operands.input, output),
             Pixels(output),
             tiling,
             shape,
             Unravel(shape.Inputs()),
             Unravel(shape.outputs),
             choice,
             KeyMap<TBits>(output.format.type),
             static_cast<const std::uint8_t *>(operands.table),
             members);
    };
  }
  return best;
}
} // namespace
} // namespace cudafilters::internal::sets

namespace cudafilters::internal
{
std::optional<Launcher>
PrepareSortedTile(const Selection & selection, const DeviceLimits & limits)
{
  return VisitPixelBits(selection.type, [&](auto zero) { return sets::Prepare<decltype(zero)>(selection, limits); });
}
} // namespace cudafilters::internal
