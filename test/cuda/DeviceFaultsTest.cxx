#include "itkOutputWindow.h"
#include "test/emulator/Faults.h"
#include "test/support/Test.h"

namespace cudafilters::test
{
namespace
{
class Warnings : public itk::OutputWindow
{
public:
  using Self = Warnings;
  using Pointer = itk::SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  void
  DisplayText(const char * more) override
  {
    text += more;
  }

  std::string text;
};

class DeviceFaults : public testing::Test
{
protected:
  void
  SetUp() override
  {
    if (!IsEmulated())
    {
      GTEST_SKIP() << "faults are injected on the emulated device";
    }
    ReleaseMemory();
    m_Healthy = emulatedFaults;
    itk::OutputWindow::SetInstance(m_Warnings);
  }

  /** Nothing leaks, the input is untouched, and the next filter works. */
  void
  TearDown() override
  {
    if (IsEmulated())
    {
      itk::OutputWindow::SetInstance(m_Window);
      ExpectNothingHeld();
      emulatedFaults = m_Healthy;
      SetDefaultDeviceMode(DeviceMode::Gpu);
      EXPECT_TRUE(EqualsItk(m_Median, m_Input));
    }
  }

  void
  ExpectNothingHeld() const
  {
    ReleaseMemory();
    EXPECT_EQ(GetMemoryUsage().pinnedBytes + GetMemoryUsage().deviceBytes, 0U);
    EXPECT_EQ(emulatedFaults.pinnedBytes, 0U);
    EXPECT_TRUE(AreEqual(m_Input, MakeInput()));
  }

  /** Calls `check` with each allocation, registration, copy and launch of a run set to fail in turn. */
  void
  FailEachCall(const std::function<void(const Steps &, const AnyImage & expected)> & check)
  {
    UseSmallBands(3000);
    const std::vector<std::pair<Steps, std::size_t>> runs{
      { { WithBall("WhiteTopHat", { 1, 1, 1 }, 3) }, 0 },
      { { WithSigma("SmoothingRecursiveGaussian", 2) }, 100'000 }, // In several stages and tiles.
      { { m_Median.front(), WithBall("BinaryDilate", { 1, 1, 1 }, 3) }, 0 }
    };
    for (const auto & [steps, limit] : runs)
    {
      SetMemoryLimit(limit);
      const AnyImage expected = FilterWithItk(steps, m_Input);
      long           calls = 0;
      for (; emulatedFaults.callsUntilFailure < 0 && !HasFailure(); ++calls)
      {
        SCOPED_TRACE("call " + std::to_string(calls) + " of " + std::string(steps.front().GetFilter().name));
        emulatedFaults.callsUntilFailure = calls;
        m_Warnings->text.clear();
        check(steps, expected);
        ExpectNothingHeld();
        EXPECT_EQ(emulatedFaults.freeBytes, m_Healthy.freeBytes);
      }
      EXPECT_GT(calls, 10);
      emulatedFaults.callsUntilFailure = -1;
    }
  }

  static AnyImage
  MakeInput()
  {
    return RandomImage({ PixelType::Int16 }, { 30, 20, 10 });
  }

  const AnyImage m_Input = MakeInput();
  const Steps    m_Median{ { "Median" } };

  EmulatedFaults                   m_Healthy;
  const itk::OutputWindow::Pointer m_Window = itk::OutputWindow::GetInstance();
  const Warnings::Pointer          m_Warnings = Warnings::New();
};

TEST_F(DeviceFaults, AutoModeGivesItksPixelsAndWarns)
{
  SetDefaultDeviceMode(DeviceMode::Auto);
  GetDeviceInfo();
  FailEachCall([this](const Steps & steps, const AnyImage & expected) {
    const auto [image, report, measures] = FilterOnDevice(steps, m_Input);
    EXPECT_TRUE(AreEqual(image, expected)) << report;
    EXPECT_EQ(Contains(m_Warnings->text, "using the CPU instead"), !report.ranOnGpu) << report;
  });
}

TEST_F(DeviceFaults, GpuModeGivesItksPixelsOrThrowsAndThenWorks)
{
  FailEachCall([this](const Steps & steps, const AnyImage & expected) {
    const Pipeline pipeline(steps, m_Input, steps.size() > 1 ? Classes::Chain : Classes::Cuda);
    try
    {
      pipeline.Update();
    }
    catch (const itk::ExceptionObject & error)
    {
      EXPECT_PRED2(Contains, error.what(), "CUDA could not");
    }
    EXPECT_TRUE(AreEqual(pipeline.Update(), expected));
    EXPECT_TRUE(pipeline.LastCuda().GetLastRun().ranOnGpu);
  });
}

TEST_F(DeviceFaults, AStickyErrorLeavesTheCpuUntilTheCardIsReset)
{
  GetDeviceInfo();
  emulatedFaults.failureIsSticky = true;
  FailEachCall([this](const Steps & steps, const AnyImage & expected) {
    SetDefaultDeviceMode(DeviceMode::Auto);
    const auto [image, report, measures] = FilterOnDevice(steps, m_Input);
    EXPECT_TRUE(AreEqual(image, expected));
    EXPECT_EQ(report.ranOnGpu, !emulatedFaults.isBroken);
    if (emulatedFaults.isBroken)
    {
      SetDefaultDeviceMode(DeviceMode::Gpu);
      ExpectOnlyTheCpu("illegal memory access");
      ResetEmulatedCard();
    }
  });
}

TEST_F(DeviceFaults, ACrowdedCardMeansSmallerTilesAndAFullOneTheCpu)
{
  emulatedFaults.freeBytes = m_Input.GetView().Bytes();
  const auto [image, report, measures] = FilterOnDevice(m_Median, m_Input);
  EXPECT_GT(report.tiles, 1U);
  EXPECT_TRUE(AreEqual(image, FilterWithItk(m_Median, m_Input)));
  EXPECT_EQ(m_Warnings->text, "");

  ReleaseMemory();
  emulatedFaults.freeBytes = 0;
  ExpectOnlyTheCpu("even the smallest tile");
  EXPECT_PRED2(Contains, m_Warnings->text, "using the CPU instead");
}

TEST_F(DeviceFaults, RefusedPinningOnlySlowsTransfers)
{
  emulatedFaults.refusesPinning = true;
  UseSmallBands();
  EXPECT_TRUE(EqualsItk(m_Median, m_Input));
  EXPECT_EQ(GetMemoryUsage().pinnedBytes, 0U);
}

void
ExpectStartToFail(const std::function<void()> & fault, const std::string & reason)
{
  const auto inNewProcess = [&] {
    fault();
    ExpectOnlyTheCpu(reason);
    EXPECT_PRED2(Contains, GetDeviceInfo().problem, reason);
    ReleaseMemory();
    ExitWithVerdict();
  };
  UseFreshProcesses();
  EXPECT_EXIT(inNewProcess(), testing::ExitedWithCode(0), "");
}

TEST_F(DeviceFaults, NoDriver)
{
  ExpectStartToFail([] { emulatedFaults.driverVersion = 0; }, "no NVIDIA driver");
}

TEST_F(DeviceFaults, AnOldDriver)
{
  ExpectStartToFail([] { emulatedFaults.driverVersion = 12040; }, "supports CUDA 12.4, and this build needs 13.0");
}

TEST_F(DeviceFaults, AnUnsupportedCard)
{
  ExpectStartToFail([] { emulatedFaults.hasKernelsForCard = false; }, "compute capability 7.5");
}

TEST_F(DeviceFaults, AFullCardIsTriedAgain)
{
  const auto inNewProcess = [this] {
    emulatedFaults.hasRoomForContext = false;
    EXPECT_PRED2(Contains, ErrorOf([this] { FilterOnDevice(m_Median, m_Input); }), "out of memory");
    emulatedFaults.hasRoomForContext = true;
    EXPECT_TRUE(EqualsItk(m_Median, m_Input));
    ExitWithVerdict();
  };
  UseFreshProcesses();
  EXPECT_EXIT(inNewProcess(), testing::ExitedWithCode(0), "");
}

TEST_F(DeviceFaults, AMissingCard)
{
  ExpectStartToFail([] { SetCard(2); }, "find card 2");
}
} // namespace
} // namespace cudafilters::test
