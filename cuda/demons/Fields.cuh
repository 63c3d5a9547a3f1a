#ifndef cudafilters_Fields_cuh
#define cudafilters_Fields_cuh

#include "cuda/demons/Demons.h"
#include "cuda/device/Items.cuh"

namespace cudafilters::internal
{
/** Where the pixels of a whole image lie in memory, and what their indices are. */
struct WholeImage
{
  Int3  size;
  Index first;

  explicit WholeImage(const Region & region)
    : size(Convert<int>(region.Size()))
    , first(region.begin)
  {}

  __host__ __device__ std::int64_t
  Stride(int axis) const
  {
    return axis == 0 ? 1 : axis == 1 ? size.x : std::int64_t{ size.x } * size.y;
  }

  __device__ std::int64_t
  OffsetOf(const Int3 & at) const
  {
    return at.x + at.y * Stride(1) + at.z * Stride(2);
  }

  __device__ Point
  IndexOf(const Int3 & at) const
  {
    return Convert<double>(first + Convert<std::int64_t>(at));
  }
};

/** A whole planar image with a channel for each axis. */
template <typename T>
struct Vectors
{
  T *          data;
  std::int64_t channelStride;
  int          dimension;

  explicit Vectors(const View & view)
    : data(reinterpret_cast<T *>(view.data))
    , channelStride(view.channelStride)
    , dimension(view.format.channels)
  {}

  __device__ Triple<T>
  operator[](std::int64_t pixel) const
  {
    return { data[pixel], data[pixel + channelStride], dimension == 3 ? data[pixel + 2 * channelStride] : 0 };
  }

  __device__ void
  Set(std::int64_t pixel, const Triple<T> & vector) const
  {
    data[pixel] = vector.x;
    data[pixel + channelStride] = vector.y;
    if (dimension == 3)
    {
      data[pixel + 2 * channelStride] = vector.z;
    }
  }
};

struct ForceImages
{
  /** In `double`. */
  View fixed;
  View moving;
  View field;
  View update;

  /** For efficient forces: the moving image on the fixed one's grid. */
  double * warped;

  /** The squared difference at each pixel, which is zero where none counts; and the number of those pixels. */
  double * differences;
  Wide *   skipped;
};

/** Fills the update, the differences and the count. */
void
EnqueueForces(Stream stream, const DemonsLayout & layout, const ForceRule & rule, const ForceImages & images);
} // namespace cudafilters::internal

#endif
