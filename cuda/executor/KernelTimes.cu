#include "cuda/executor/KernelTimes.h"

#include "cuda/executor/ResidentRun.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Memory.h"
#include "cuda/runtime/Queues.cuh"

namespace cudafilters::internal
{
std::vector<double>
TimeKernels(const Graph & graph, const View & input, const View & output, int runs)
{
  const DeviceScope scope;
  const ResidentRun resident(graph);
  const std::size_t outputOffset = RoundUp(input.Bytes(), Layout::Alignment);
  const std::size_t scratchOffset = outputOffset + RoundUp(output.Bytes(), Layout::Alignment);
  const Block       memory = AllocateDeviceMemory(scratchOffset + resident.ScratchBytes());
  std::byte *       result = memory.get() + outputOffset;
  std::byte *       scratch = memory.get() + scratchOffset;

  const std::shared_ptr<Queues> queues = BorrowQueues();
  cudaStream_t                  stream = queues->compute.GetStream();
  resident.Prepare(scratch, stream);
  EnqueueCopy(memory.get(), input.data, input.Bytes(), cudaMemcpyHostToDevice, stream);

  std::vector<double> times;
  Event               before(cudaEventDefault);
  Event               after(cudaEventDefault);
  for (int run = 0; run < runs; ++run)
  {
    before.Record(stream);
    resident.Enqueue({ memory.get() }, { result }, scratch, stream);
    after.Record(stream);
    after.Wait();
    times.push_back(after.MillisecondsSince(before));
  }
  EnqueueCopy(output.data, result, output.Bytes(), cudaMemcpyDeviceToHost, stream);
  queues->compute.Finish();
  return times;
}
} // namespace cudafilters::internal
