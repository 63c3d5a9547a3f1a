#include "cuda/rank/Selection.h"

#include "cuda/runtime/Keys.cuh"
#include "cuda/runtime/PerPixel.cuh"

namespace cudafilters::internal
{
namespace
{
template <typename TBits>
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
    for (int i = 0; i < runCount; ++i)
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
      for (int x = begin; x < end; ++x)
      {
        visit(keys.Encode(row[input.Clamp({ x }).x]));
      }
    }
  }

  /** Each pass halves the range and snaps it to keys that occur, so passes number about log2(samples). */
  __device__ TBits
  operator()(const Int3 & at) const
  {
    TBits        low = std::numeric_limits<TBits>::max();
    TBits        high = 0;
    std::int64_t samples = 0;
    ForEachKey(at, [&](TBits key) {
      low = std::min(low, key);
      high = std::max(high, key);
      ++samples;
    });
    const std::int64_t position = choice.PositionAmong(samples);

    while (low < high)
    {
      const auto   pivot = static_cast<TBits>(low + (high - low) / 2);
      TBits        below = low;
      TBits        above = high;
      std::int64_t notAbove = 0;
      ForEachKey(at, [&](TBits key) {
        const bool isAbove = key > pivot;
        below = isAbove ? below : std::max(below, key);
        above = isAbove ? std::min(above, key) : above;
        notAbove += isAbove ? 0 : 1;
      });
      low = position < notAbove ? low : above;
      high = position < notAbove ? below : high;
    }
    return keys.Decode(low);
  }
};
} // namespace

Launcher
PrepareBisection(const Selection & selection)
{
  const std::vector<Run> runs = selection.element.RunsAlong(0);
  const auto             samples = static_cast<double>(selection.element.Count());
  const double           passes = 2 + std::min(std::log2(samples), 8.0 * static_cast<double>(SizeOf(selection.type)));

  Launcher launcher{ "bisection",
                     passes * (14 * samples + 20 * static_cast<double>(runs.size())),
                     { 1, PerPixelRows, 1 } };
  launcher.SetTable(runs);
  launcher.enqueue = [runCount = static_cast<int>(runs.size()), choice = selection.choice, type = selection.type](
                       const Operands & operands) {
    VisitPixelBits(type, [&](auto zero) {
      using Bits = decltype(zero);
      const Bisect<Bits> bisect{ Pixels(operands.input, operands.output),
                                 static_cast<const Run *>(operands.table),
                                 runCount,
                                 choice,
                                 KeyMap<Bits>(type) };
      LaunchPerPixel<1>(AsBits(operands.output), operands.stream, bisect);
    });
  };
  return launcher;
}
} // namespace cudafilters::internal
