// How the library behaves in someone else's process.
#include "cuda/core/Tuning.h"
#include "cuda/runtime/Context.h"
#include "test/emulator/Faults.h"
#include "test/support/Test.h"

#include <dlfcn.h>
#include <future>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace cudafilters::test
{
namespace
{
/** Calls the driver, as a program with CUDA code of its own would. */
template <typename... TArguments>
void
CallDriver(const char * name, TArguments... arguments)
{
  static void * const driver = dlopen("libcuda.so.1", RTLD_NOW);
  ASSERT_EQ(reinterpret_cast<int (*)(TArguments...)>(dlsym(driver, name))(arguments...), 0) << name;
}

class Guest : public testing::Test
{
protected:
  /** Counts the reports before the end, and aborts at the first that `wantsAbort`. */
  static void
  Watch(const Pipeline & pipeline, int & reports, const std::function<bool()> & wantsAbort)
  {
    itk::ProcessObject & filter = pipeline.Last();
    filter.AddObserver(itk::ProgressEvent(), [&filter, &reports, wantsAbort](const itk::EventObject &) {
      reports += filter.GetProgress() < 1 ? 1 : 0;
      filter.SetAbortGenerateData(wantsAbort());
    });
  }

  const AnyImage m_Input = RandomImage({ PixelType::Int16 }, { 70, 50, 20 });
  const Steps    m_Median{ { "Median" } };
};

TEST_F(Guest, UsesOnlyTheChosenCardAndLeavesTheCallersCurrent)
{
  if (!IsEmulated())
  {
    GTEST_SKIP() << "needs the emulated device's two cards";
  }
  const auto inNewProcess = [this] {
    setenv("CUDAFILTERS_CARD", "1", 1);
    for (const int callers : { -1, 0, 1 })
    {
      *EmulatedCurrentCard() = callers;
      EXPECT_TRUE(EqualsItk(m_Median, m_Input));
      ReleaseMemory();
      EXPECT_EQ(*EmulatedCurrentCard(), callers);
    }
    EXPECT_EQ(emulatedFaults.usedCards, 0b10U);
    EXPECT_EQ(GetDeviceInfo().card, 1);
    EXPECT_NO_THROW(SetCard(1));
    EXPECT_THROW(SetCard(0), std::logic_error);
    ExitWithVerdict();
  };
  UseFreshProcesses();
  EXPECT_EXIT(inNewProcess(), testing::ExitedWithCode(0), "");
}

TEST_F(Guest, LeavesTheCallersOwnContextCurrent)
{
  if (IsEmulated())
  {
    GTEST_SKIP() << "needs a real driver";
  }
  EXPECT_TRUE(EqualsItk(m_Median, m_Input));
  void * own = nullptr;
  void * current = this;
  CallDriver("cuCtxGetCurrent", &current);
  EXPECT_EQ(current, nullptr);

  CallDriver("cuCtxCreate_v2", &own, 0U, 0);
  EXPECT_TRUE(EqualsItk(m_Median, m_Input));
  ReleaseMemory();
  CallDriver("cuCtxGetCurrent", &current);
  EXPECT_EQ(current, own);
  CallDriver("cuCtxDestroy_v2", own);
}

/** A copy to the card by the program itself, which waits behind other work. */
class LateCopy
{
public:
  explicit LateCopy(const AnyImage & image)
    : m_Copy(image.Allocated())
  {
    const DeviceScope scope;
    if (IsEmulated())
    {
      EnqueueEmulatedCopy(m_Copy.pixels.get(), image.pixels.get(), image.GetView().Bytes());
      return;
    }
    constexpr unsigned int nonBlocking = 1;
    void (*const stall)(void *) = [](void *) { std::this_thread::sleep_for(std::chrono::milliseconds(500)); };
    CallDriver("cuMemAlloc_v2", &m_OnCard, image.GetView().Bytes());
    CallDriver("cuStreamCreate", &m_Stream, nonBlocking);
    CallDriver("cuLaunchHostFunc", m_Stream, stall, m_OnCard);
    CallDriver("cuMemcpyHtoDAsync_v2", m_OnCard, image.pixels.get(), image.GetView().Bytes(), m_Stream);
  }

  AnyImage
  Arrived() const
  {
    const DeviceScope scope;
    WaitForCallersWork();
    if (!IsEmulated())
    {
      CallDriver("cuMemcpyDtoH_v2", m_Copy.pixels.get(), m_OnCard, m_Copy.GetView().Bytes());
      CallDriver("cuStreamDestroy_v2", m_Stream);
      CallDriver("cuMemFree_v2", m_OnCard);
    }
    return m_Copy;
  }

private:
  AnyImage m_Copy;
  void *   m_OnCard = nullptr;
  void *   m_Stream = nullptr;
};

TEST_F(Guest, SparesAFreedResultThatTheCallerStillCopies)
{
  const AnyImage expected = FilterWithItk(m_Median, m_Input);
  const Steps    other{ { "GrayscaleDilate" } };
  FilterOnDevice(other, m_Input); // Loading a kernel would wait for the card by itself.

  AnyImage          result = FilterOnDevice(m_Median, m_Input).image;
  const std::byte * block = result.pixels.get();
  const LateCopy    copy(result);
  result = {};
  EXPECT_EQ(FilterOnDevice(other, m_Input).image.pixels.get(), block);
  EXPECT_TRUE(AreEqual(copy.Arrived(), expected));

  const LateCopy beforeRelease(FilterOnDevice(m_Median, m_Input).image);
  ReleaseMemory();
  EXPECT_TRUE(AreEqual(beforeRelease.Arrived(), expected));
}

TEST_F(Guest, SparesItsOwnOutputThatTheCallerStillCopies)
{
  for (const DeviceMode next : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    const AnyImage input = m_Input.Channel(0);
    const Pipeline pipeline(m_Median, input, Classes::Cuda);
    const LateCopy copy(pipeline.Update());
    std::memset(input.pixels.get(), 0, input.GetView().Bytes());
    pipeline.SetDeviceMode(next);
    EXPECT_TRUE(AreEqual(pipeline.Update(), input));
    EXPECT_TRUE(AreEqual(copy.Arrived(), FilterWithItk(m_Median, m_Input)));
  }
}

TEST_F(Guest, WaitsForACopyToAnotherCard)
{
  if (!IsEmulated())
  {
    GTEST_SKIP() << "needs the emulated device's two cards";
  }
  const AnyImage copy = m_Input.Allocated();
  *EmulatedCurrentCard() = 1;
  EnqueueEmulatedCopy(copy.pixels.get(), FilterOnDevice(m_Median, m_Input).image.pixels.get(), copy.GetView().Bytes());
  *EmulatedCurrentCard() = -1;
  FilterOnDevice({ { "GrayscaleDilate" } }, m_Input);
  EXPECT_TRUE(AreEqual(copy, FilterWithItk(m_Median, m_Input)));
}

TEST_F(Guest, GivesAChildOnlyTheResultsInUse)
{
  const AnyImage expected = FilterWithItk(m_Median, m_Input);
  FilterOnDevice(m_Median, m_Input);
  const AnyImage kept = FilterOnDevice(m_Median, m_Input).image; // In a block that was idle before.
  std::byte *    freed = FilterOnDevice(m_Median, m_Input).image.pixels.get();

  const pid_t child = fork();
  if (child == 0)
  {
    const bool isMapped = msync(freed, 1, MS_ASYNC) == 0;
    _exit((isMapped ? 1 : 0) + (CountDifferences(kept, expected) == 0 ? 0 : 2));
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(Guest, SurvivesAResetOfTheCard)
{
  const AnyImage expected = FilterWithItk(m_Median, m_Input);
  const AnyImage earlier = FilterOnDevice(m_Median, m_Input).image;
  FilterOnDevice(m_Median, m_Input); // Leaves idle blocks and streams.
  IsEmulated() ? ResetEmulatedCard() : CallDriver("cuDevicePrimaryCtxReset_v2", 0);
  EXPECT_TRUE(AreEqual(earlier, expected));
  EXPECT_TRUE(EqualsItk(m_Median, m_Input));
  EXPECT_TRUE(EqualsItk(m_Median, earlier));
}

TEST_F(Guest, KeepsImagesAliveBeyondCudasShutdown)
{
  const auto inNewProcess = [this] {
    // Handlers run in the reverse order of their registration, so this one follows CUDA's.
    static AnyImage output;
    static AnyImage expected;
    std::atexit([] {
      const bool isIntact = CountDifferences(output, expected) == 0;
      output = {};
      ReleaseMemory();
      std::_Exit(isIntact ? 0 : 1);
    });
    expected = FilterWithItk(m_Median, m_Input);
    output = FilterOnDevice(m_Median, m_Input).image;
    std::exit(2);
  };
  UseFreshProcesses();
  EXPECT_EXIT(inNewProcess(), testing::ExitedWithCode(0), "");
}

TEST_F(Guest, CutsEvenOneSliceIntoShortLaunches)
{
  const AnyImage row = RandomImage({ PixelType::Float64 }, { 128 * 20 * GetDeviceLimits().multiprocessors, 2 });
  const Steps    mean{ WithRadius("Mean", { 3, 1, 0 }) };
  GlobalTuning().launchInstructions = 1;
  if (IsEmulated())
  {
    emulatedFaults.mostBlocksInALaunch = 0;
  }

  const Pipeline pipeline(mean, row, Classes::Cuda);
  int            reports = 0;
  Watch(pipeline, reports, [] { return false; });
  EXPECT_TRUE(AreEqual(pipeline.Update(), FilterWithItk(mean, row)));
  EXPECT_GE(reports, 19);
  if (IsEmulated())
  {
    EXPECT_LE(emulatedFaults.mostBlocksInALaunch, 2U);
  }
}

/** Either would take hours to finish on the emulated device. */
TEST_F(Guest, AbortsAHugeWindowAfterOneLaunch)
{
  for (const FilterName filter : { "Median", "Noise" })
  {
    const Pipeline pipeline({ WithRadius(filter, { 70, 70, 70 }) }, m_Input, Classes::Cuda);
    int            reports = 0;
    Watch(pipeline, reports, [&] { return pipeline.Last().GetProgress() > 0; });
    EXPECT_THROW(pipeline.Update(), itk::ProcessAborted);
    EXPECT_LE(reports, 2);
  }
}

TEST_F(Guest, AbortsWhileWaitingForAnotherThreadsMemory)
{
  SetMemoryLimit(m_Input.GetView().Bytes() * 3);
  const Pipeline holder(m_Median, m_Input, Classes::Cuda);
  const Pipeline waiter(m_Median, m_Input, Classes::Cuda);
  int            waits = 0;
  Watch(waiter, waits, [&] { return waits > 2; });

  std::string error;
  holder.Last().AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
    if (holder.Last().GetProgress() > 0 && error.empty())
    {
      error = std::async(std::launch::async, [&] { return ErrorOf([&] { waiter.Update(); }); }).get();
    }
  });
  holder.Update();
  EXPECT_PRED2(Contains, error, "aborted");
}

TEST_F(Guest, AbortsAChainOnTheCpuWithinItsFirstFilter)
{
  const Pipeline pipeline(Steps(2, WithRadius("Median", { 2, 2, 2 })), m_Input, Classes::Chain);
  pipeline.SetDeviceMode(DeviceMode::Cpu);
  float furthest = 0;
  int   reports = 0;
  Watch(pipeline, reports, [&] { return (furthest = std::max(furthest, pipeline.Last().GetProgress())) > 0; });
  EXPECT_THROW(pipeline.Update(), itk::ProcessAborted);
  EXPECT_LT(furthest, 0.5);
}
} // namespace
} // namespace cudafilters::test
