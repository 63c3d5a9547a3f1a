// The city-block distance is separable: one sweep in each direction along every line finds the nearest valid pixel.
#include "cuda/pixel/Gaps.h"

#include "cuda/device/Items.cuh"

namespace cudafilters::internal
{
namespace
{
using StepCount = std::uint32_t;

constexpr StepCount OutOfReach = std::numeric_limits<StepCount>::max() - 1;

/** The lines of a dense image along one axis. */
template <typename TBits>
struct GapLines
{
  TBits *      values;
  StepCount *  distances;
  std::int64_t stride;
  std::int64_t length;

  GapLines(const View & image, StepCount * stepCounts, int axis)
    : values(reinterpret_cast<TBits *>(image.data))
    , distances(stepCounts)
    , stride(axis == 0 ? 1 : image.region.Size().x * (axis == 1 ? 1 : image.region.Size().y))
    , length(image.region.Size()[axis])
  {}

  __host__ __device__ void
  Sweep(std::int64_t line) const
  {
    const std::int64_t first = line % stride + line / stride * stride * length;
    for (std::int64_t i = 1; i < length; ++i)
    {
      Offer(first + (i - 1) * stride, first + i * stride);
    }
    for (std::int64_t i = length - 1; i > 0; --i)
    {
      Offer(first + i * stride, first + (i - 1) * stride);
    }
  }

  __host__ __device__ void
  Offer(std::int64_t from, std::int64_t to) const
  {
    if (distances[from] + 1 < distances[to])
    {
      distances[to] = distances[from] + 1;
      values[to] = values[from];
    }
  }
};

struct GapMemory
{
  int *       hasGaps;
  StepCount * distances;
};

/** Most images have no gaps. They are only copied, and the later kernels end at once. */
template <typename TBits>
void
EnqueueFillGaps(const Operands & operands, const GapMemory & memory, const Int3 & axes)
{
  const auto *       input = reinterpret_cast<const TBits *>(operands.input.data);
  const auto *       valid = reinterpret_cast<const std::uint8_t *>(operands.otherInputs.front().data);
  const std::int64_t count = PixelCount(operands.output);
  const std::int64_t threads = Count{ count }.ResidentBlocks() * ItemThreads;

  FillItems(operands.stream, { 1 }, memory.hasGaps, 0);
  MakePixels<TBits>(operands.stream, operands.output, [=] __device__(std::int64_t pixel) {
    if (valid[pixel] == 0 && *memory.hasGaps == 0)
    {
      atomicOr(memory.hasGaps, 1);
    }
    return valid[pixel] != 0 ? input[pixel] : TBits{};
  });
  ForEachItem(operands.stream, { threads }, [=] __device__(std::int64_t thread) {
    for (std::int64_t pixel = *memory.hasGaps != 0 ? thread : count; pixel < count; pixel += threads)
    {
      memory.distances[pixel] = valid[pixel] != 0 ? 0 : OutOfReach;
    }
  });
  for (int axis = 0; axis < 3; ++axis)
  {
    if (const GapLines<TBits> lines(operands.output, memory.distances, axis); axes[axis] != 0 && lines.length > 1)
    {
      ForEachItem(operands.stream, { count / lines.length }, [=] __device__(std::int64_t line) {
        if (*memory.hasGaps != 0)
        {
          lines.Sweep(line);
        }
      });
    }
  }
}

template <typename TBits>
void
FillGapsOnHost(const Operands & operands, const Int3 & axes)
{
  const auto *           input = reinterpret_cast<const TBits *>(operands.input.data);
  const auto *           valid = reinterpret_cast<const std::uint8_t *>(operands.otherInputs.front().data);
  const std::int64_t     count = PixelCount(operands.output);
  std::vector<StepCount> distances(count);
  for (std::int64_t pixel = 0; pixel < count; ++pixel)
  {
    reinterpret_cast<TBits *>(operands.output.data)[pixel] = valid[pixel] != 0 ? input[pixel] : TBits{};
    distances[pixel] = valid[pixel] != 0 ? 0 : OutOfReach;
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    const GapLines<TBits> lines(operands.output, distances.data(), axis);
    for (std::int64_t line = 0; axes[axis] != 0 && line < count / lines.length; ++line)
    {
      lines.Sweep(line);
    }
  }
}
} // namespace

Plan
FillGaps(const Plan & input, const Plan & valid, const Int3 & axes)
{
  const PixelType type = input->format.type;
  Step            step = StepOver({ input, valid }, type);
  step.computeOnHost = [=](const Operands & operands) {
    VisitPixelBits(type, [&](auto zero) { FillGapsOnHost<decltype(zero)>(operands, axes); });
  };
  return GlobalStep(
    step,
    "nearest values in gaps",
    [pixels = Volume(input->domain.Size())](Scratch & scratch) {
      return GapMemory{ scratch.Take<int>(1), scratch.Take<StepCount>(pixels) };
    },
    [=](const Operands & operands, const GapMemory & memory) {
      VisitPixelBits(type, [&](auto zero) { EnqueueFillGaps<decltype(zero)>(operands, memory, axes); });
    });
}
} // namespace cudafilters::internal
