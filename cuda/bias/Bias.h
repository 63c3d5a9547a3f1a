#ifndef cudafilters_Bias_h
#define cudafilters_Bias_h

#include "cuda/plan/Plan.h"

#include <array>

/** The work on pixels in N4; see Tustison et al., "N4ITK: improved N3 bias correction", 2010. All of it is in `float`,
 * with ITK's roundings and in its order. */
namespace cudafilters::internal
{
constexpr int MostSplineTaps = 4;

/** The control points that weigh on one index of an axis. */
struct SplineSpan
{
  int    first = 0;
  double weights[MostSplineTaps]{ 1 };
};

/** A lattice of control points over an image. */
struct SplineAxes
{
  Int3 controls{ 1, 1, 1 };
  Int3 taps{ 1, 1, 1 };

  /** Those of the indices along x, then along y, and then along z. */
  std::vector<SplineSpan> spans{};
};

/** Of the logarithms that count. Each is shared between the two nearest bins. */
struct BiasHistogram
{
  float              lowest;
  float              binWidth;
  std::vector<float> counts;
};

/** For one control point of Lee, Wolberg and Shin's fit. Its value is the ratio of the two. */
struct ControlSums
{
  float values;
  float weights;
};

/** An image on the device, whose logarithms the host corrects in iterations. Members may throw GpuUnavailable. */
class BiasSession
{
public:
  virtual ~BiasSession() = default;

  /** ITK places a pixel on the lattice in one way to fit the field, and in another to evaluate it. */
  virtual void
  SetLattice(const SplineAxes & forFitting, const SplineAxes & forValues) = 0;

  /** Of the logarithms, less the field so far. */
  virtual BiasHistogram
  CountLogarithms() = 0;

  /** Fits what separates those from their sharpened values, which are given for each of the last histogram's bins. */
  virtual std::vector<ControlSums>
  Fit(const std::vector<float> & sharpened) = 0;

  /** Returns how much the field has changed: the coefficient of variation of the old one over the new. */
  virtual float
  SetField(const std::vector<float> & controls) = 0;
};

struct BiasFitting
{
  int bins;

  /** ITK gives each an equal share of the pixels, and adds up their sums in the end. */
  int workUnits;

  /** Of the last and largest lattice. */
  Grid lattice;

  /** Runs all iterations, and returns that lattice's values. */
  std::function<std::vector<float>(BiasSession &)> iterate;
};

/** The lattice of the field's logarithm. Only the pixels of a positive weight count. `weights` may be null. */
Step
BiasLatticeStep(const Plan & image, const Plan & weights, const BiasFitting & fitting);

/** The spline of a lattice on a grid, or its exponential. */
Plan
SplineField(const Plan & lattice, const Grid & grid, const SplineAxes & axes, bool exponentiates);
} // namespace cudafilters::internal

#endif
