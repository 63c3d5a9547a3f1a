#ifndef itkCudaSharpening_h
#define itkCudaSharpening_h

#include "cuda/bias/Bias.h"

namespace cudafilters::internal
{
/** Internal. For each bin, the value to expect of its pixels once a Gaussian blur of the histogram is undone. See Sled,
 * Zijdenbos and Evans, "A nonparametric method for automatic correction of intensity nonuniformity in MRI data", 1998.
 */
std::vector<float>
Sharpen(const BiasHistogram & histogram, float fullWidth, float wienerNoise);
} // namespace cudafilters::internal

#endif
