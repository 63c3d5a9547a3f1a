#include "cuda/runtime/Calls.cuh"

#include "cuda/runtime/Memory.h"

#include <atomic>
#include <cstring>

namespace cudafilters::internal
{
namespace
{
std::atomic<int> cardOfHelper{ -1 };
} // namespace

void
Check(cudaError_t status, const char * action)
{
  if (status == cudaSuccess)
  {
    return;
  }
  // Even asking for an error's text would start the driver in this process.
  struct Text
  {
    char letters[200] = "the card's process has ended";
  } text;
  CallCuda(text, [status](Text * answer) {
    std::strncpy(answer->letters, cudaGetErrorString(status), sizeof(answer->letters) - 1);
    return status;
  });
  const std::string message = std::string("CUDA could not ") + action + ": " + text.letters;
  if (status == cudaErrorMemoryAllocation)
  {
    throw OutOfDeviceMemory(message);
  }
  throw DeviceError(message);
}

cudaError_t
SelectCardOfHelper(int card)
{
  const cudaError_t status = cudaSetDevice(card);
  cardOfHelper = status == cudaSuccess ? card : -1;
  return status;
}

void
EnterCardOfHelper()
{
  thread_local bool hasEntered = false;
  hasEntered = hasEntered || (cardOfHelper >= 0 && cudaSetDevice(cardOfHelper) == cudaSuccess);
}

void
EnqueueCopy(void * to, const void * from, std::size_t bytes, cudaMemcpyKind direction, cudaStream_t stream)
{
  const bool                isUpload = direction == cudaMemcpyHostToDevice;
  const CardProcess * const helper = CardProcess::OfThisThread();
  void * const              shared = helper != nullptr ? helper->AddressInHelper(isUpload ? from : to) : nullptr;
  if (helper == nullptr || shared != nullptr)
  {
    to = shared != nullptr && !isUpload ? shared : to;
    from = shared != nullptr && isUpload ? shared : from;
    Check(CallCuda([=] { return cudaMemcpyAsync(to, from, bytes, direction, stream); }), "copy memory");
    return;
  }

  const Block staged = AllocateStagingMemory(bytes);
  if (isUpload)
  {
    std::memcpy(staged.get(), from, bytes);
  }
  EnqueueCopy(isUpload ? to : staged.get(), isUpload ? staged.get() : from, bytes, direction, stream);
  Check(FinishStream(stream), "copy memory");
  if (!isUpload)
  {
    std::memcpy(to, staged.get(), bytes);
  }
}

cudaError_t
FinishStream(cudaStream_t stream)
{
  return CallCuda([stream] { return cudaStreamSynchronize(stream); });
}

void
CopyToHostAndWait(void * to, const void * from, std::size_t bytes, cudaStream_t stream)
{
  EnqueueCopy(to, from, bytes, cudaMemcpyDeviceToHost, stream);
  Check(FinishStream(stream), "finish its work");
}
} // namespace cudafilters::internal
