#ifndef itkCudaBiasPlans_h
#define itkCudaBiasPlans_h

#include "cuda/bias/Bias.h"

/** Internal. N4BiasFieldCorrectionImageFilter. */
namespace cudafilters::internal
{
/** The control points of the spline that is the field's logarithm. */
struct BiasLattice
{
  Grid               grid{};
  std::vector<float> values{};
};

/** The values of ITK's getters. */
struct BiasProgress
{
  unsigned int level = 0;
  unsigned int elapsedIterations = 0;
  float        convergence = 0;
  BiasLattice  lattice{};
};

struct BiasRule
{
  int                       dimension;
  Extent                    controlPoints;
  Extent                    levels;
  std::vector<unsigned int> iterations;
  int                       splineOrder;
  unsigned int              bins;
  float                     wienerNoise;
  float                     fullWidth;
  float                     convergenceThreshold;
  int                       workUnits;
  /** A filter that has run before goes on from its last lattice. */
  BiasLattice earlier{};
};

/** Gets the progress after each iteration, and once more when all have ended. */
using BiasObserver = std::function<void(const BiasProgress &, bool hasEnded)>;

/** The grid of the last lattice. */
Grid
LatticeGridOf(const Grid & image, const BiasRule & rule);

/** Fills an image of `float` in host memory with what plans::BiasField would give for the logarithm. */
void
EvaluateOnHost(const BiasLattice & lattice, const Grid & grid, int dimension, int splineOrder, float * logarithms);

namespace plans
{
/** The last lattice. Only the pixels count where `counted` is not zero and `confidence` positive; each may be null. */
Plan
FitBias(const Plan &     image,
        const Plan &     counted,
        const Plan &     confidence,
        const BiasRule & rule,
        BiasObserver     observer);

/** The field on any grid, or its logarithm. The lattice spans that grid's pixels, wherever they lie. */
Plan
BiasField(const Plan & lattice, const Grid & grid, int dimension, int splineOrder, bool exponentiates);
} // namespace plans
} // namespace cudafilters::internal

#endif
