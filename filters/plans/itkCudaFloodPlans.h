#ifndef itkCudaFloodPlans_h
#define itkCudaFloodPlans_h

#include "cuda/flood/Reconstruction.h"
#include "cuda/flood/Watershed.h"
#include "cuda/labels/Extrema.h"

/** Internal. Grey reconstruction, regional extrema and the watershed. */
namespace cudafilters::internal::plans
{
using internal::FillBasins;
using internal::KeepExtrema;
using internal::MarkExtrema;
using internal::Reconstruct;
using internal::Watershed;
using internal::WatershedFromMinima;

/** HMaxima for a dilation, and HMinima for an erosion. */
inline Plan
HExtrema(const Plan & input, Morphology operation, double height, int dimension, Connectivity connectivity)
{
  return ReconstructShifted(
    input, operation == Morphology::Dilate ? -height : height, operation, dimension, connectivity);
}
} // namespace cudafilters::internal::plans

#endif
