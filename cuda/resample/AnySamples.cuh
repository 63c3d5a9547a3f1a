#ifndef cudafilters_AnySamples_cuh
#define cudafilters_AnySamples_cuh

#include "cuda/resample/Interpolators.cuh"

/** Interpolation for kernels that do much else, and so are compiled once for all pixel types. */
namespace cudafilters::internal
{
/** ITK's floor or rounding of any number, brought into an axis. What overflows 64 bits there becomes the lowest index.
 */
template <typename T>
__device__ int
NearestIndex(const Samples<T> & samples, int axis, double place, double bias)
{
  const double bounded = std::fmin(std::fmax(place, samples.first[axis] - 1.0), samples.last[axis] + 1.0);
  return place < 0x1p62 ? RoundWithBias(bounded, bias) : samples.first[axis] - 1;
}

/** A planar image whose type is a value. */
struct AnySamples
{
  Samples<std::byte> layout;
  PixelType          type;

  explicit AnySamples(const View & view)
    : layout(view)
    , type(view.format.type)
  {}

  /** For any place, also one beyond the image. */
  template <int VDimension>
  __device__ double
  NearestTo(const Point & place) const
  {
    std::uint64_t offset = 0;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      offset += layout.Offset(axis, layout.Clamp(axis, NearestIndex(layout, axis, place[axis], 0.5)));
    }
    return VisitPixelType(type, [&](auto zero) {
      return static_cast<double>(reinterpret_cast<const decltype(zero) *>(layout.data)[offset]);
    });
  }

  /** For a place within the image. Their `Value` is ITK's linear interpolation. */
  template <int VDimension>
  __device__ typename LinearBlend<double, VDimension>::Corners
  CornersAround(const Point & place) const
  {
    typename LinearBlend<double, VDimension>::Corners corners{};
    std::uint64_t                                     offsets[1 << VDimension]{};
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      const int base = layout.Clamp(axis, RoundWithBias(place[axis], -0.5));
      const int next = std::min(base + 1, layout.last[axis]);
      corners.shares[axis] = next > base ? place[axis] - base : 0;
#pragma unroll
      for (int corner = 0; corner < 1 << VDimension; ++corner)
      {
        offsets[corner] += layout.Offset(axis, (corner >> axis & 1) != 0 ? next : base);
      }
    }
    VisitPixelType(type, [&](auto zero) {
#pragma unroll
      for (int corner = 0; corner < 1 << VDimension; ++corner)
        corners.values[corner] =
          static_cast<double>(__ldg(reinterpret_cast<const decltype(zero) *>(layout.data) + offsets[corner]));
    });
    return corners;
  }
};

/** What ITK's two linear interpolators of vectors do beyond the outermost pixels' centres. */
enum class FieldEdge : std::uint8_t
{
  Weighs, ///< Both corners are the edge's pixel, each with its weight. The place must lie within the image.
  Repeats ///< The place moves to the edge.
};

/** A planar image with a channel for each axis. */
template <typename T>
struct FieldSamples
{
  Samples<T>   samples;
  std::int64_t channelStride;

  explicit FieldSamples(const View & view)
    : samples(view)
    , channelStride(view.channelStride)
  {}

  /** ITK weighs the corners one by one, and stops once their weights add up to 1. */
  template <int VDimension>
  __device__ Point
  Blend(const Point & place, FieldEdge edge) const
  {
    std::uint64_t offsets[VDimension][2];
    Point         shares;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      const int  base = NearestIndex(samples, axis, place[axis], -0.5);
      const bool isBeyond = base < samples.first[axis] || base >= samples.last[axis];
      shares[axis] = edge == FieldEdge::Repeats && isBeyond ? 0 : place[axis] - base;
      offsets[axis][0] = samples.Offset(axis, samples.Clamp(axis, base));
      offsets[axis][1] = samples.Offset(axis, samples.Clamp(axis, base + 1));
    }

    Point  blend;
    double total = 0;
#pragma unroll
    for (int corner = 0; corner < 1 << VDimension; ++corner)
    {
      double    weight = 1;
      const T * vector = samples.data;
#pragma unroll
      for (int axis = 0; axis < VDimension; ++axis)
      {
        weight *= (corner >> axis & 1) != 0 ? shares[axis] : 1 - shares[axis];
        vector += offsets[axis][corner >> axis & 1];
      }
      const bool counts = weight != 0 && total != 1;
#pragma unroll
      for (int axis = 0; axis < VDimension; ++axis)
      {
        const double term = weight * static_cast<double>(vector[axis * channelStride]);
        blend[axis] += counts ? term : 0;
      }
      total += counts ? weight : 0;
    }
    return blend;
  }
};
} // namespace cudafilters::internal

#endif
