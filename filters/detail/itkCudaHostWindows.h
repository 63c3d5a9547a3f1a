#ifndef itkCudaHostWindows_h
#define itkCudaHostWindows_h

#include "cuda/diffusion/Diffusion.h"
#include "itkProcessObject.h"

/** Internal. The few cases in which no algorithm of ITK's gives one defined answer, so that the CPU repeats the
 * GPU's. Each function fills the output on the filter's threads, reports progress and heeds an abort. Images have one
 * channel, and the input holds all of the image that is within reach. */
namespace cudafilters::internal
{
/** Adds up each window by itself, in memory order. It shrinks at the input's edge. */
void
BoxMeanOnHost(itk::ProcessObject & filter, const View & input, const Extent & radius, const View & output);

/** Whether a difference just below the table's limit leads ITK to the entry past its end. */
bool
MayReadPastTable(const RangeWeights & range, PixelType type);

void
BilateralOnHost(itk::ProcessObject & filter,
                const View &         input,
                const Weights &      domain,
                const RangeWeights & range,
                const View &         output);

/** Uses CastPixel. The compiler's cast of a real beyond `uint32` differs between vectorized and scalar code. */
void
CastOnHost(itk::ProcessObject & filter, const View & input, const View & output);
} // namespace cudafilters::internal

#endif
