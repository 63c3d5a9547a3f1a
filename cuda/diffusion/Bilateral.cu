#include "cuda/diffusion/Diffusion.h"

#include "cuda/device/Pixels.cuh"

/** Each thread makes a few pixels of a row, which share the samples that slide past them. The arithmetic in `double`
 * takes far longer than the loads, so the cache serves windows of any size. */
namespace cudafilters::internal
{
namespace
{
constexpr int  BilateralSpan = 4;
constexpr Int3 BilateralTile{ 16 * BilateralSpan, 8, 1 };
constexpr int  BilateralThreads = Volume(BilateralTile) / BilateralSpan;

struct BilateralWindow
{
  Int3   radius;
  double limit;
  double entriesPerUnit;
  int    entries;

  /** The range's weights, and then the domain's. */
  const double * weights;
};

template <typename T>
__global__ void
__launch_bounds__(BilateralThreads) BilateralKernel(Pixels input, Pixels output, Tiling tiling, BilateralWindow window)
{
  auto * const range = SharedMemory<double>();
  for (int entry = ThreadIndex(); entry < window.entries; entry += BilateralThreads)
  {
    range[entry] = window.weights[entry];
  }
  __syncthreads();

  const int  position = ThreadIndex() * BilateralSpan;
  const Int3 first = tiling.Origin() + Int3{ position % BilateralTile.x, position / BilateralTile.x };
  if (!output.Has(first))
  {
    return;
  }
  const auto sample = [&](const T * row, int offset) {
    return static_cast<double>(row[input.Clamp({ first.x + offset }).x]);
  };

  double centers[BilateralSpan];
  double sums[BilateralSpan]{};
  double norms[BilateralSpan]{};
#pragma unroll
  for (int i = 0; i < BilateralSpan; ++i)
  {
    centers[i] = sample(input.Row<T>(first.y, first.z), i);
  }

  const double * domain = window.weights + window.entries;
  for (int z = -window.radius.z; z <= window.radius.z; ++z)
  {
    for (int y = -window.radius.y; y <= window.radius.y; ++y)
    {
      const Int3 nearest = input.Clamp(first + Int3{ 0, y, z });
      const T *  row = input.Row<T>(nearest.y, nearest.z);
      double     samples[BilateralSpan];
#pragma unroll
      for (int i = 1; i < BilateralSpan; ++i)
      {
        samples[i] = sample(row, i - 1 - window.radius.x);
      }
#pragma unroll 2
      for (int x = -window.radius.x; x <= window.radius.x; ++x, ++domain)
      {
#pragma unroll
        for (int i = 0; i < BilateralSpan; ++i)
        {
          samples[i] = i + 1 < BilateralSpan ? samples[i + 1] : sample(row, x + i);
          const double difference = std::fabs(samples[i] - centers[i]);
          const bool   counts = difference < window.limit;
          const int    entry = counts ? static_cast<int>(difference * window.entriesPerUnit) : 0;
          const double weight = *domain * range[std::min(entry, window.entries - 1)];
          if (counts)
          {
            norms[i] += weight;
            sums[i] += samples[i] * weight;
          }
        }
      }
    }
  }

#pragma unroll
  for (int i = 0; i < BilateralSpan; ++i)
  {
    const double mean = sums[i] / norms[i];
    if (output.HasColumn(first.x + i))
    {
      VisitPixelType(output.type, [&](auto zero) {
        output.At<decltype(zero)>(first + Int3{ i }) = CastPixel<decltype(zero)>(mean);
      });
    }
  }
}
} // namespace

Plan
Bilateral(const Plan & input, const Weights & domain, const RangeWeights & range, PixelType type)
{
  std::vector<double> weights = range.values;
  weights.insert(weights.end(), domain.values.begin(), domain.values.end());
  const auto entries = static_cast<int>(range.values.size());

  Launcher launcher{ "bilateral window", 20 * static_cast<double>(domain.values.size()) };
  launcher.granule = launcher.block = Convert<std::int64_t>(BilateralTile);
  launcher.SetTable(weights);
  launcher.enqueue = [radius = Convert<int>(domain.radius), limit = range.limit, entries](const Operands & operands) {
    const Tiling tiling(operands.output.region.Size(), BilateralTile);
    Launch(VisitPixelType(operands.input.format.type, [](auto zero) { return BilateralKernel<decltype(zero)>; }),
           { tiling.Blocks(), BilateralThreads, entries * sizeof(double) },
           operands.stream,
           Pixels(operands.input, operands.output),
           Pixels(operands.output),
           tiling,
           BilateralWindow{ radius, limit, entries / limit, entries, static_cast<const double *>(operands.table) });
  };

  Step step = StepAfter(input, domain.radius);
  step.format.type = type;
  step.doubleOperations = 6 * static_cast<double>(domain.values.size());
  return ToPlan(step, launcher);
}
} // namespace cudafilters::internal
