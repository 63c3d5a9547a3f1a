#include "cuda/labels/Distance.h"

#include "cuda/labels/Bits.cuh"
#include "cuda/labels/MaurerLine.cuh"

namespace cudafilters::internal
{
namespace
{
template <typename TReal>
struct DistanceMemory
{
  Raster        raster;
  BitMask       object;
  BitMask       contour;
  Site<TReal> * stacks;

  DistanceMemory(Scratch & scratch, const Extent & size)
    : raster{ size }
    , object(scratch, Volume(size))
    , contour(scratch, Volume(size))
    , stacks(scratch.Take<Site<TReal>>(Volume(size)))
  {}
};

void
FindContour(Stream stream, Raster raster, BitMask object, BitMask contour)
{
  ForEachItem(stream, { object.wordCount }, [=] __device__(std::int64_t word) {
    BitWord exposed = 0;
    if (object.words[word] != 0)
    {
      const Ends ends = raster.EndsFrom(word * WordBits);
#pragma unroll 3
      for (int number = 0; number < DirectionCount; ++number)
      {
        const Int3 direction = DirectionAt(number);
        exposed |=
          ends.Inside(direction) & ~object.From(word * WordBits + raster.OffsetOf(Convert<std::int64_t>(direction)));
      }
    }
    contour.words[word] = object.words[word] & exposed;
  });
}

/** A warp for each row. All heights are zero, so no site hides another, and the nearest on either side suffice. */
template <typename TReal>
void
MeasureRows(Stream stream, Raster raster, BitMask contour, AxisPositions<TReal> positions, TReal * distances)
{
  const auto width = static_cast<int>(raster.size.x);
  ForEachItem(stream, { raster.size.y * raster.size.z * WarpSize }, [=] __device__(std::int64_t item) {
    const std::int64_t row = item / WarpSize * width;
    const int          lane = ThreadIndex() % WarpSize;
    const auto         sitesFrom = [&](int x) { return contour.From(row + x) & LowBits(width - x); };
    int                before = -1;
    int                after = 0;
    for (int first = 0; first + lane < width; first += WordBits)
    {
      if (after < first + WordBits)
      {
        for (after = first + WordBits; after < width && sitesFrom(after) == 0; after += WordBits)
        {
        }
        after += after < width ? LowestBit(sitesFrom(after)) : 0;
      }
      const BitWord sites = sitesFrom(first);
      const BitWord lower = sites & LowBits(lane + 1);
      const int     left = lower != 0 ? first + HighestBit(lower) : before;
      const int     right = sites >> lane != 0 ? first + lane + LowestBit(sites >> lane) : after;
      const auto    distanceTo = [&](int site) {
        return site >= 0 && site < width
                 ? Site<TReal>{ 0, positions.OfSite(site) }.DistanceTo(positions.OfPixel(first + lane))
                 : std::numeric_limits<TReal>::max();
      };
      distances[row + first + lane] = std::min(distanceTo(left), distanceTo(right));
      before = sites != 0 ? first + HighestBit(sites) : before;
    }
  });
}

template <typename TReal>
void
MeasureLines(Stream stream, DistanceMemory<TReal> memory, DistanceRule rule, int axis, bool isLast, TReal * distances)
{
  const std::int64_t         stride = memory.raster.Strides()[axis];
  const auto                 length = static_cast<int>(memory.raster.size[axis]);
  const AxisPositions<TReal> positions{ rule.spacing[axis] };
  ForEachItem(stream, { Volume(memory.raster.size) / length }, [=] __device__(std::int64_t item) {
    const MaurerLine<TReal> line{
      item % stride + item / stride * stride * length, stride, length, positions, distances, memory.stacks
    };
    // Without sites ITK leaves the largest number, and takes its root like any other.
    if (const int count = line.StackSites(); count > 0 || (isLast && !rule.isSquared))
    {
      line.Measure(
        count,
        [&](std::int64_t pixel) { return isLast && memory.object.Has(pixel); },
        [&](TReal squared, bool isObject) {
          const TReal distance = isLast && !rule.isSquared ? std::sqrt(squared) : squared;
          return isLast && isObject != rule.isInsidePositive ? -distance : distance;
        });
    }
  });
}

template <typename TReal>
Plan
DistanceAs(const Plan & input, const DistanceRule & rule)
{
  Step step = StepAfter(input);
  step.format.type = PixelTypeOf<TReal>();
  return GlobalStep(
    step,
    "Maurer's lines",
    [size = input->domain.Size()](Scratch & scratch) { return DistanceMemory<TReal>(scratch, size); },
    [rule](const Operands & operands, const DistanceMemory<TReal> & memory) {
      auto * const distances = reinterpret_cast<TReal *>(operands.output.data);
      PackPixels(operands.stream, operands.input, PixelChoice::OtherThan(rule.background), memory.object);
      FindContour(operands.stream, memory.raster, memory.object, memory.contour);
      MeasureRows(operands.stream, memory.raster, memory.contour, { rule.spacing.x }, distances);
      const int lastAxis = memory.raster.size.z > 1 ? 2 : 1;
      for (int axis = 1; axis <= lastAxis; ++axis)
      {
        MeasureLines(operands.stream, memory, rule, axis, axis == lastAxis, distances);
      }
    });
}
} // namespace

Plan
SignedDistance(const Plan & input, PixelType type, const DistanceRule & rule)
{
  // Within these limits no two sites of a row tie by rounding, and no number overflows or vanishes.
  const auto isTame = [](double spacing) { return spacing >= 1e-12 && spacing <= 1e6; };
  if (input->domain.Size().x > 1 << 20 || !isTame(rule.spacing.x) || !isTame(rule.spacing.y) || !isTame(rule.spacing.z))
  {
    throw GpuUnavailable("the GPU takes rows of at most 2^20 pixels, and spacings from 1e-12 to 1e6");
  }
  if (!IsFloatingPoint(type))
  {
    throw GpuUnavailable("the GPU makes only distances of float or double");
  }
  return type == PixelType::Float32 ? DistanceAs<float>(input, rule) : DistanceAs<double>(input, rule);
}
} // namespace cudafilters::internal
