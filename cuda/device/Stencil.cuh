#ifndef cudafilters_Stencil_cuh
#define cudafilters_Stencil_cuh

#include "cuda/device/Pixels.cuh"

namespace cudafilters::internal
{
/** Reads the 3x3x3 neighbourhoods of a few adjacent pixels, and repeats the edge beyond the border. The view must be
 * planar. If the offsets are compile-time constants, the compiler loads each pixel only once. */
template <typename T, int VWidth = 1, int VHeight = 1>
class Stencil
{
public:
  __device__ Stencil(const Pixels & pixels, const Int3 & first)
  {
    const auto nearest = [&](int axis, int index) {
      return std::max(std::min(first[axis] + index - 1, pixels.end[axis] - 1) - pixels.begin[axis], 0);
    };
#pragma unroll
    for (int i = 0; i < VWidth + 2; ++i)
    {
      m_Columns[i] = nearest(0, i);
    }
#pragma unroll
    for (int i = 0; i < VHeight + 2; ++i)
    {
      m_Rows[i] = nearest(1, i) * pixels.stride.y;
    }
#pragma unroll
    for (int i = 0; i < 3; ++i)
    {
      m_Planes[i] = reinterpret_cast<const T *>(pixels.data) + nearest(2, i) * pixels.stride.z;
    }
  }

  __device__ T
  operator()(const Int3 & offset) const
  {
    return __ldg(m_Planes[offset.z + 1] + m_Rows[offset.y + 1] + m_Columns[offset.x + 1]);
  }

  /** ITK's first derivative: three taps in `double`. The zero tap makes NaN of an infinite pixel. */
  __device__ double
  ThreeTaps(const Int3 & at, int axis, double weight) const
  {
    const auto value = [&](const Int3 & offset) { return static_cast<double>((*this)(offset)); };
    return weight * value(at - Along(axis)) + 0 * value(at) - weight * value(at + Along(axis));
  }

  /** Four times the mixed derivative at the first pixel, in the pixels' type. */
  __device__ T
  Corners(int a, int b) const
  {
    const Stencil & u = *this;
    return u(Int3{} - Along(a) - Along(b)) - u(Along(b) - Along(a)) - u(Along(a) - Along(b)) + u(Along(a) + Along(b));
  }

private:
  const T *    m_Planes[3];
  std::int64_t m_Rows[VHeight + 2];
  int          m_Columns[VWidth + 2];
};

/** Calls `visit` with a zero of `float` or `double`. */
template <typename TVisit>
auto
VisitRealType(PixelType type, TVisit visit)
{
  return type == PixelType::Float32 ? visit(float{}) : visit(double{});
}

/** Calls `visit` with 2 or 3, as a type. */
template <typename TVisit>
auto
VisitDimension(int dimension, TVisit visit)
{
  return dimension == 2 ? visit(std::integral_constant<int, 2>{}) : visit(std::integral_constant<int, 3>{});
}

inline Extent
StencilReach(int dimension)
{
  return { 1, 1, dimension == 3 ? 1 : 0 };
}

template <typename T>
constexpr T
Square(T value)
{
  return value * value;
}
} // namespace cudafilters::internal

#endif
