#ifndef cudafilters_MaurerLine_cuh
#define cudafilters_MaurerLine_cuh

#include "cuda/device/Launch.cuh"

/** ITK's rounding decides which site is the nearest, so one thread repeats ITK's steps for a whole line. */
namespace cudafilters::internal
{
template <typename TReal>
struct alignas(2 * sizeof(TReal)) Site
{
  TReal height; // The squared distance along the earlier axes.
  TReal place;

  __host__ __device__ TReal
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

  /** The index in the image of a line's first pixel. */
  int first = 0;

  __host__ __device__ TReal
  OfSite(int index) const
  {
    return static_cast<TReal>(first + index) * static_cast<TReal>(spacing);
  }

  __host__ __device__ TReal
  OfPixel(int index) const
  {
    return static_cast<TReal>((first + index) * spacing);
  }
};

/** One line of pixels. Its stack of sites has the same strides as the line, so that a warp's accesses coalesce. */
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

  __host__ __device__ static bool
  IsHidden(const Site<TReal> & before, const Site<TReal> & site, const Site<TReal> & after)
  {
    const TReal a = site.place - before.place;
    const TReal b = after.place - site.place;
    const TReal c = after.place - before.place;
    return c * site.height - b * before.height - a * after.height - a * b * c > 0;
  }

  __host__ __device__ std::int64_t
  At(int index) const
  {
    return first + index * stride;
  }

  /** Returns how many sites remain. */
  __host__ __device__ int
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

  /** Stores `finish(distance, isObject(offset))` for each pixel. */
  template <typename TIsObject, typename TFinish>
  __host__ __device__ void
  Measure(int count, TIsObject isObject, TFinish finish) const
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
      const int    end = std::min(begin + Batch, length);
      unsigned int sides = 0;
#pragma unroll
      for (int i = 0; i < Batch; ++i)
      {
        sides |= isObject(At(std::min(begin + i, end - 1))) ? 1U << i : 0;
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

} // namespace cudafilters::internal

#endif
