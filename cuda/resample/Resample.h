#ifndef cudafilters_Resample_h
#define cudafilters_Resample_h

#include "cuda/pixel/Copy.h"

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

/** The changes between an image's indices and its points, as ITK rounds them. */
struct GridSteps
{
  AffineStep toPoints;
  AffineStep toIndices;
  Matrix     direction;
  Matrix     inverseDirection;
  Spacing    spacing;
};

/** A transform that bends: a field of displacements, or a cubic B-spline of them. */
struct Warp
{
  /** The steps that a point passes before it. */
  std::vector<AffineStep> before;

  /** From a point to its place among the field's pixels, or the spline's nodes. */
  AffineStep toIndices;

  /** In `double`, with a channel for each axis. Null for a spline. */
  Plan field{};

  /** The spline's coefficients, in memory order. */
  Extent             nodeCounts{};
  std::vector<Point> nodes{};
};

enum class Interpolation : std::uint8_t
{
  Nearest,
  Linear,
  CubicSpline,
  Sinc,
  Gaussian,
  LabelGaussian, ///< The label with the greatest Gaussian weight.
  LabelLinear    ///< The label with the greatest linear weight.
};

struct SincRule
{
  enum class Window : std::uint8_t
  {
    Hamming,
    Cosine,
    Welch,
    Lanczos,
    Blackman
  };

  Window window = Window::Lanczos;
  int    radius = 0;

  /** Otherwise the edge repeats. */
  bool isZeroBeyond = false;
};

struct GaussianRule
{
  /** In the unit of the spacing. The window ends after `alpha` sigmas. */
  Spacing sigma{ 1, 1, 1 };
  double  alpha = 1;

  /** The rough logarithm of the root of pi that ITK's error function uses. */
  double logRootOfPi = 0;
};

struct Interpolator
{
  Interpolation kind;
  SincRule      sinc{};
  GaussianRule  gaussian{};
};

struct Resampling
{
  /** 2 or 3. */
  int  dimension;
  Grid output;

  /** An index of the output passes the warps and then the steps, to a place among the input's indices. */
  std::vector<Warp>       warps;
  std::vector<AffineStep> steps;

  Interpolator interpolator;

  /** Of the output, whose values saturate. */
  PixelType type;

  /** What a place beyond the input gets, in each channel or in all. Without any value, it gets the nearest pixel. */
  std::vector<PixelValue> outside;
};

/** Throws GpuUnavailable for coordinates that the kernels cannot hold, and where ITK reads beyond a line. */
Plan
Resample(const Plan & input, const Resampling & resampling);

/** In `double`: those of the cubic B-spline through the pixels, with mirrored ends. */
Plan
SplineCoefficients(const Plan & input);
} // namespace cudafilters::internal

#endif
