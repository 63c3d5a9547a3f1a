#ifndef cudafilters_Places_cuh
#define cudafilters_Places_cuh

#include "cuda/device/Items.cuh"
#include "cuda/exact/Libm.cuh"
#include "cuda/resample/Resample.h"

/** Where the pixels of a resampling's output lie in its input. */
namespace cudafilters::internal
{
/** For a linear transform, ITK maps only the two ends of each row of the whole output, and spreads the row's pixels
 * between them. */
struct alignas(16) RowPath
{
  Point start;
  Point length;
};

inline std::size_t
RowPathBytes(const Extent & output)
{
  return sizeof(RowPath) * output.y * output.z;
}

/** Fills the scratch with the paths of the launch's rows. The table begins with the steps. */
void
EnqueueRowPaths(const Operands & operands, const Region & whole, std::size_t stepCount);

/** The straight map that the steps round, over this region. */
GridMap
MapOf(const std::vector<AffineStep> & steps, const Region & region);

/** Throws GpuUnavailable where an index would overflow, or rounding would shift a place by a good part of a pixel. */
void
CheckCoordinates(const Region &                  output,
                 const std::vector<AffineStep> & steps,
                 const Region &                  input,
                 double                          longestAxis = 0x1p30);

/** The point that each pixel of the output has become after the last warp: `double`, with a channel for each axis. */
Plan
WarpedPoints(const Resampling & resampling);

/** An image of such points, as a launch sees it. */
struct PointPixels
{
  Pixels       pixels;
  std::int64_t channelStride = 0;

  PointPixels() = default;
  PointPixels(const View & view, const View & output)
    : pixels(view, output)
    , channelStride(view.channelStride)
  {}

  __device__ double &
  At(const Int3 & at, int axis) const
  {
    return (&pixels.At<double>(at))[axis * channelStride];
  }

  template <int VDimension>
  __device__ Point
  Get(const Int3 & at) const
  {
    return { At(at, 0), At(at, 1), VDimension == 3 ? At(at, 2) : 0 };
  }
};

/** The places that an image covers: from `low` up to, but not including, `high`. */
struct Cover
{
  Point low;
  Point high;

  explicit Cover(const Region & image)
    : low(Convert<double>(image.begin) - Point{ 0.5, 0.5, 0.5 })
    , high(Convert<double>(image.end) - Point{ 0.5, 0.5, 0.5 })
  {}

  template <int VDimension>
  __device__ bool
  Has(const Point & place) const
  {
    bool isInside = true;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      isInside &= place[axis] >= low[axis];
      isInside &= place[axis] < high[axis];
    }
    return isInside;
  }
};
} // namespace cudafilters::internal

#endif
