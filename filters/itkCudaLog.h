#ifndef itkCudaLog_h
#define itkCudaLog_h

#include "itkCudaFilterBase.h"

namespace cudafilters::internal
{
/** Writes a run's line where CUDAFILTERS_LOG or `cudafilters exec` asks for it. */
void
LogRun(const itk::ProcessObject & filter, const RunReport & report);
} // namespace cudafilters::internal

#endif
