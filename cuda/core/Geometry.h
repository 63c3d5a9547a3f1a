#ifndef cudafilters_Geometry_h
#define cudafilters_Geometry_h

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace cudafilters::internal
{
/** One value per axis. Images of fewer dimensions have size one on the remaining axes. */
template <typename T>
struct Triple
{
  T x{};
  T y{};
  T z{};

  constexpr T &
  operator[](int axis)
  {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  constexpr T
  operator[](int axis) const
  {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  constexpr Triple
  operator+(const Triple & other) const
  {
    return { x + other.x, y + other.y, z + other.z };
  }
  constexpr Triple
  operator-(const Triple & other) const
  {
    return { x - other.x, y - other.y, z - other.z };
  }
  constexpr Triple
  operator*(const Triple & other) const
  {
    return { x * other.x, y * other.y, z * other.z };
  }
  constexpr bool
  operator==(const Triple & other) const
  {
    return x == other.x && y == other.y && z == other.z;
  }
};

using Index = Triple<std::int64_t>;
using Extent = Triple<std::int64_t>;
using Spacing = Triple<double>;

/** Coordinates within one launch. Offsets into memory are always 64-bit. */
using Int3 = Triple<int>;

template <typename TTo, typename TFrom>
constexpr Triple<TTo>
Convert(const Triple<TFrom> & from)
{
  return { static_cast<TTo>(from.x), static_cast<TTo>(from.y), static_cast<TTo>(from.z) };
}

template <typename T>
constexpr Triple<T>
Min(const Triple<T> & a, const Triple<T> & b)
{
  return { std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z) };
}

template <typename T>
constexpr Triple<T>
Max(const Triple<T> & a, const Triple<T> & b)
{
  return { std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z) };
}

template <typename T>
constexpr T
Volume(const Triple<T> & size)
{
  return size.x * size.y * size.z;
}

template <typename T>
constexpr Triple<T>
WindowSize(const Triple<T> & radius)
{
  return radius + radius + Triple<T>{ 1, 1, 1 };
}

template <typename T>
constexpr Triple<T>
SwapAxes(Triple<T> triple, int a, int b)
{
  const T first = triple[a];
  triple[a] = triple[b];
  triple[b] = first;
  return triple;
}

/** Component i of the result is `triple[order[i]]`. */
template <typename T>
constexpr Triple<T>
Permuted(const Triple<T> & triple, const Int3 & order)
{
  return { triple[order.x], triple[order.y], triple[order.z] };
}

/** The permutation that undoes `order`. */
constexpr Int3
Inverse(const Int3 & order)
{
  Int3 inverse;
  for (int axis = 0; axis < 3; ++axis)
  {
    inverse[order[axis]] = axis;
  }
  return inverse;
}

template <typename T>
constexpr T
DivideUp(T value, T divisor)
{
  return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr Triple<T>
DivideUp(const Triple<T> & value, const Triple<T> & divisor)
{
  return { DivideUp(value.x, divisor.x), DivideUp(value.y, divisor.y), DivideUp(value.z, divisor.z) };
}

template <typename T>
constexpr T
RoundUp(T value, T multiple)
{
  return DivideUp(value, multiple) * multiple;
}

/** The pixels from `begin` up to, but not including, `end`. */
struct Region
{
  Index begin;
  Index end;

  constexpr Extent
  Size() const
  {
    return Max(end - begin, Extent{});
  }
  constexpr bool
  IsEmpty() const
  {
    return end.x <= begin.x || end.y <= begin.y || end.z <= begin.z;
  }
  constexpr bool
  Has(const Index & index) const
  {
    return Max(index, begin) == Min(index, end - Extent{ 1, 1, 1 }) && !IsEmpty();
  }
  constexpr Region
  Padded(const Extent & radius) const
  {
    return { begin - radius, end + radius };
  }
  constexpr Region
  CroppedTo(const Region & other) const
  {
    return { Max(begin, other.begin), Min(end, other.end) };
  }

  /** The smallest region that holds both. */
  constexpr Region
  JoinedWith(const Region & other) const
  {
    return IsEmpty() ? other : other.IsEmpty() ? *this : Region{ Min(begin, other.begin), Max(end, other.end) };
  }

  constexpr bool
  operator==(const Region & other) const
  {
    return begin == other.begin && end == other.end;
  }
};

constexpr double
Finest(const Spacing & spacing, int dimension)
{
  return std::min({ spacing.x, spacing.y, dimension == 3 ? spacing.z : spacing.x });
}

using Point = Triple<double>;

constexpr double
Dot(const Point & a, const Point & b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

constexpr Point
Cross(const Point & a, const Point & b)
{
  return { a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

constexpr Point
operator*(double factor, const Point & point)
{
  return { factor * point.x, factor * point.y, factor * point.z };
}

/** A 3x3 matrix, stored as its three columns. */
using Matrix = Triple<Triple<double>>;

constexpr Matrix IdentityMatrix{ { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } };

/** Where an image lies: the centre of its pixel of index zero, and the direction of each axis. */
struct Placement
{
  Point  origin{};
  Matrix axes = IdentityMatrix;

  constexpr bool
  operator==(const Placement & other) const
  {
    return origin == other.origin && axes == other.axes;
  }
};

/** Restricts a placement to an image of this dimension. If the remaining directions are singular, which ITK refuses,
 * they become the identity. */
inline Placement
InDimension(Placement placement, int dimension)
{
  auto & [x, y, z] = placement.axes;
  if (dimension == 2)
  {
    placement.origin.z = x.z = y.z = 0;
    z = IdentityMatrix.z;
  }
  const double  determinant = Dot(x, Cross(y, z));
  const Point & origin = placement.origin;
  return { std::isfinite(origin.x + origin.y + origin.z) ? origin : Point{},
           std::isfinite(determinant) && std::abs(determinant) > 1e-6 ? placement.axes : IdentityMatrix };
}

struct Grid
{
  Region    region;
  Spacing   spacing{ 1, 1, 1 };
  Placement placement{};

  constexpr bool
  operator==(const Grid & other) const
  {
    return region == other.region && spacing == other.spacing && placement == other.placement;
  }
};

/** The unit vector of an axis. */
template <typename T = int>
constexpr Triple<T>
Along(int axis)
{
  return { static_cast<T>(axis == 0), static_cast<T>(axis == 1), static_cast<T>(axis == 2) };
}

/** Visits the indices of a region in memory order. */
template <typename TVisit>
void
ForEachIndex(const Region & region, TVisit visit)
{
  for (std::int64_t z = region.begin.z; z < region.end.z; ++z)
  {
    for (std::int64_t y = region.begin.y; y < region.end.y; ++y)
    {
      for (std::int64_t x = region.begin.x; x < region.end.x; ++x)
      {
        visit(Index{ x, y, z });
      }
    }
  }
}
} // namespace cudafilters::internal

#endif
