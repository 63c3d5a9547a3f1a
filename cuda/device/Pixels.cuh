#ifndef cudafilters_Pixels_cuh
#define cudafilters_Pixels_cuh

#include "cuda/device/Launch.cuh"
#include "cuda/pixel/Operations.h"

#include <cmath>

namespace cudafilters::internal
{
/** A single-channel view as kernels see it: coordinates count from the launch's first output pixel. */
struct Pixels
{
  std::byte * data = nullptr; // The pixel at `begin`.
  Extent      stride;
  Int3        begin;
  Int3        end;
  PixelType   type{};

  Pixels() = default;

  Pixels(const View & view, const View & output)
    : data(view.data)
    , stride(view.stride)
    , begin(Convert<int>(view.region.begin - output.region.begin))
    , end(Convert<int>(view.region.end - output.region.begin))
    , type(view.format.type)
  {}

  explicit Pixels(const View & output)
    : Pixels(output, output)
  {}

  __host__ __device__ bool
  HasColumn(int x) const
  {
    return begin.x <= x && x < end.x;
  }

  __host__ __device__ bool
  HasRow(int y, int z) const
  {
    return begin.y <= y && y < end.y && begin.z <= z && z < end.z;
  }

  __host__ __device__ bool
  Has(const Int3 & at) const
  {
    return HasColumn(at.x) && HasRow(at.y, at.z);
  }

  __host__ __device__ Int3
  Clamp(const Int3 & at) const
  {
    return Max(begin, Min(at, end - Int3{ 1, 1, 1 }));
  }

  /** This and the next function follow the strides, so they serve any layout. */
  __host__ __device__ std::int64_t
  OffsetOf(const Int3 & at) const
  {
    const Extent offset = Convert<std::int64_t>(at - begin) * stride;
    return offset.x + offset.y + offset.z;
  }

  template <typename T>
  __host__ __device__ T &
  At(const Int3 & at) const
  {
    return reinterpret_cast<T *>(data)[OffsetOf(at)];
  }

  /** For planar views, whose rows are contiguous. Indexed by x; the row itself may lie outside. */
  template <typename T>
  __device__ T *
  Row(int y, int z) const
  {
    return reinterpret_cast<T *>(data) + ((y - begin.y) * stride.y + (z - begin.z) * stride.z - begin.x);
  }
};

/** Neighbouring pixels of a row that move in one instruction where their address allows. */
template <typename T, int VCount>
struct alignas(std::min<std::size_t>(16, sizeof(T) * VCount)) Pack
{
  T values[VCount];

  __device__ static bool
  CanMove(const Pixels & pixels, const T * row, int x)
  {
    return pixels.begin.x <= x && x + VCount <= pixels.end.x &&
           reinterpret_cast<std::uintptr_t>(row + x) % alignof(Pack) == 0;
  }

  __device__ static bool
  CanMoveInAllRows(const Pixels & pixels, int x)
  {
    return (pixels.stride.y | pixels.stride.z) % VCount == 0 &&
           CanMove(pixels, pixels.Row<T>(pixels.begin.y, pixels.begin.z), x);
  }

  /** Pixels beyond the border take the value `outside`. */
  __device__ static Pack
  Load(const Pixels & pixels, const Int3 & at, T outside)
  {
    const T *  row = pixels.Row<T>(at.y, at.z);
    const bool hasRow = pixels.HasRow(at.y, at.z);
    if (hasRow && CanMove(pixels, row, at.x))
    {
      return *reinterpret_cast<const Pack *>(row + at.x);
    }
    Pack pack;
#pragma unroll
    for (int i = 0; i < VCount; ++i)
    {
      pack.values[i] = hasRow && pixels.HasColumn(at.x + i) ? row[at.x + i] : outside;
    }
    return pack;
  }

  /** Pixels beyond the border are dropped. */
  __device__ void
  Store(const Pixels & pixels, const Int3 & at) const
  {
    if (!pixels.HasRow(at.y, at.z))
    {
      return;
    }
    T * row = pixels.Row<T>(at.y, at.z);
    if (CanMove(pixels, row, at.x))
    {
      *reinterpret_cast<Pack *>(row + at.x) = *this;
      return;
    }
#pragma unroll
    for (int i = 0; i < VCount; ++i)
    {
      if (pixels.HasColumn(at.x + i))
      {
        row[at.x + i] = values[i];
      }
    }
  }
};

constexpr int QuadSize = 4;

template <typename T>
using Quad = Pack<T, QuadSize>;

/** A pixel's bits in at least 32 bits, so that the compiler need not truncate them after each operation. */
template <typename TBits>
using Register = std::common_type_t<TBits, std::uint32_t>;

/** Four pixels as whole 32-bit words. With a narrow type, the compiler would unpack them and pack them again. */
template <typename TBits>
using RawQuad = std::conditional_t<sizeof(TBits) < 4, Pack<std::uint32_t, sizeof(TBits)>, Quad<TBits>>;

template <typename TBits>
__device__ RawQuad<TBits>
ToRaw(const Quad<TBits> & quad)
{
  RawQuad<TBits> raw;
  std::memcpy(&raw, &quad, sizeof(raw));
  return raw;
}
} // namespace cudafilters::internal

#endif
