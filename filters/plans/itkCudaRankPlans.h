#ifndef itkCudaRankPlans_h
#define itkCudaRankPlans_h

#include "cuda/rank/Rank.h"

/** Internal. What ITK computes: one function for each filter, which its class and its entry in the table both call.
 *
 * Pixel types are those of the input plans, or arguments; a PixelValue is of the input's type unless the function says
 * otherwise. The caller casts the result to its output's type. A function throws GpuUnavailable for what it leaves to
 * ITK, errors included. Where a function of the kernel library already is the whole filter, it is only named here. */
namespace cudafilters::internal::plans
{
using internal::BinaryMedian;
using internal::Median;
using internal::Rank;
} // namespace cudafilters::internal::plans

#endif
