#ifndef cudafilters_Resample_h
#define cudafilters_Resample_h

#include "cuda/plan/Plan.h"

namespace cudafilters::internal
{
/** One affine step of a point. ITK's transforms, and its changes between indices and points, each round as one of
 * these. */
struct AffineStep
{
  Matrix matrix = IdentityMatrix;

  /** Subtracted first. */
  Point center{};

  /** What the products are added to, and what is added after them. */
  Point start{};
  Point offset{};

  constexpr Point
  operator()(const Point & point) const
  {
    const auto [x, y, z] = point - center;
    return start + matrix.x * Point{ x, x, x } + matrix.y * Point{ y, y, y } + matrix.z * Point{ z, z, z } + offset;
  }
};

constexpr Point
ApplyInTurn(const AffineStep * steps, std::size_t count, Point point)
{
  for (std::size_t i = 0; i < count; ++i)
  {
    point = steps[i](point);
  }
  return point;
}

enum class Interpolation : std::uint8_t
{
  Nearest,
  Linear,
  CubicSpline
};

struct Resampling
{
  /** 2 or 3. */
  int  dimension;
  Grid output;

  /** From an index of the output to a place among the input's indices. */
  std::vector<AffineStep> steps;

  Interpolation interpolation;

  /** Of the output, whose values saturate, and of the pixels beyond the input. */
  PixelType  type;
  PixelValue outside;
};

/** Throws GpuUnavailable for coordinates that the kernels cannot hold, and where ITK reads beyond a line. */
Plan
Resample(const Plan & input, const Resampling & resampling);

/** In `double`: those of the cubic B-spline through the pixels, with mirrored ends. */
Plan
SplineCoefficients(const Plan & input);
} // namespace cudafilters::internal

#endif
