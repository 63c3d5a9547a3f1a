// ITK's rounding decides which site is the nearest, so one thread repeats ITK's steps for a whole line.
#include "cuda/labels/Distance.h"

#include "cuda/labels/Bits.cuh"

namespace cudafilters::internal
{
namespace
{
template <typename TReal>
struct alignas(2 * sizeof(TReal)) Site
{
  TReal height; // The squared distance along the earlier axes.
  TReal place;

  __device__ TReal
  DistanceTo(TReal other) const
  {
    return height + (place - other) * (place - other);
  }
};

/** Turns indices into physical positions. ITK rounds those of sites and those of pixels differently. */
template <typename TReal>
struct AxisPositions
{
  double spacing;

  __device__ TReal
  OfSite(int index) const
  {
    return static_cast<TReal>(index) * static_cast<TReal>(spacing);
  }

  __device__ TReal
  OfPixel(int index) const
  {
    return static_cast<TReal>(index * spacing);
  }
};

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

/** One line along y or z. Its stack of sites has the same strides as the line, so that a warp's accesses coalesce. */
template <typename TReal>
struct MaurerLine
{
  static constexpr int Batch = 8;

  std::int64_t         first;
  std::int64_t         stride;
  int                  length;
  AxisPositions<TReal> positions;
  TReal *              values;
  Site<TReal> *        stack;

  __device__ static bool
  IsHidden(const Site<TReal> & before, const Site<TReal> & site, const Site<TReal> & after)
  {
    const TReal a = site.place - before.place;
    const TReal b = after.place - site.place;
    const TReal c = after.place - before.place;
    return c * site.height - b * before.height - a * after.height - a * b * c > 0;
  }

  __device__ std::int64_t
  At(int index) const
  {
    return first + index * stride;
  }

  /** Returns how many sites remain. */
  __device__ int
  StackSites() const
  {
    int         count = 0;
    Site<TReal> second{};
    Site<TReal> top{};
    for (int begin = 0; begin < length; begin += Batch)
    {
      TReal heights[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i)
      {
        heights[i] = begin + i < length ? values[At(begin + i)] : std::numeric_limits<TReal>::max();
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i)
      {
        if (heights[i] == std::numeric_limits<TReal>::max())
        {
          continue;
        }
        const Site<TReal> site{ heights[i], positions.OfSite(begin + i) };
        while (count >= 2 && IsHidden(second, top, site))
        {
          --count;
          top = second;
          second = stack[At(std::max(count - 2, 0))];
        }
        second = top;
        top = site;
        stack[At(count++)] = site;
      }
    }
    return count;
  }

  /** Stores `finish(distance, isObject)` for each pixel. */
  template <typename TFinish>
  __device__ void
  Measure(int count, const BitMask & object, bool needsSides, TFinish finish) const
  {
    const auto siteAt = [&](int index) {
      return index < count ? stack[At(index)] : Site<TReal>{ std::numeric_limits<TReal>::max(), 0 };
    };
    int         cursor = 0;
    Site<TReal> site = siteAt(0);
    Site<TReal> next = siteAt(1);
    Site<TReal> afterNext = siteAt(2);
    for (int begin = 0; begin < length; begin += Batch)
    {
      const int end = std::min(begin + Batch, length);
      BitWord   sides = 0;
#pragma unroll
      for (int i = 0; i < Batch; ++i)
      {
        sides |= needsSides && object.Has(At(std::min(begin + i, end - 1))) ? 1U << i : 0;
      }
      for (int index = begin; index < end; ++index, sides >>= 1)
      {
        const TReal place = positions.OfPixel(index);
        while (next.DistanceTo(place) < site.DistanceTo(place))
        {
          site = next;
          next = afterNext;
          afterNext = siteAt(++cursor + 2);
        }
        values[At(index)] = finish(site.DistanceTo(place), (sides & 1) != 0);
      }
    }
  }
};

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
      line.Measure(count, memory.object, isLast, [&](TReal squared, bool isObject) {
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
