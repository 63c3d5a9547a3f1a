// A block sorts all samples of its tile's windows once.
#include "cuda/rank/Selection.h"

#include "cuda/rank/BoxSearch.cuh"
#include "cuda/rank/ElementSearch.cuh"

namespace cudafilters::internal::sets
{
namespace
{
/** A thread holds a batch of samples in registers. */
template <typename TBits>
constexpr int MostThreads = (sizeof(TBits) <= 4 ? Counting::MostWarps : 24) * WarpSize;

/** The samples come first in shared memory, then the sets. */
template <typename TBits>
struct SortedTile
{
  TileShape     shape;
  Choice        choice;
  KeyMap<TBits> keys;

  /** The number of offsets in the element. */
  int members;

  Coordinates unravelInput{ shape.Inputs() };
  Coordinates unravelRow{ { 1, shape.outputs.y, shape.outputs.z } };
  Coordinates unravelPatch{ Patches() };
  Pixels      input{};
  Pixels      output{};

  constexpr Int3
  Patches() const
  {
    return { DivideUp(shape.outputs.x, PatchColumns), DivideUp(shape.outputs.y * shape.outputs.z, PatchRows), 1 };
  }

  __device__ Int3
  Radius() const
  {
    return { shape.diameter.x / 2, shape.diameter.y / 2, shape.diameter.z / 2 };
  }

  __device__ static Sample<TBits> &
  SampleAt(int index)
  {
    return SharedMemory<Sample<TBits>>()[SortSlot(index)];
  }

  __device__ unsigned int *
  Sets() const
  {
    return reinterpret_cast<unsigned int *>(&SampleAt(shape.samples));
  }

  __device__ void
  Load(const Int3 & origin) const
  {
    const Int3 corner = origin - Radius();
    const auto absent = Sample<TBits>::Of(std::numeric_limits<TBits>::max(), Nowhere);
    const auto loadAll = [&](auto sampleAt) {
      constexpr int   together = SortBatch / 2;
      Sample<TBits> * slot = &SampleAt(ThreadIndex());
      for (int first = ThreadIndex(); first < shape.samples; first += together * ThreadCount())
      {
        Sample<TBits> samples[together];
#pragma unroll
        for (int i = 0, position = first; i < together; ++i, position += ThreadCount())
        {
          samples[i] = sampleAt(unravelInput(position), position); // Past the end, positions start again.
        }
#pragma unroll
        for (int i = 0, position = first; i < together; ++i, position += ThreadCount(), slot += SortSlot(ThreadCount()))
        {
          *slot = position < Volume(shape.Inputs()) ? samples[i] : absent;
        }
      }
    };
    const Int3 last = corner + shape.Inputs() - Int3{ 1, 1, 1 };
    if (input.Has(corner) && input.Has(last) &&
        input.OffsetOf(last) - input.OffsetOf(corner) <= std::numeric_limits<int>::max())
    {
      const TBits *              first = Opaque(&input.At<TBits>(corner));
      const Triple<unsigned int> stride = Convert<unsigned int>(input.stride);
      loadAll([&](const Int3 & offset, int position) {
        return Sample<TBits>::Of(keys.Encode(__ldg(first + (offset.x + offset.y * stride.y + offset.z * stride.z))),
                                 position);
      });
    }
    else
    {
      loadAll([&](const Int3 & offset, int position) {
        const Int3  nearest = input.Clamp(corner + offset);
        const TBits key = keys.Encode(input.Row<TBits>(nearest.y, nearest.z)[nearest.x]);
        return choice.cropped && !(nearest == corner + offset) ? absent : Sample<TBits>::Of(key, position);
      });
    }
  }

  __device__ void
  SelectInBoxes(const Int3 & origin) const
  {
    for (int patch = ThreadIndex() / WarpSize; patch < Volume(Patches()); patch += ThreadCount() / WarpSize)
    {
      const BoxSearch search(Sets(), shape, unravelRow, unravelPatch(patch) * Int3{ PatchColumns, PatchRows, 0 });
      int             places[BoxSearch::Outputs];
#pragma unroll
      for (int i = 0; i < BoxSearch::Outputs; ++i)
      {
        places[i] = members / 2;
      }
      if (choice.cropped)
      {
#pragma unroll
        for (int i = 0; i < BoxSearch::Outputs; ++i)
        {
          const Int3 at = origin + search.OffsetOf(i);
          const Int3 size = input.Clamp(at + Radius()) - input.Clamp(at - Radius()) + Int3{ 1, 1, 1 };
          places[i] = output.Has(at) ? static_cast<int>(choice.PositionAmong(Volume(size))) : -1;
        }
      }
      search.Find(places);
      const Int3 room = output.end - origin;
      TBits *    first = &output.At<TBits>(origin);
#pragma unroll
      for (int i = 0; i < BoxSearch::Outputs; ++i)
      {
        const Int3 & at = search.OffsetOf(i);
        TBits *      pixel = first + at.y * output.stride.y + at.z * output.stride.z + at.x;
        const TBits  result = keys.Decode(SampleAt(places[i]).Key());
        if (at.x < room.x && at.y < room.y && at.z < room.z)
        {
          *pixel = result;
        }
      }
    }
  }

  __device__ void
  SelectInElements(const Int3 & origin) const
  {
    const Int3 size = ElementPatch(shape);
    const Int3 patches = DivideUp(shape.outputs, size);
    for (int patch = ThreadIndex() / WarpSize; patch < Volume(patches); patch += ThreadCount() / WarpSize)
    {
      const Int3 corner = Unravel(patch, patches) * size;
      const Int3 offset = corner + Unravel(ThreadIndex() % WarpSize, size);
      const Int3 at = origin + offset;
      const bool isOutput = output.Has(at) && Min(offset, shape.outputs - Int3{ 1, 1, 1 }) == offset;
      const bool isCut = choice.cropped && (!input.Has(at - Radius()) || !input.Has(at + Radius()));

      const ElementSearch search(&SampleAt(0), Sets(), shape, corner);
      const int           count = __any_sync(~0U, isOutput && isCut) ? search.Count() : members;
      const int index = search.Find(isOutput && count > 0 ? static_cast<int>(choice.PositionAmong(count)) : -1);
      if (isOutput)
      {
        output.Row<TBits>(at.y, at.z)[at.x] =
          keys.Decode(count == 0 ? std::numeric_limits<TBits>::max() : SampleAt(index).Key());
      }
    }
  }
};

/** `holders` is the table of an ElementSearch, or null for a box. */
template <typename TBits>
__global__ void
__launch_bounds__(MostThreads<TBits>)
  SortedTileKernel(const __grid_constant__ SortedTile<TBits> tile, Tiling tiling, const unsigned int * holders)
{
  static_assert(SortBatch * WarpSize % (GroupsAtOnce * GroupQuads * QuadSize * WordBits) == 0);
  tile.Load(tiling.Origin());
  SortSamples(&tile.SampleAt(0), tile.shape.samples, tile.Sets(), tile.shape.AllSetWords());
  if (holders == nullptr)
  {
    BuildSets(&tile.SampleAt(0), tile.Sets(), tile.shape, tile.unravelInput);
    __syncthreads();
    tile.SelectInBoxes(tiling.Origin());
  }
  else
  {
    for (int word = ThreadIndex(); word < HolderWords(tile.shape); word += ThreadCount())
    {
      tile.Sets()[word] = holders[word];
    }
    __syncthreads();
    tile.SelectInElements(tiling.Origin());
  }
}

template <typename TBits>
LaunchShape
BlockFor(const TileShape & shape, bool isBox)
{
  constexpr std::size_t sampleBytes = sizeof(Sample<TBits>);
  return { 1,
           std::min(shape.samples / SortBatch, MostThreads<TBits>),
           std::max(sampleBytes * SortSlot(shape.samples) +
                      sizeof(unsigned int) * std::max(shape.AllSetWords(), isBox ? 0 : HolderWords(shape)),
                    sampleBytes * SortSlot(1 << Log2Up(shape.samples))) };
}

/** The estimated instructions for each output pixel. */
template <typename TBits>
double
CostOf(const TileShape & shape, bool isBox, const DeviceLimits & limits)
{
  constexpr double  costToLoad = 25;
  const LaunchShape block = BlockFor<TBits>(shape, isBox);
  const Int3 &      outputs = shape.outputs;
  const double      search =
    isBox
      ? RoundUp(outputs.x, PatchColumns) * RoundUp(outputs.y * outputs.z, PatchRows) * (150 + 0.5 * shape.SetWords())
      : WarpSize * Volume(DivideUp(outputs, ElementPatch(shape))) * (150.0 + 18 * shape.SetWords());
  const double work =
    costToLoad * shape.samples + SortCost<TBits>(shape.samples, block.threads) + shape.SetCost() + search;

  // While a block waits at a barrier, only other blocks can work.
  const std::size_t blocksAtOnce =
    std::clamp<std::size_t>(limits.sharedMemoryPerBlock / block.sharedBytes, 1, MostThreads<TBits> / block.threads);
  return work / Volume(outputs) * (1 + 0.3 / static_cast<double>(blocksAtOnce));
}

/** Grows a tile one slice at a time, along the axis that adds the most outputs per sample, and keeps the cheapest. */
template <typename TBits>
std::optional<std::pair<TileShape, double>>
ChooseTile(const Selection & selection, const DeviceLimits & limits)
{
  constexpr double mostSamples = 1 << 15;
  const Extent     radius = selection.element.Radius();
  const Extent     most = Min(selection.imageSize, Extent{ LongestSide, LongestSide, LongestSide });
  const bool       isBox = selection.element.IsBox();
  const auto samplesOf = [&](const Extent & outputs) { return Volume(Convert<double>(outputs + radius + radius)); };

  std::optional<std::pair<TileShape, double>> best;
  for (Extent outputs{ 1, 1, 1 }; samplesOf(outputs) <= mostSamples;)
  {
    // Whole batches for whole warps; or half batches for all threads.
    const auto      samples = static_cast<int>(samplesOf(outputs));
    const int       unit = SortBatch * (samples <= SortBatch * MostThreads<TBits> ? WarpSize : MostThreads<TBits> / 2);
    const TileShape shape{ Convert<int>(radius + radius), Convert<int>(outputs), RoundUp(samples, unit) };
    if (BlockFor<TBits>(shape, isBox).sharedBytes > limits.sharedMemoryPerBlock)
    {
      break;
    }
    if (const double cost = CostOf<TBits>(shape, isBox, limits); !best || cost < best->second)
    {
      best = { shape, cost };
    }

    Extent next = outputs;
    double bestYield = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      Extent grown = outputs;
      ++grown[axis];
      if (const double yield = static_cast<double>(Volume(grown)) / samplesOf(grown);
          grown[axis] <= most[axis] && yield > bestYield)
      {
        next = grown;
        bestYield = yield;
      }
    }
    if (next == outputs)
    {
      break;
    }
    outputs = next;
  }
  return best;
}

template <typename TBits>
std::optional<Launcher>
Prepare(const Selection & selection, const DeviceLimits & limits)
{
  const auto chosen = ChooseTile<TBits>(selection, limits);
  if (!chosen)
  {
    return std::nullopt;
  }
  const Element &         element = selection.element;
  const SortedTile<TBits> tile{
    chosen->first, selection.choice, KeyMap<TBits>(selection.type), static_cast<int>(element.Count())
  };

  Launcher launcher{ "sorted tile", chosen->second, Convert<std::int64_t>(tile.shape.outputs) };
  launcher.block = launcher.granule;
  if (!element.IsBox())
  {
    launcher.SetTable(MakeHolders(element, tile.shape));
  }
  launcher.enqueue = [tile, isBox = element.IsBox()](const Operands & operands) {
    SortedTile<TBits> placed = tile;
    placed.input = Pixels(operands.input, operands.output);
    placed.output = Pixels(operands.output);
    const Tiling tiling(operands.output.region.Size(), tile.shape.outputs);
    LaunchShape  blocks = BlockFor<TBits>(tile.shape, isBox);
    blocks.blocks = tiling.Blocks();
    Launch(SortedTileKernel<TBits>,
           blocks,
           operands.stream,
           placed,
           tiling,
           isBox ? nullptr : static_cast<const unsigned int *>(operands.table));
  };
  return launcher;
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
