#include "cuda/rank/Selection.h"

#include "cuda/device/Keys.cuh"
#include "cuda/device/PerPixel.cuh"

namespace cudafilters::internal
{
namespace
{
/** What one pass over a window finds on either side of a pivot. */
template <typename TBits>
struct Tally
{
  TBits        below; // The largest key that is not above the pivot.
  TBits        above; // The smallest that is.
  std::int64_t notAbove;

  __device__ void
  Add(const Tally & other)
  {
    *this = { std::max(below, other.below), std::min(above, other.above), notAbove + other.notAbove };
  }
};

/** One thread visits a whole window. */
struct OneThread
{
  static constexpr int Groups = 1;
  static constexpr int Lanes = 1;

  __device__ static int
  Member()
  {
    return 0;
  }

  template <typename TBits>
  __device__ static Tally<TBits>
  Join(const Tally<TBits> & own)
  {
    return own;
  }
};

/** A block shares one window: its groups take turns at the runs, and a group's lanes at a run's pixels. */
struct WholeBlock
{
  static constexpr int Groups = 128;
  static constexpr int Lanes = 8;
  static constexpr int Threads = Groups * Lanes;

  __device__ static int
  Member()
  {
    return ThreadIndex();
  }

  template <typename TBits>
  __device__ static Tally<TBits>
  Join(Tally<TBits> own)
  {
    auto * tallies = SharedMemory<Tally<TBits>>();
    __syncthreads();
    tallies[Member()] = own;
    for (int stride = WarpSize; stride > 0; stride /= WarpSize)
    {
      __syncthreads();
      if (Member() < stride)
      {
        for (int i = 1; i < WarpSize; ++i)
        {
          own.Add(tallies[Member() + i * stride]);
        }
        tallies[Member()] = own;
      }
    }
    __syncthreads();
    return tallies[0];
  }
  static_assert(Threads == WarpSize * WarpSize);
};

template <typename TBits, typename TTeam>
struct Bisect
{
  Pixels        input;
  const Run *   runs;
  int           runCount;
  Choice        choice;
  KeyMap<TBits> keys;

  template <typename TVisit>
  __device__ void
  ForEachKey(const Int3 & at, TVisit visit) const
  {
    for (int i = TTeam::Member() / TTeam::Lanes; i < runCount; i += TTeam::Groups)
    {
      const Int3    first = at + runs[i].first;
      const Int3    nearest = input.Clamp(first);
      const TBits * row = input.Row<TBits>(nearest.y, nearest.z);
      int           begin = first.x;
      int           end = first.x + runs[i].length;
      if (choice.cropped)
      {
        begin = std::max(begin, input.begin.x);
        end = input.HasRow(first.y, first.z) ? std::min(end, input.end.x) : begin;
      }
      for (int x = begin + TTeam::Member() % TTeam::Lanes; x < end; x += TTeam::Lanes)
      {
        visit(keys.Encode(row[input.Clamp({ x }).x]));
      }
    }
  }

  /** Each pass halves the range and snaps it to keys that occur, so passes number about log2(samples). */
  __device__ TBits
  operator()(const Int3 & at) const
  {
    Tally<TBits> all{ 0, std::numeric_limits<TBits>::max(), 0 };
    ForEachKey(at, [&](TBits key) { all.Add({ key, key, 1 }); });
    all = TTeam::Join(all);
    const std::int64_t position = choice.PositionAmong(all.notAbove);

    TBits low = all.above;
    TBits high = all.below;
    while (low < high)
    {
      const auto   pivot = static_cast<TBits>(low + (high - low) / 2);
      Tally<TBits> tally{ low, high, 0 };
      ForEachKey(at, [&](TBits key) {
        const bool isAbove = key > pivot;
        tally.Add({ isAbove ? low : key, isAbove ? key : high, isAbove ? 0 : 1 });
      });
      tally = TTeam::Join(tally);
      low = position < tally.notAbove ? low : tally.above;
      high = position < tally.notAbove ? tally.below : high;
    }
    return keys.Decode(low);
  }
};

template <typename TBits>
__global__ void
__launch_bounds__(WholeBlock::Threads)
  BlockPerPixelKernel(Pixels output, Tiling tiling, Bisect<TBits, WholeBlock> bisect)
{
  const TBits result = bisect(tiling.Origin());
  if (ThreadIndex() == 0)
  {
    output.At<TBits>(tiling.Origin()) = result;
  }
}

template <typename TBits>
void
Enqueue(const Operands & operands, const Bisect<TBits, OneThread> & bisect)
{
  LaunchPerPixel<1>(AsBits(operands.output), operands.stream, bisect);
}

template <typename TBits>
void
Enqueue(const Operands & operands, const Bisect<TBits, WholeBlock> & bisect)
{
  const Tiling tiling(operands.output.region.Size(), { 1, 1, 1 });
  Launch(BlockPerPixelKernel<TBits>,
         { tiling.Blocks(), WholeBlock::Threads, sizeof(Tally<TBits>) * WholeBlock::Threads },
         operands.stream,
         Pixels(operands.output),
         tiling,
         bisect);
}

template <typename TTeam>
std::function<void(const Operands &)>
EnqueueWith(const Selection & selection, int runCount)
{
  return [runCount, choice = selection.choice, type = selection.type](const Operands & operands) {
    VisitPixelBits(type, [&](auto zero) {
      using Bits = decltype(zero);
      Enqueue(operands,
              Bisect<Bits, TTeam>{ Pixels(operands.input, operands.output),
                                   static_cast<const Run *>(operands.table),
                                   runCount,
                                   choice,
                                   KeyMap<Bits>(type) });
    });
  };
}
} // namespace

Launcher
PrepareBisection(const Selection & selection)
{
  // More would keep one thread busy for over a twentieth of a second.
  constexpr double mostCostAlone = 1e7;

  const std::vector<Run> runs = selection.element.RunsAlong(0);
  const auto             runCount = static_cast<int>(runs.size());
  const auto             samples = static_cast<double>(selection.element.Count());
  const double           passes = 2 + std::min(std::log2(samples), 8.0 * static_cast<double>(SizeOf(selection.type)));

  Launcher launcher{ "bisection", passes * (14 * samples + 20.0 * runCount) };
  launcher.SetTable(runs);
  if (launcher.cost <= mostCostAlone)
  {
    launcher.granule.y = PerPixelRows;
    launcher.block = { PerPixelWidth, std::int64_t{ 4 } * PerPixelRows, 1 };
    launcher.enqueue = EnqueueWith<OneThread>(selection, runCount);
  }
  else
  {
    launcher.algorithm = "bisection by blocks";
    launcher.cost += passes * 20.0 * runCount * (WholeBlock::Lanes - 1);
    launcher.block = { 1, 1, 1 };
    launcher.enqueue = EnqueueWith<WholeBlock>(selection, runCount);
  }
  return launcher;
}
} // namespace cudafilters::internal
