#include "cuda/resample/Resample.h"

#include "cuda/device/Lines.cuh"
#include "cuda/pixel/Copy.h"

/** A recursion runs up each line, and a second one down its results. The way up keeps only the value before each chunk.
 * The way down repeats the chunk from that, which costs less than storing it. */
namespace cudafilters::internal
{
namespace
{
struct SplinePole
{
  /** So many samples decide the first value of a long line. */
  static constexpr int Horizon = 18;

  double pole = std::sqrt(3.0) - 2;
  double gain = (1 - pole) * (1 - 1 / pole);
  double lastFactor = pole / (pole * pole - 1);
  double farEnd;

  explicit SplinePole(std::int64_t length)
    : farEnd(std::pow(pole, static_cast<double>(length - 1)))
  {}

  template <typename TSample>
  __device__ double
  FirstValue(int length, TSample sample) const
  {
    double sum = sample(0);
    double power = pole;
    if (length > Horizon)
    {
#pragma unroll
      for (int k = 1; k < Horizon; ++k, power *= pole)
      {
        sum += power * sample(k);
      }
      return sum;
    }
    sum += farEnd * sample(length - 1);
    double mirrored = farEnd * (farEnd * (1 / pole));
    for (int k = 1; k < length - 1; ++k, power *= pole, mirrored *= 1 / pole)
    {
      sum += (power + mirrored) * sample(k);
    }
    return sum / (1 - power * power);
  }
};

template <typename T, bool VLinesAreRows>
__global__ void
__launch_bounds__(LinesPerBlock)
  SplineKernel(Pixels input, Pixels output, Tiling tiling, SplinePole spline, double * scratch)
{
  const int                      length = input.end.y - input.begin.y;
  const int                      chunks = DivideUp(length, ChunkLength);
  const Int3                     start = tiling.Origin() + Int3{ 0, input.begin.y };
  const LineMover<VLinesAreRows> mover(start, 1);
  double * const before = scratch + std::int64_t{ blockIdx.x } * chunks * LinesPerBlock + LineOfThread();

  const Int3   line = input.Clamp(start + Int3{ LineOfThread() });
  const double first = spline.FirstValue(
    length, [&](int k) { return static_cast<double>(input.At<T>(line + Int3{ 0, k })) * spline.gain; });

  Chunk<T>      upcoming;
  Chunk<double> values;
  const auto    ascend = [&](int chunk, double value, int nextChunk) {
    mover.Distribute(upcoming);
#pragma unroll
    for (int i = 0; i < ChunkLength; ++i)
      values[i] = static_cast<double>(upcoming[i]) * spline.gain;
    mover.Load(input, nextChunk * ChunkLength, upcoming);
#pragma unroll
    for (int i = 0; i < ChunkLength; ++i)
      value = values[i] = chunk == 0 && i == 0 ? first : values[i] + spline.pole * value;
    return value;
  };

  double below = 0;
  mover.Load(input, 0, upcoming);
  for (int chunk = 0; chunk < chunks - 1; ++chunk)
  {
    before[std::int64_t{ chunk } * LinesPerBlock] = below;
    below = ascend(chunk, below, chunk + 1);
  }

  double above = 0;
  for (int chunk = chunks - 1; chunk >= 0; --chunk)
  {
    const double nextBelow = chunk > 0 ? before[std::int64_t{ chunk - 1 } * LinesPerBlock] : 0;
    ascend(chunk, below, chunk - 1);
#pragma unroll
    for (int i = ChunkLength - 1; i >= 0; --i)
    {
      const double previous = i > 0 ? values[i - 1] : below;
      above = values[i] = chunk * ChunkLength + i == length - 1
                            ? spline.lastFactor * (spline.pole * previous + values[i])
                            : spline.pole * (above - values[i]);
    }
    mover.template StoreAs<double>(output, chunk * ChunkLength, values);
    below = nextBelow;
  }
}

/** Only rows may have another type than `double`. */
Plan
SplinePass(const Plan & input, int axis)
{
  const std::int64_t length = input->domain.Size()[axis];
  Launcher           launcher{ "spline recursion", 60 };
  launcher.scratchBytes = [=](const Extent & size) {
    return sizeof(double) * BundlesOf(SwapAxes(size, 1, axis)).Blocks() * LinesPerBlock *
           DivideUp<std::int64_t>(length, ChunkLength);
  };
  launcher.enqueue = [=](const Operands & given) {
    const Operands operands = given.Transposed(1, axis);
    const Tiling   tiling = BundlesOf(operands.output.region.Size());
    const auto     forRows =
      VisitPixelType(operands.input.format.type, [](auto zero) { return SplineKernel<decltype(zero), true>; });
    Launch(axis == 0 ? forRows : SplineKernel<double, false>,
           { tiling.Blocks(), LinesPerBlock, axis == 0 ? LineMoverBytes(LinesPerBlock) : 0 },
           operands.stream,
           Pixels(operands.input, operands.output),
           Pixels(operands.output),
           tiling,
           SplinePole(length),
           static_cast<double *>(operands.scratch));
  };
  return LineStep(input, axis, PixelType::Float64, [launcher](const DeviceLimits &) { return launcher; });
}
} // namespace

Plan
SplineCoefficients(const Plan & input)
{
  const Extent size = input->domain.Size();
  Plan         plan = size.x > 1 ? SplinePass(input, 0) : Cast(input, PixelType::Float64);
  for (int axis = 1; axis < 3; ++axis)
  {
    plan = size[axis] > 1 ? SplinePass(plan, axis) : plan;
  }
  return plan;
}
} // namespace cudafilters::internal
