#include "cuda/executor/KernelTimes.h"

#include "cuda/executor/ResidentRun.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Memory.h"
#include "cuda/runtime/Queues.cuh"

#include <utility>

namespace cudafilters::internal
{
std::vector<double>
TimeKernels(const Graph & graph, const std::vector<View> & inputs, const std::vector<View> & outputs, int runs)
{
  const DeviceScope        scope;
  const ResidentRun        resident(graph);
  std::size_t              bytes = RoundUp(resident.ScratchBytes(), Layout::Alignment);
  std::vector<std::size_t> offsets;
  for (const std::vector<View> * views : { &inputs, &outputs })
  {
    for (const View & view : *views)
    {
      offsets.push_back(std::exchange(bytes, bytes + RoundUp(view.Bytes(), Layout::Alignment)));
    }
  }
  const Block memory = AllocateDeviceMemory(bytes);
  std::byte * scratch = memory.get();

  const std::shared_ptr<Queues> queues = BorrowQueues();
  cudaStream_t                  stream = queues->compute.GetStream();
  resident.Prepare(scratch, stream);
  std::vector<const void *> sources;
  std::vector<void *>       results;
  for (const View & input : inputs)
  {
    std::byte * const source = scratch + offsets[sources.size()];
    EnqueueCopy(source, input.data, input.Bytes(), cudaMemcpyHostToDevice, stream);
    sources.push_back(source);
  }
  while (results.size() < outputs.size())
  {
    results.push_back(scratch + offsets[inputs.size() + results.size()]);
  }

  std::vector<double> times;
  Event               before(cudaEventDefault);
  Event               after(cudaEventDefault);
  for (int run = 0; run < runs; ++run)
  {
    before.Record(stream);
    resident.Enqueue(sources, results, scratch, stream);
    after.Record(stream);
    after.Wait();
    times.push_back(after.MillisecondsSince(before));
  }
  for (std::size_t i = 0; i < outputs.size(); ++i)
  {
    EnqueueCopy(outputs[i].data, results[i], outputs[i].Bytes(), cudaMemcpyDeviceToHost, stream);
  }
  queues->compute.Finish();
  return times;
}
} // namespace cudafilters::internal
