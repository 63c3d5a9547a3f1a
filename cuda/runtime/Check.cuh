#ifndef cudafilters_Check_cuh
#define cudafilters_Check_cuh

#include "cuda/core/Errors.h"

#include <cuda_runtime.h>
#include <string>

namespace cudafilters::internal
{
/** Turns a failed CUDA call into an exception. `action` completes "CUDA could not ...". */
inline void
Check(cudaError_t status, const char * action)
{
  if (status == cudaSuccess)
  {
    return;
  }
  cudaGetLastError(); // Reported here, so the next call starts clean.
  const std::string message = std::string("CUDA could not ") + action + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation)
  {
    throw OutOfDeviceMemory(message);
  }
  throw DeviceError(message);
}
} // namespace cudafilters::internal

#endif
