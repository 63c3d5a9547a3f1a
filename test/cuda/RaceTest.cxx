// A program of its own, for the thread sanitizer, which must see every thread's code and so cannot have ITK's.
#include "cuda/core/Tuning.h"
#include "cuda/executor/Executor.h"
#include "cuda/rank/Rank.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Memory.h"
#include "cuda/runtime/Settings.h"

#include <gtest/gtest.h>
#include <thread>

namespace cudafilters::internal
{
namespace
{
struct Aborted
{};

/** A ramp is its own median. Every few runs are aborted, or start from the output of the one before. */
void
FilterRamps(int thread)
{
  const Region      region{ {}, { 600, 500 + thread, 1 } };
  const Format      format{ PixelType::UInt8 };
  const std::size_t bytes = Volume(region.Size());
  const Plan        source = Source(format, region, { 1, 1, 1 });
  const Graph       graph({ source }, { Median(source, { 1, 1, 0 }) });

  std::vector<std::byte> ramp(bytes);
  for (std::size_t i = 0; i < bytes; ++i)
  {
    ramp[i] = static_cast<std::byte>(i / region.end.x / 3 + thread);
  }
  Block previous;
  for (int run = 0; run < 12; ++run)
  {
    const DeviceScope scope;
    const Block       output = AllocateImageMemory(bytes);
    try
    {
      Execute(graph,
              { View::Interleaved(previous && run % 2 == 0 ? previous.get() : ramp.data(), format, region) },
              { View::Interleaved(output.get(), format, region) },
              [&](double share) {
                if ((run + thread) % 5 == 0 && share > 0)
                {
                  throw Aborted{};
                }
              });
      EXPECT_TRUE(std::equal(ramp.begin(), ramp.end(), output.get()));
      previous = output;
    }
    catch (const Aborted &)
    {
      ReleaseMemory();
    }
    SetMemoryLimit((run + thread) % 3 == 0 ? bytes : 6 * bytes);
    SetPinnedMemoryLimit(bytes * (run % 4) * 4);
    EXPECT_LE(GetMemoryUsage().deviceBytes, 7 * bytes);
  }
}

TEST(Races, NoneAmongEightThreadsThatShareTheExecutor)
{
  SetMemoryLimit(1 << 20);
  for (const std::size_t chunkBytes : { 20'000, 1'000'000 }) // Helper threads share only the large ones.
  {
    GlobalTuning().chunkBytes = GlobalTuning().bandBytes = chunkBytes;
    std::vector<std::thread> threads(8);
    std::generate(
      threads.begin(), threads.end(), [number = 0]() mutable { return std::thread(FilterRamps, number++); });
    std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
  }
}
} // namespace
} // namespace cudafilters::internal
