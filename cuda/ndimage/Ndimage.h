#ifndef cudafilters_Ndimage_h
#define cudafilters_Ndimage_h

#include "cuda/morphology/Morphology.h"

/** The steps for which scipy.ndimage rounds otherwise than ITK. All work in `double`, in SciPy's order, and cast the
 * result to `type`. SciPy's first axis is the slowest, which is z in a volume and y in a plane. */
namespace cudafilters::internal
{
/** A window along one axis. */
struct LineWindow
{
  int axis;
  int size;

  /** The samples before the output's pixel. */
  int before;

  Border::Kind border;
  double       constant;
};

/** There is a weight for each sample. Where they are symmetric or antisymmetric, opposite samples are joined first. */
Plan
CorrelateLine(const Plan & input, const LineWindow & window, const std::vector<double> & weights, PixelType type);

/** The mean of the window, from a sum that runs along the whole line. */
Plan
RunningMean(const Plan & input, const LineWindow & window, PixelType type);

/** How a spline's recursions start at the ends of a line. */
enum class SplineEnds : std::uint8_t
{
  Mirror,
  Periodic,
  Reflect,
  ReflectInPlace ///< Before SciPy 1.18, the first sum overwrote a sample that it had yet to read.
};

/** The `double` coefficients along one axis, for an order from 2 to 5. */
Plan
SplineAlong(const Plan & input, int axis, int order, SplineEnds ends);

/** SciPy's modes, with its numbers. */
enum class SampleMode : std::uint8_t
{
  Nearest,
  Wrap,
  Reflect,
  Mirror,
  Constant,
  GridWrap,
  GridConstant
};

struct SplineSampling
{
  /** With 2, each slice of the output comes from the same slice of the input, or from its last. */
  int dimension;

  int        order;
  SampleMode mode;
  double     constant;

  /** Added to each coordinate, which then counts from the input's first pixel. */
  int margin;

  /** Whether an integer is rounded and saturates. Otherwise it is only cast, as SciPy's `bool` is. */
  bool rounds;
};

/** Output pixel `i` lies at `(i + shift + center) * zoom - center`. */
struct ZoomPlaces
{
  Point  shift;
  Point  zoom;
  double center;
};

/** It lies at `offset + i.z * columns.z + i.y * columns.y + i.x * columns.x`. */
struct AffinePlaces
{
  Point  offset;
  Matrix columns;
};

Plan
SampleSpline(const Plan &           input,
             const SplineSampling & sampling,
             const ZoomPlaces &     places,
             const Extent &         size,
             PixelType              type);

Plan
SampleSpline(const Plan &           input,
             const SplineSampling & sampling,
             const AffinePlaces &   places,
             const Extent &         size,
             PixelType              type);

/** `places` has an image of coordinates for each dimension, x first, and all of one type. */
Plan
SampleSpline(const Plan & input, const SplineSampling & sampling, const Plans & places, PixelType type);

struct NearestZeros
{
  Plan distances;

  /** Images of `int32`, x first. */
  Plans coordinates;
};

/** For each pixel of a `uint8` mask that begins at index zero, the nearest that is zero. Without any, that is -1 on
 * SciPy's first axis and 0 on the others. */
NearestZeros
FindNearestZeros(const Plan & mask, int dimension, const Spacing & spacing);

struct ExtremeTerm
{
  Int3   offset;
  double height;
};

/** The extreme of the terms, taken in turn, so that the first of equal ones wins and a NaN counts only as the first.
 * With `addsHeights`, the first height is added in `double`, and the others in the input's type. */
Plan
ExtremeInTurn(const Plan &                     input,
              Morphology                       operation,
              const std::vector<ExtremeTerm> & terms,
              bool                             addsHeights,
              const Border &                   border,
              PixelType                        type);

/** Of reals. */
Plan
SquareRoot(const Plan & input);

/** Turns reals into signed integers of the same width and order, and those back into the reals. */
Plan
SwapRealsAndKeys(const Plan & input);
} // namespace cudafilters::internal

#endif
