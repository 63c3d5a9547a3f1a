#ifndef cudafilters_View_h
#define cudafilters_View_h

#include "cuda/core/Geometry.h"
#include "cuda/core/PixelType.h"

namespace cudafilters::internal
{
/** Pixels that someone else owns, in host or device memory. Strides count components, not bytes. */
struct View
{
  std::byte *  data = nullptr; // The pixel at region.begin.
  Format       format;
  Region       region;
  Extent       stride;
  std::int64_t channelStride = 0;

  /** ITK's layout: the channels of a pixel lie together. */
  static View
  Interleaved(void * data, Format format, const Region & region)
  {
    const Extent       size = region.Size();
    const std::int64_t pixel = format.channels;
    return { static_cast<std::byte *>(data), format, region, { pixel, pixel * size.x, pixel * size.x * size.y }, 1 };
  }

  /** The layout that neighbourhood kernels read: one whole image per channel. */
  static View
  Planar(void * data, Format format, const Region & region)
  {
    const Extent size = region.Size();
    return { static_cast<std::byte *>(data), format, region, { 1, size.x, size.x * size.y }, Volume(size) };
  }

  std::byte *
  AddressOf(const Index & index) const
  {
    const Extent offset = (index - region.begin) * stride;
    return data + (offset.x + offset.y + offset.z) * static_cast<std::int64_t>(SizeOf(format.type));
  }

  std::size_t
  Bytes() const
  {
    return Volume(region.Size()) * format.Bytes();
  }

  View
  CroppedTo(const Region & bounds) const
  {
    const Region part = region.CroppedTo(bounds);
    return { AddressOf(part.begin), format, part, stride, channelStride };
  }

  View
  Channel(int channel) const
  {
    return { data + channel * channelStride * SizeOf(format.type), { format.type }, region, stride };
  }

  /** A view with strides of zero, which shows this one's first pixel at every index of `bounds`. */
  View
  RepeatedOver(const Region & bounds) const
  {
    return { data, format, bounds, {}, channelStride };
  }

  /** The same pixels with two axes exchanged, which lets one kernel serve several directions. */
  View
  Transposed(int a, int b) const
  {
    return {
      data, format, { SwapAxes(region.begin, a, b), SwapAxes(region.end, a, b) }, SwapAxes(stride, a, b), channelStride
    };
  }
};

/** Copies the pixels that two host views of one format have in common, in any layout. */
void
CopyOnHost(const View & from, const View & to);
} // namespace cudafilters::internal

#endif
