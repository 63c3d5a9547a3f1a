// Steps with kernels of their own. It is built for the card and for the emulator, which must agree.
#include "cuda/device/PerPixel.cuh"
#include "cuda/executor/Executor.h"
#include "cuda/pixel/Copy.h"
#include "cuda/pixel/Pointwise.h"
#include "cuda/runtime/Settings.h"

#include <gtest/gtest.h>
#include <numeric>

namespace cudafilters::internal
{
namespace
{
using Word = unsigned int;
using Words = std::vector<Word>;

constexpr Word AllLanes = ~0U;
constexpr int  Threads = 96;

class Kernel : public testing::Test
{
protected:
  void
  SetUp() override
  {
    if (!GetDeviceInfo().problem.empty())
    {
      GTEST_SKIP() << "needs a real card";
    }
    GlobalTuning().chunkBytes = GlobalTuning().bandBytes = 3000;
    SetMemoryLimit(0);
  }

  static Words
  Ramp(const Region & region)
  {
    Words values(Volume(region.Size()));
    std::iota(values.begin(), values.end(), 0);
    return values;
  }

  /** Gives each source a ramp, and returns the whole results. */
  std::vector<Words>
  Evaluate(const Plans & sources, const Plans & results)
  {
    std::vector<Words> buffers;
    const auto         viewsOf = [&](const Plans & plans) {
      std::vector<View> views;
      for (const Plan & plan : plans)
      {
        views.push_back(View::Interleaved(buffers.emplace_back(Ramp(plan->domain)).data(), plan->format, plan->domain));
      }
      return views;
    };
    const std::vector<View> outputs = viewsOf(results);
    const DeviceScope       scope;
    execution = Execute({ sources, results }, viewsOf(sources), outputs, [](double) {});
    buffers.resize(results.size());
    return buffers;
  }

  Execution    execution;
  const Region whole{ {}, { 32, 24, 20 } };
  const Plan   source = Source({ PixelType::UInt32 }, whole, { 1, 1, 1 });
};

Plan
WithKernel(Step step, const std::function<void(const Operands &)> & enqueue, int phases = 1)
{
  step.prepare = [=](const DeviceLimits &) {
    Launcher launcher{ "test", PerPixelCost, { 1, 1, 1 }, enqueue };
    launcher.phases = phases;
    return launcher;
  };
  return ToPlan(std::move(step));
}

/** A global step, in which each thread of whole blocks has one word. */
Plan
OverAllWords(const Plan & input, void (*kernel)(const Word *, Word *))
{
  Step step = StepAfter(input);
  step.scope = Scope::Global;
  return WithKernel(step, [kernel](const Operands & operands) {
    Launch(kernel,
           { Volume(operands.input.region.Size()) / Threads, Threads, 4 },
           operands.stream,
           reinterpret_cast<const Word *>(operands.input.data),
           reinterpret_cast<Word *>(operands.output.data));
  });
}

__device__ Word
GlobalIndex()
{
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void
Vote(const Word * input, Word * output)
{
  const Word value = input[GlobalIndex()];
  const Word odd = __ballot_sync(AllLanes, static_cast<int>(value % 2));
  const Word either = __any_sync(AllLanes, static_cast<int>(value % 64 == 5)) +
                      2 * __all_sync(AllLanes, static_cast<int>(value % 64 != 40));

  // The two halves of the warp go their own ways.
  output[GlobalIndex()] = value % 2 == 1 ? __match_any_sync(odd, value % 32 / 8) : __ballot_sync(~odd, 1) + either;
}

TEST_F(Kernel, LanesVote)
{
  const Words votes = Evaluate({ source }, { OverAllWords(source, Vote) }).front();
  for (Word i = 0; i < votes.size(); ++i)
  {
    ASSERT_EQ(votes[i], i % 2 == 1 ? 0xAAU << i % 32 / 8 * 8 : 0x5555'5555 + (i % 64 < 32 ? 3 : 0)) << i;
  }
}

__global__ void
ScanWarps(const Word * input, Word * output)
{
  Word sum = input[GlobalIndex()];
  for (Word distance = 1; distance < WarpSize; distance *= 2)
  {
    const Word before = __shfl_up_sync(AllLanes, sum, distance);
    sum += threadIdx.x % WarpSize >= distance ? before : 0;
  }
  const Word total = __shfl_sync(AllLanes, sum, WarpSize - 1);
  output[GlobalIndex()] = total - __shfl_down_sync(AllLanes, __shfl_xor_sync(AllLanes, sum, 31), 1);
}

TEST_F(Kernel, LanesShuffle)
{
  const Words sums = Evaluate({ source }, { OverAllWords(source, ScanWarps) }).front();
  const Words ramp = Ramp(whole);
  for (Word i = 0; i < sums.size(); ++i)
  {
    const Word * first = &ramp[i - i % 32];
    ASSERT_EQ(sums[i], std::accumulate(first + 32 - std::min(i % 32 + 1, 31U), first + 32, 0U)) << i;
  }
}

/** Each thread draws two tickets, the second in a loop that has to retry if another thread comes between. */
__global__ void
DrawTickets(const Word * /*input*/, Word * output)
{
  Word * counter = SharedMemory<Word>();
  if (threadIdx.x == 0)
  {
    *counter = 0;
  }
  __syncthreads();
  const Word first = atomicAdd(counter, 1U);
  Word       second = first + 1;
  for (Word seen = 0; (seen = atomicCAS(counter, second, second + 1)) != second;)
  {
    second = seen;
  }
  output[GlobalIndex()] = first << 16 | second;
}

TEST_F(Kernel, AtomicsInterleaveAndLoseNothing)
{
  const Words pairs = Evaluate({ source }, { OverAllWords(source, DrawTickets) }).front();
  Words       tickets;
  std::for_each_n(
    pairs.begin(), Threads, [&](Word pair) { tickets.insert(tickets.end(), { pair >> 16, pair & 0xFFFF }); });
  std::sort(tickets.begin(), tickets.end());
  EXPECT_EQ(tickets, Ramp({ {}, { std::int64_t{ 2 } * Threads, 1, 1 } }));
  EXPECT_TRUE(std::any_of(pairs.begin(), pairs.end(), [](Word pair) { return (pair & 0xFFFF) > (pair >> 16) + 1; }));
}

__global__ void
RaiseToMaximum(const Word * input, Word * maximum, int phase)
{
  if (phase == 0)
  {
    atomicExch(maximum, 0U);
    return;
  }
  atomicMax(maximum, input[GlobalIndex()]);
}

Plan
Maximum(const Plan & input)
{
  const auto enqueue = [](const Operands & operands) {
    Launch(RaiseToMaximum,
           { Volume(operands.input.region.Size()) / Threads, Threads },
           operands.stream,
           reinterpret_cast<const Word *>(operands.input.data),
           reinterpret_cast<Word *>(operands.output.data),
           operands.phase);
  };
  return WithKernel(ScalarStep({ input }, input->format), enqueue, 2);
}

TEST_F(Kernel, AScalarServesLaterStepsAndIsAResultToo)
{
  const Plan other = Source(source->format, whole, source->spacing);
  const Plan sum = Combine(Operation::Add, source, other);
  const Plan maximum = Maximum(sum);
  Words      expected = Ramp(whole);
  std::transform(
    expected.begin(), expected.end(), expected.begin(), [top = expected.back()](Word i) { return 2 * (top - i); });

  const std::size_t bytes = sizeof(Word) * expected.size();
  for (const std::size_t limit : { std::size_t{ 0 }, bytes * 3 / 2 })
  {
    SetMemoryLimit(limit);
    EXPECT_EQ(Evaluate({ source, other }, { Combine(Operation::Subtract, maximum, sum), maximum }),
              (std::vector<Words>{ expected, { expected.front() } }));
    EXPECT_EQ(execution.tiles > 1, limit > 0);
    EXPECT_EQ(execution.uploadedBytes == 2 * bytes && execution.downloadedBytes == bytes + sizeof(Word), limit == 0);
  }
}

struct EverySecond
{
  Pixels input;
  Int3   origin;

  __device__ Word
  operator()(const Int3 & at) const
  {
    return input.At<Word>(origin + at + at);
  }
};

TEST_F(Kernel, AStepHasItsOwnGridInAnyTile)
{
  Step step = StepAfter(source);
  step.domain.end = DivideUp(whole.end, { 2, 2, 2 });
  step.toInputs = GridMap{ {}, { { 2, 0, 0 }, { 0, 2, 0 }, { 0, 0, 2 } } };
  const Plan halved = WithKernel(step, [](const Operands & operands) {
    const View & output = operands.output;
    LaunchPerPixel(
      output, operands.stream, EverySecond{ Pixels(operands.input, output), Convert<int>(output.region.begin) });
  });
  Words      expected;
  ForEachIndex(step.domain,
               [&](const Index & at) { expected.push_back(2 * (at.x + whole.end.x * (at.y + whole.end.y * at.z))); });
  for (const std::size_t limit : { 0, 6000 })
  {
    SetMemoryLimit(limit);
    EXPECT_EQ(Evaluate({ source }, { halved }).front(), expected);
    EXPECT_EQ(execution.tiles > 1, limit > 0);
  }
}

TEST_F(Kernel, IterationsReuseTheirBuffers)
{
  const Plan one = Constant(PixelType::UInt32, PixelValue::Of(1U));
  Plan       plan = source;
  for (int iteration = 0; iteration < 50; ++iteration)
  {
    plan = Combine(Operation::Add, plan, one);
  }
  Words expected = Ramp(whole);
  std::iota(expected.begin(), expected.end(), 50);
  ReleaseMemory();
  EXPECT_EQ(Evaluate({ source }, { plan }).front(), expected);
  EXPECT_LT(GetMemoryUsage().deviceBytes, 25 * sizeof(Word) * expected.size());
}
} // namespace
} // namespace cudafilters::internal
