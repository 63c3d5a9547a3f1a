#ifndef itkCudaHostPixels_h
#define itkCudaHostPixels_h

#include "cuda/core/View.h"

#include <utility>

/** Internal. Questions about pixels in host memory, whose rows must be contiguous. Each reads them once, on all cores.
 */
namespace cudafilters::internal
{
struct SpecialValues
{
  bool hasNan = false;
  bool hasInfinity = false;
  bool hasZerosOfBothSigns = false;
};

/** Does not read integers. */
SpecialValues
FindSpecialValues(const View & image);

/** The lowest and the highest finite value; the wrong way round if there is none. */
std::pair<long double, long double>
FindRange(const View & image);

/** The largest power of two of which every finite value is a multiple. */
double
FindQuantum(const View & image);

/** Whether `double` holds every sum and difference of sums of these pixels, so that the order of adding cannot matter.
 */
bool
AreSumsExact(const View & image);
} // namespace cudafilters::internal

#endif
