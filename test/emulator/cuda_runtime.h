#ifndef cudafilters_emulator_cuda_runtime_h
#define cudafilters_emulator_cuda_runtime_h

/** Stands in for CUDA's header, so that a host compiler can build the sources of cuda/.
 * It declares only what they use, under CUDA's names. */

#include "Intrinsics.h"

#include <functional>
#include <tuple>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier, performance-enum-size)
#define __device__
#define __global__
#define __grid_constant__
#define __host__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)

#define CUDART_VERSION 13000

enum cudaError_t
{
  cudaSuccess,
  cudaErrorIllegalAddress,
  cudaErrorInvalidDevice,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorNoDevice,
  cudaErrorNoKernelImageForDevice,
  cudaErrorNotReady,
  cudaErrorUnknown,
  cudaErrorUnsupportedPtxVersion
};

enum cudaMemcpyKind
{
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost
};

enum cudaStreamCaptureStatus
{
  cudaStreamCaptureStatusNone
};

enum
{
  cudaDevAttrComputeMode,
  cudaComputeModeExclusiveProcess,
  cudaDevAttrSingleToDoublePrecisionPerfRatio,
  cudaEnableDefault,
  cudaEventDefault,
  cudaEventDisableTiming,
  cudaFuncAttributeMaxDynamicSharedMemorySize,
  cudaHostRegisterPortable,
  cudaStreamNonBlocking
};

using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;

struct cudaDeviceProp
{
  const char * name;
  int          major;
  int          minor;
  std::size_t  totalGlobalMem;
  std::size_t  sharedMemPerBlockOptin;
  int          multiProcessorCount;
};

struct cudaFuncAttributes
{};

struct cudaLaunchConfig_t
{
  dim3         gridDim;
  dim3         blockDim;
  std::size_t  dynamicSmemBytes = 0;
  cudaStream_t stream = nullptr;
};

extern "C" {
const char *
cudaGetErrorString(cudaError_t status);
cudaError_t
cudaGetLastError();
cudaError_t
cudaDriverGetVersion(int * version);
cudaError_t
cudaGetDeviceProperties(cudaDeviceProp * properties, int device);
cudaError_t
cudaDeviceGetAttribute(int * value, int attribute, int device);
cudaError_t
cudaGetDriverEntryPointByVersion(const char * name, void ** function, unsigned int version, int flags);
cudaError_t
cudaSetDevice(int device);
cudaError_t
cudaMalloc(void ** data, std::size_t bytes);
cudaError_t
cudaFree(void * data);
cudaError_t
cudaMemGetInfo(std::size_t * free, std::size_t * total);
cudaError_t
cudaHostRegister(void * data, std::size_t bytes, unsigned int flags);
cudaError_t
cudaHostUnregister(void * data);
cudaError_t
cudaMemcpyAsync(void * to, const void * from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t
cudaStreamCreateWithFlags(cudaStream_t * stream, unsigned int flags);
cudaError_t
cudaStreamDestroy(cudaStream_t stream);
cudaError_t
cudaStreamSynchronize(cudaStream_t stream);
cudaError_t
cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags);
cudaError_t
cudaEventCreateWithFlags(cudaEvent_t * event, unsigned int flags);
cudaError_t
cudaEventDestroy(cudaEvent_t event);
cudaError_t
cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t
cudaEventElapsedTime(float * milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t
cudaEventQuery(cudaEvent_t event);
cudaError_t
cudaEventSynchronize(cudaEvent_t event);
}

namespace emulator
{
cudaError_t
Launch(const cudaLaunchConfig_t & configuration, std::function<void()> thread);
cudaError_t
LoadKernel();
} // namespace emulator

inline cudaError_t
cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus * status)
{
  *status = cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

template <typename TKernel>
cudaError_t
cudaFuncGetAttributes(cudaFuncAttributes * /*attributes*/, TKernel /*kernel*/)
{
  return emulator::LoadKernel();
}

template <typename TKernel>
cudaError_t
cudaFuncSetAttribute(TKernel /*kernel*/, int /*attribute*/, int /*value*/)
{
  return cudaSuccess;
}

template <typename... TParameters, typename... TArguments>
cudaError_t
cudaLaunchKernelEx(const cudaLaunchConfig_t * configuration,
                   void (*kernel)(TParameters...),
                   const TArguments &... arguments)
{
  return emulator::Launch(*configuration,
                          [kernel, copies = std::tuple<TParameters...>(arguments...)] { std::apply(kernel, copies); });
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier, performance-enum-size)

#endif
