#ifndef itkCudaWorkUnits_h
#define itkCudaWorkUnits_h

#include "cuda/core/Geometry.h"
#include "itkMultiThreaderBase.h"

/** Internal. How ITK shares out its work, which decides the order of its sums. */
namespace cudafilters::internal
{
/** Those of a new filter. */
inline int
DefaultWorkUnits()
{
  return static_cast<int>(itk::MultiThreaderBase::New()->GetNumberOfWorkUnits());
}

/** ITK cuts the last axis that is longer than a pixel. Only the last piece may be smaller than this. */
inline std::int64_t
PixelsPerPiece(const Extent & size, int workUnits)
{
  const std::int64_t length = size.z > 1 ? size.z : size.y > 1 ? size.y : size.x;
  return Volume(size) / std::max<std::int64_t>(length, 1) * DivideUp<std::int64_t>(length, std::max(workUnits, 1));
}

/** What so many seconds of work for one core take on all of ITK's threads. */
inline double
OnAllThreads(double seconds)
{
  return seconds / itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
}
} // namespace cudafilters::internal

#endif
