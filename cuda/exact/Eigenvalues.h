#ifndef cudafilters_Eigenvalues_h
#define cudafilters_Eigenvalues_h

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

/** The eigenvalues of a symmetric matrix of two or three rows, with the bits that ITK gets from Eigen 3.4 and later:
 * implicit QR steps on a tridiagonal form. No array has an index that is unknown at compile time, so all of them stay
 * in registers. */
namespace cudafilters::internal
{
/** In ITK's order: xx, xy, xz, yy, yz, zz. */
template <typename T, int VDimension>
using Tensor = std::array<T, VDimension *(VDimension + 1) / 2>;

template <typename T>
constexpr void
SwapIf(bool condition, T & a, T & b)
{
  const T first = a;
  a = condition ? b : a;
  b = condition ? first : b;
}

/** The Givens rotation that turns the vector (p, q) onto the first axis. */
template <typename T>
struct Rotation
{
  T c = 0;
  T s = 0;

  constexpr Rotation(T p, T q)
  {
    const bool isFlat = std::fabs(p) > std::fabs(q);
    const T    larger = isFlat ? p : q;
    const T    ratio = (isFlat ? q : p) / larger;
    const T    length = std::sqrt(1 + ratio * ratio);
    const T    major = 1 / ((larger < 0) == isFlat ? -length : length);
    const T    minor = p == 0 ? 0 : -ratio * major;
    c = isFlat ? major : minor;
    s = p == 0 ? (q < 0 ? 1 : -1) : isFlat ? minor : major;
  }

  /** Rotates the symmetric 2x2 matrix [a, between; between, b] from both sides. */
  constexpr void
  Apply(T & a, T & between, T & b) const
  {
    const T upper = s * a + c * between;
    const T lower = s * between + c * b;
    a = c * (c * a - s * between) - s * (c * between - s * b);
    b = s * upper + c * lower;
    between = c * upper - s * lower;
  }
};

/** The eigenvalue of [a, between; between, b] that is nearer to b. `between` must not be zero. */
template <typename T>
constexpr T
WilkinsonShift(T a, T between, T b)
{
  const T half = (a - b) * T{ 0.5 };
  if (half == 0)
  {
    return b - std::fabs(between);
  }
  const T larger = std::max(std::fabs(half), std::fabs(between));
  const T ratio = std::min(std::fabs(between), std::fabs(half)) / larger;
  const T length = larger * std::sqrt(1 + ratio * ratio);
  const T divisor = half + (half > 0 ? length : -length);
  const T square = between * between;
  return b - (square == 0 ? between / (divisor / between) : square / divisor);
}

template <typename T>
constexpr void
DropIfNegligible(T a, T & between, T b)
{
  const T scaled = between * (1 / std::numeric_limits<T>::epsilon());
  between =
    std::fabs(between) < std::numeric_limits<T>::min() || scaled * scaled <= std::fabs(a) + std::fabs(b) ? 0 : between;
}

/** A symmetric tridiagonal matrix, with the diagonal a, b, c. A matrix of two rows ends at b. */
template <typename T>
struct Tridiagonal
{
  T a, ab, b, bc, c;

  /** Reduces a tensor with one Householder reflection. */
  static constexpr Tridiagonal
  Of(const Tensor<T, 3> & tensor)
  {
    const auto [xx, xy, xz, yy, yz, zz] = tensor;
    if (xz * xz <= std::numeric_limits<T>::min())
    {
      return { xx, xy, yy, yz, zz };
    }
    const T length = std::sqrt(xy * xy + xz * xz);
    const T y = xy * (1 / length);
    const T z = xz * (1 / length);
    const T q = 2 * y * yz + z * (zz - yy);
    return { xx, length, yy + z * q, yz - y * q, zz - z * q };
  }

  /** For two rows, Eigen's reflection changes no finite value, but it spreads infinities and NaN. */
  static constexpr Tridiagonal
  Of(const Tensor<T, 2> & tensor)
  {
    return { tensor[0], tensor[1], tensor[2] + 0 * tensor[2], 0, 0 };
  }

  /** Runs the QR iteration, and returns whether it converged. */
  template <int VDimension>
  constexpr bool
  Diagonalize()
  {
    for (int steps = 0;; ++steps)
    {
      DropIfNegligible(a, ab, b);
      DropIfNegligible(b, bc, c);
      const bool hasUpper = ab != 0;
      const bool hasLower = VDimension == 3 && bc != 0;
      if (!(hasUpper || hasLower) || steps == 30 * VDimension)
      {
        return !(hasUpper || hasLower);
      }

      // The last rotation is that of the last pair that is still coupled. One before it leaves a bulge.
      T first = hasLower ? b : a;
      T between = hasLower ? bc : ab;
      T second = hasLower ? c : b;
      T x = (hasUpper ? a : b) - WilkinsonShift(first, between, second);
      T bulge = hasUpper ? ab : bc;
      if (hasUpper && hasLower)
      {
        const Rotation<T> rotation(x, bulge);
        rotation.Apply(a, ab, first);
        x = ab;
        bulge = -rotation.s * between;
        between = rotation.c * between;
      }
      if (bulge != 0)
      {
        const Rotation<T> rotation(x, bulge);
        rotation.Apply(first, between, second);
        ab = hasUpper && hasLower ? rotation.c * ab - rotation.s * bulge : ab;
      }
      a = hasLower ? a : first;
      ab = hasLower ? ab : between;
      b = hasLower ? first : second;
      bc = hasLower ? between : bc;
      c = hasLower ? second : c;
    }
  }
};

/** From the lowest to the highest, unless some are NaN. */
template <int VDimension, typename T>
constexpr std::array<T, VDimension>
Eigenvalues(Tensor<T, VDimension> tensor)
{
  T scale = std::fabs(tensor[0]);
  for (const T entry : tensor)
  {
    scale = std::max(scale, std::fabs(entry));
  }
  scale = scale == 0 ? 1 : scale;
  for (T & entry : tensor)
  {
    entry /= scale;
  }

  auto       matrix = Tridiagonal<T>::Of(tensor);
  const bool isSolved = matrix.template Diagonalize<VDimension>();
  auto & [a, ab, b, bc, c] = matrix;
  if constexpr (VDimension == 2)
  {
    SwapIf(isSolved && b < a, a, b);
    return { a * scale, b * scale };
  }
  else
  {
    const bool isLastLowest = c < std::min(a, b);
    SwapIf(isSolved && !isLastLowest && b < a, a, b);
    SwapIf(isSolved && isLastLowest, a, c);
    SwapIf(isSolved && c < b, b, c);
    return { a * scale, b * scale, c * scale };
  }
}
} // namespace cudafilters::internal

#endif
