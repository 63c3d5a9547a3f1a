#include "cuda/runtime/KernelTimes.h"

#include "cuda/runtime/Copy.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Executor.h"
#include "cuda/runtime/Memory.h"
#include "cuda/runtime/Queues.cuh"
#include "cuda/runtime/Wavefront.h"

namespace cudafilters::internal
{
std::vector<double>
TimeKernels(const Plan & plan, const View & input, const View & output, int runs)
{
  const DeviceScope             scope;
  const Stage                   stage(InOrder(plan->inputs.empty() ? Copy(plan) : plan), GetDeviceLimits());
  const Block                   memory = AllocateDeviceMemory(stage.Footprint(output.region.Size()));
  const std::shared_ptr<Queues> queues = BorrowQueues();
  cudaStream_t                  stream = queues->compute.GetStream();
  const auto copy = [stream](void * to, const void * from, std::size_t bytes, cudaMemcpyKind direction) {
    if (bytes > 0)
    {
      Check(cudaMemcpyAsync(to, from, bytes, direction, stream), "copy pixels");
    }
  };

  // With no transfer to overlap, bands are as thick as a launch may be.
  Tuning resident = GlobalTuning();
  resident.bandBytes = stage.Footprint(output.region.Size());
  const Wavefront start(stage, output.region, memory.get(), resident);
  copy(memory.get(), stage.Tables().data(), stage.Tables().size(), cudaMemcpyHostToDevice);
  copy(start.Input().data, input.data, input.Bytes(), cudaMemcpyHostToDevice);

  std::vector<double> times;
  Event               before(cudaEventDefault);
  Event               after(cudaEventDefault);
  for (int run = 0; run < runs; ++run)
  {
    Wavefront wavefront = start;
    before.Record(stream);
    while (!wavefront.IsComplete())
    {
      wavefront.Advance(input.Bytes(), stream);
    }
    after.Record(stream);
    after.Wait();
    times.push_back(after.MillisecondsSince(before));
  }
  copy(output.data, start.Output().data, output.Bytes(), cudaMemcpyDeviceToHost);
  queues->compute.Finish();
  return times;
}
} // namespace cudafilters::internal
