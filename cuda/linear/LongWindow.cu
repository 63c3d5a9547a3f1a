#include "cuda/linear/LongWindow.h"

#include "cuda/device/PerPixel.cuh"

namespace cudafilters::internal
{
namespace
{
using Result = LongWindow::Result;

constexpr std::int64_t TapsPerPhase = 1 << 15;

/** Adds the taps of one phase to a pixel's running sum. */
struct AddTaps
{
  Pixels         input;
  Pixels         sums;
  Int3           radius;
  std::int64_t   firstTap;
  const double * weights; // May be null.
  bool           squares;

  __device__ double
  operator()(const Int3 & at) const
  {
    const Extent       size = Convert<std::int64_t>(WindowSize(radius));
    const std::int64_t endTap = std::min(firstTap + TapsPerPhase, Volume(size));
    double             sum = firstTap == 0 ? 0 : sums.At<double>(at);
    VisitPixelType(input.type, [&](auto zero) {
      for (std::int64_t tap = firstTap; tap < endTap;)
      {
        const std::int64_t row = tap / size.x;
        Int3               from = at - radius + Convert<int>(Index{ tap % size.x, row % size.y, row / size.y });
        const auto *       pixels = input.Row<decltype(zero)>(input.Clamp(from).y, input.Clamp(from).z);
        for (const std::int64_t rowEnd = std::min((row + 1) * size.x, endTap); tap < rowEnd; ++tap, ++from.x)
        {
          const auto sample = static_cast<double>(pixels[input.Clamp(from).x]);
          sum += weights != nullptr ? weights[tap] * sample : squares ? sample * sample : sample;
        }
      }
    });
    return sum;
  }
};

struct Conclude
{
  Pixels     sums;
  Pixels     squares;
  LongWindow window;
  Index      origin;

  __device__ double
  operator()(const Int3 & at) const
  {
    const Index  center = origin + Convert<std::int64_t>(at);
    const Region whole = Region{ center, center + Extent{ 1, 1, 1 } }.Padded(window.radius);
    const double count =
      Volume(Convert<double>((window.counted.IsEmpty() ? whole : whole.CroppedTo(window.counted)).Size()));
    const double sum = sums.At<double>(at);
    if (window.result == Result::Deviation)
    {
      return std::sqrt((squares.At<double>(at) - sum * sum / count) / (count - 1));
    }
    return window.result == Result::Mean ? sum / count : sum;
  }
};
} // namespace

bool
IsLongWindow(const Extent & radius, const DeviceLimits & limits)
{
  // At these limits, one block of the tiled kernels takes about a tenth of a second.
  return Volume(WindowSize(radius)) > (limits.hasSlowDoubles ? 1 << 17 : 1 << 21);
}

Launcher
PrepareLongWindow(const LongWindow & window)
{
  const int sumCount = window.result == Result::Deviation ? 2 : 1;

  Launcher launcher{ "ordered sums in phases", 12.0 * TapsPerPhase * sumCount, { 1, PerPixelRows, 1 } };
  launcher.phases = static_cast<int>(DivideUp(Volume(WindowSize(window.radius)), TapsPerPhase));
  launcher.scratchBytes = [sumCount](const Extent & size) { return sizeof(double) * sumCount * Volume(size); };
  launcher.enqueue = [window, sumCount, phases = launcher.phases](const Operands & operands) {
    const View & output = operands.output;
    const View   sums = View::Planar(operands.scratch, { PixelType::Float64, sumCount }, output.region);
    for (int sum = 0; sum < sumCount; ++sum)
    {
      const AddTaps add{ Pixels(operands.input, output),
                         Pixels(sums.Channel(sum)),
                         Convert<int>(window.radius),
                         operands.phase * TapsPerPhase,
                         window.result == Result::WeightedSum ? static_cast<const double *>(operands.table) : nullptr,
                         sum == 1 };
      LaunchPerPixel<1>(sums.Channel(sum), operands.stream, add);
    }
    if (operands.phase + 1 == phases)
    {
      const Conclude conclude{
        Pixels(sums.Channel(0)), Pixels(sums.Channel(sumCount - 1)), window, output.region.begin
      };
      LaunchPerPixel<1>(output, operands.stream, conclude);
    }
  };
  return launcher;
}
} // namespace cudafilters::internal
