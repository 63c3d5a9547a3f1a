#ifndef cudafilters_Fit_cuh
#define cudafilters_Fit_cuh

#include "cuda/bias/Lattice.cuh"

/** Each of ITK's work units adds its own pixels to the control points, in memory order. So each pair of a unit and a
 * control point is one chain, through the pixels that the point weighs on. */
namespace cudafilters::internal
{
/** Images with a value for every pixel. Where a pixel does not count, its weight and its residual are zero. */
struct FitImages
{
  Extent  size;
  float * weights;
  float * residuals;

  /** Of the squares of a pixel's spline weights. */
  float * sums;

  FitImages(Scratch & scratch, const Extent & extent)
    : size(extent)
    , weights(scratch.Take<float>(Volume(extent)))
    , residuals(scratch.Take<float>(Volume(extent)))
    , sums(scratch.Take<float>(Volume(extent)))
  {}
};

/** Some pixels of a box, which follow each other in its memory order. */
struct ControlStretch
{
  Int3         control;
  Int3         corner;
  Unraveler    unravel;
  unsigned int first;
  unsigned int length;
};

struct FitMemory
{
  ControlStretch * stretches;
  ControlSums *    ofStretches;
  unsigned int *   stretchesBefore;
  ControlSums *    ofControls;

  FitMemory(Scratch & scratch, std::int64_t controls, std::int64_t workUnits)
    : stretches(scratch.Take<ControlStretch>(controls * workUnits))
    , ofStretches(scratch.Take<ControlSums>(controls * workUnits))
    , stretchesBefore(scratch.Take<unsigned int>(controls + 1))
    , ofControls(scratch.Take<ControlSums>(controls))
  {}
};

/** The fit of one lattice, for any residuals. */
class LatticeFit
{
public:
  /** `box` holds all pixels that count. `unitEdges` has the first pixel of each unit, and then the end of the last. */
  LatticeFit(Stream                            stream,
             const SplineAxes &                axes,
             const Lattice &                   lattice,
             const Region &                    box,
             const std::vector<unsigned int> & unitEdges,
             const FitImages &                 images,
             const FitMemory &                 memory);

  std::vector<ControlSums>
  Run(Stream stream) const;

private:
  Lattice      m_Lattice;
  FitImages    m_Images;
  FitMemory    m_Memory;
  std::int64_t m_Stretches = 0;
  std::int64_t m_Pixels = 0;
};
} // namespace cudafilters::internal

#endif
