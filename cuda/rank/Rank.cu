#include "cuda/rank/Rank.h"

#include "cuda/device/Keys.cuh"
#include "cuda/device/PerPixel.cuh"
#include "cuda/linear/Linear.h"
#include "cuda/pixel/Fold.h"
#include "cuda/rank/Selection.h"
#include "cuda/runtime/System.h"

namespace cudafilters::internal
{
namespace
{
Launcher
ChooseAlgorithm(const Selection & selection, const DeviceLimits & limits)
{
  if (std::optional<Launcher> network = PrepareNetwork(selection))
  {
    return Folded(*network, selection.imageSize, selection.element.Radius(), {}, selection.type, selection.type);
  }
  Launcher best = PrepareBisection(selection);
  for (const std::optional<Launcher> & other :
       { PrepareSortedWindow(selection), PrepareSortedTile(selection, limits), PrepareSortedBands(selection, limits) })
  {
    best = other && other->cost * other->phases < best.cost * best.phases ? *other : best;
  }
  return best;
}

Plan
Select(const Plan & input, const Element & element, const Choice & choice)
{
  Step step = StepAfter(input, element.Radius());
  step.prepare = [selection = Selection{ element, choice, input->format.type, input->domain.Size() }](
                   const DeviceLimits & limits) { return ChooseAlgorithm(selection, limits); };
  return ToPlan(step);
}

template <typename T>
struct ReplaceByEquality
{
  Pixels input;
  T      value;
  T      ifEqual;
  T      otherwise;

  __device__ T
  operator()(const Int3 & at) const
  {
    return input.Row<T>(at.y, at.z)[at.x] == value ? ifEqual : otherwise;
  }
};

/** The three values have the input's type. */
Plan
Replace(const Plan & input, PixelValue value, PixelValue ifEqual, PixelValue otherwise, PixelType type)
{
  const auto enqueue = [=](const Operands & operands) {
    VisitPixelType(operands.input.format.type, [&](auto zero) {
      using T = decltype(zero);
      const ReplaceByEquality<T> replace{
        Pixels(operands.input, operands.output), value.As<T>(), ifEqual.As<T>(), otherwise.As<T>()
      };
      LaunchPerPixel(operands.output, operands.stream, replace);
    });
  };
  Step step = StepAfter(input);
  step.format.type = type;
  step.prepare = [enqueue](const DeviceLimits &) {
    return Launcher{ "threshold", PerPixelCost, { 1, 1, 1 }, enqueue };
  };
  return ToPlan(step);
}

/** Joins the keys of a pixel's channels into one number, the first channel highest. */
template <typename TBits>
struct JoinChannels
{
  Pixels        input;
  int           channels;
  std::int64_t  channelStride;
  KeyMap<TBits> keys;

  __device__ std::uint64_t
  operator()(const Int3 & at) const
  {
    const TBits * pixel = &input.At<TBits>(at);
    std::uint64_t joined = 0;
    for (int channel = 0; channel < channels; ++channel)
    {
      joined |= std::uint64_t{ keys.Encode(pixel[channel * channelStride]) }
                << 8 * sizeof(TBits) * (channels - 1 - channel);
    }
    return joined;
  }
};

template <typename TBits>
struct SplitChannel
{
  Pixels        input;
  int           channelsAfter;
  KeyMap<TBits> keys;

  __device__ TBits
  operator()(const Int3 & at) const
  {
    const std::uint64_t joined =
      input.type == PixelType::UInt32 ? input.At<std::uint32_t>(at) : input.At<std::uint64_t>(at);
    return keys.Decode(static_cast<TBits>(joined >> 8 * sizeof(TBits) * channelsAfter));
  }
};

void
EnqueueJoin(const Operands & operands)
{
  const View & input = operands.input;
  VisitPixelBits(input.format.type, [&](auto zero) {
    using Bits = decltype(zero);
    const JoinChannels<Bits> join{
      Pixels(input, operands.output), input.format.channels, input.channelStride, KeyMap<Bits>(input.format.type)
    };
    LaunchPerPixel<1>(operands.output, operands.stream, join);
  });
}

void
EnqueueSplit(const Operands & operands)
{
  const Format format = operands.output.format;
  VisitPixelBits(format.type, [&](auto zero) {
    using Bits = decltype(zero);
    for (int channel = 0; channel < format.channels; ++channel)
    {
      const SplitChannel<Bits> split{ Pixels(operands.input, operands.output),
                                      format.channels - 1 - channel,
                                      KeyMap<Bits>(format.type) };
      LaunchPerPixel<1>(AsBits(operands.output.Channel(channel)), operands.stream, split);
    }
  });
}

Plan
Repack(const Plan & input, Format format, void (*enqueue)(const Operands &))
{
  Step step = StepAfter(input);
  step.format = format;
  step.prepare = [enqueue](const DeviceLimits &) {
    Launcher launcher{ "channel packing", PerPixelCost, { 1, 1, 1 }, enqueue };
    launcher.mixesChannels = true;
    return launcher;
  };
  return ToPlan(step);
}
} // namespace

Plan
Median(const Plan & input, const Extent & radius)
{
  // Along an axis of one pixel the window only repeats its samples, which leaves the median alone.
  const Extent size = input->domain.Size();
  const Extent effective = radius * Min(size - Extent{ 1, 1, 1 }, Extent{ 1, 1, 1 });
  if (effective == Extent{})
  {
    return input;
  }
  constexpr double itksSecondsPerSample = 17e-9;
  Step             step = *Select(input, Element(effective), {});
  step.serialSeconds = itksSecondsPerSample * Volume(Convert<double>(WindowSize(radius))) / UsableCores();
  return ToPlan(step);
}

Plan
LexicographicMedian(const Plan & input, const Extent & radius)
{
  const Format format = input->format;
  if (IsFloatingPoint(format.type) || format.Bytes() > sizeof(std::uint64_t))
  {
    throw GpuUnavailable("whole pixels are ordered on the GPU only if they are integers of at most 64 bits together");
  }
  const Format joined{ format.Bytes() <= sizeof(std::uint32_t) ? PixelType::UInt32 : PixelType::UInt64 };
  return Repack(Median(Repack(input, joined, EnqueueJoin), radius), format, EnqueueSplit);
}

Plan
Rank(const Plan & input, const Element & element, float rank)
{
  return Select(input, element, { true, rank });
}

Plan
BinaryMedian(const Plan & input, const Extent & radius, PixelValue foreground, PixelValue background)
{
  // With the foreground as 2, the truncated mean of an odd window is 0 exactly when it has no majority.
  const PixelType type = input->format.type;
  const auto      number = [type](int n) {
    return VisitPixelType(type, [n](auto zero) { return PixelValue::Of(static_cast<decltype(zero)>(n)); });
  };
  const Plan votes = Replace(input, foreground, number(2), number(0), PixelType::UInt8);
  return Replace(
    Cast(Mean(votes, radius, WindowEdge::Clamp, PixelType::UInt8), type), number(0), background, foreground, type);
}
} // namespace cudafilters::internal
