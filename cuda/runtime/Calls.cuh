#ifndef cudafilters_Calls_cuh
#define cudafilters_Calls_cuh

#include "cuda/core/Errors.h"
#include "cuda/runtime/CardProcess.h"

#include <cuda_runtime.h>
#include <string>

/** Every call of CUDA goes through these functions, within a DeviceScope. They make it in the process that has the
 * card. */
namespace cudafilters::internal
{
/** Turns a failed CUDA call into an exception. `action` completes "CUDA could not ...". */
void
Check(cudaError_t status, const char * action);

/** In the card's process: the card that all later calls use, on any thread. */
cudaError_t
SelectCardOfHelper(int card);

/** In the card's process, before each call. */
void
EnterCardOfHelper();

/** CUDA keeps the error of a failed call and reports it again later. This clears it, and returns `status`. */
inline cudaError_t
ClearError(cudaError_t status)
{
  if (status != cudaSuccess)
  {
    cudaGetLastError();
  }
  return status;
}

/** Returns `call(&result)`. The call and its result may be copied to another process and back, so they must be plain
 * bytes: the call captures by value, and no address of this process. */
template <typename TResult, typename TCall>
cudaError_t
CallCuda(TResult & result, const TCall & call)
{
  CardProcess * const helper = CardProcess::OfThisThread();
  if (helper == nullptr)
  {
    return ClearError(call(&result));
  }
  struct Message
  {
    TCall       call;
    TResult     result;
    cudaError_t status;
  } message{ call, result, cudaSuccess };
  static_assert(sizeof(Message) <= CardProcess::MostMessageBytes);
  const auto serve = [](void * bytes) {
    Message & asked = *static_cast<Message *>(bytes);
    EnterCardOfHelper();
    asked.status = ClearError(asked.call(&asked.result));
  };
  if (!helper->Call(serve, &message, sizeof(message)))
  {
    return cudaErrorUnknown;
  }
  result = message.result;
  return message.status;
}

template <typename TCall>
cudaError_t
CallCuda(const TCall & call)
{
  char nothing = 0;
  return CallCuda(nothing, [call](char * /*result*/) { return call(); });
}

/** Host memory that is not pinned may be used again at once, as with cudaMemcpyAsync. Throws DeviceError. */
void
EnqueueCopy(void * to, const void * from, std::size_t bytes, cudaMemcpyKind direction, cudaStream_t stream);

/** Never throws, so that destructors can call it. */
cudaError_t
FinishStream(cudaStream_t stream);

/** Copies from the device, after the stream's earlier work. Throws DeviceError. */
void
CopyToHostAndWait(void * to, const void * from, std::size_t bytes, cudaStream_t stream);
} // namespace cudafilters::internal

#endif
