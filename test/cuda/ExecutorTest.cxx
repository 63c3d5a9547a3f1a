#include "cuda/runtime/Memory.h"
#include "test/support/Test.h"

namespace cudafilters::test
{
namespace
{
class Executor : public testing::Test
{
protected:
  Executor()
  {
    ReleaseMemory();
  }

  const AnyImage    m_Volume = RandomImage({ PixelType::Int16 }, { 70, 50, 40 });
  const std::size_t m_Bytes = m_Volume.GetView().Bytes();
  const Steps       m_Median{ WithRadius("Median", { 1, 1, 1 }) };
};

TEST_F(Executor, TilesTheHardestPlansUnderALimitBelowTheImagesSize)
{
  SetMemoryLimit(m_Bytes / 3);
  for (const Call & settings : { WithBall("WhiteTopHat", { 2, 2, 2 }, 3), WithSigma("SmoothingRecursiveGaussian", 2) })
  {
    const auto [image, report, measures] = FilterOnDevice({ settings }, m_Volume);
    EXPECT_TRUE(AreEqual(image, FilterWithItk({ settings }, m_Volume)));
    EXPECT_GT(report.tiles, 3U);
    EXPECT_LE(GetMemoryUsage().deviceBytes, m_Bytes / 3);
  }
}

TEST_F(Executor, TakesNoMoreDeviceMemoryThanTheManualSays)
{
  // In images of 16-bit pixels, the input and the output included.
  constexpr std::size_t                           constants = 16 << 10;
  const AnyImage                                  image = RandomImage({ PixelType::Int16 }, { 64, 64, 32 });
  const std::vector<std::pair<Call, std::size_t>> cases{ { m_Median.front(), 2 },
                                                         { WithRadius("Median", { 3, 3, 3 }), 2 },
                                                         { WithRadius("Mean", { 2, 2, 2 }), 2 },
                                                         { WithBall("GrayscaleDilate", { 3, 3, 3 }, 3), 2 },
                                                         { WithRadius("GrayscaleDilate", { 9, 9, 9 }), 2 + 2 },
                                                         { WithSigma("DiscreteGaussian", 2), 2 + 1 },
                                                         { WithSigma("SmoothingRecursiveGaussian", 2),
                                                           2 + 4 + 3 * 2 } };
  for (const auto & [settings, images] : cases)
  {
    ReleaseMemory();
    FilterOnDevice({ settings }, image);
    EXPECT_LE(GetMemoryUsage().deviceBytes, images * image.GetView().Bytes() + constants) << settings.GetFilter().name;
  }
}

TEST_F(Executor, MovesEachByteOnceWhateverTheSizeOfBands)
{
  const Steps    topHat{ WithBall("WhiteTopHat", { 2, 2, 2 }, 3) };
  const AnyImage expected = FilterWithItk(topHat, m_Volume);
  for (const std::size_t pinned : { std::size_t{ 0 }, m_Bytes * 100 })
  {
    for (const std::size_t band : { 777, 5000, 30000 })
    {
      ReleaseMemory(); // Fresh memory does not hold the last run's right answer.
      SetPinnedMemoryLimit(pinned);
      UseSmallBands(band);
      const auto [image, report, measures] = FilterOnDevice(topHat, m_Volume);
      EXPECT_TRUE(AreEqual(image, expected));
      EXPECT_EQ(report.uploadedBytes, m_Bytes);
      EXPECT_EQ(report.downloadedBytes, m_Bytes);
    }
  }
}

TEST_F(Executor, PoolsPinnedOutputsWithinTheirLimit)
{
  const std::byte * first = FilterOnDevice(m_Median, m_Volume).image.pixels.get();
  const MemoryUsage usage = GetMemoryUsage();
  {
    const AnyImage second = FilterOnDevice(m_Median, m_Volume).image;
    EXPECT_EQ(second.pixels.get(), first);
    EXPECT_TRUE(IsPinned(first, m_Bytes));
    EXPECT_EQ(GetMemoryUsage().pinnedBytes, usage.pinnedBytes);
    EXPECT_EQ(GetMemoryUsage().deviceBytes, usage.deviceBytes);
    EXPECT_TRUE(EqualsItk(m_Median, second));

    ReleaseMemory();
    SetPinnedMemoryLimit(m_Bytes * 3 / 2);
    EXPECT_FALSE(IsPinned(FilterOnDevice(m_Median, m_Volume).image.pixels.get(), m_Bytes));
  }
  ReleaseMemory();
  EXPECT_EQ(GetMemoryUsage().pinnedBytes + GetMemoryUsage().deviceBytes, 0U);
}

TEST_F(Executor, ReportsRisingProgress)
{
  UseSmallBands(10000);
  const Pipeline     pipeline(m_Median, m_Volume, Classes::Cuda);
  std::vector<float> shares;
  pipeline.Last().AddObserver(itk::ProgressEvent(),
                              [&](const itk::EventObject &) { shares.push_back(pipeline.Last().GetProgress()); });
  pipeline.Update();
  ASSERT_GT(shares.size(), 4U);
  EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
  EXPECT_EQ(shares.back(), 1.0F);
}

TEST_F(Executor, AbortsAndThenWorksAgain)
{
  UseSmallBands(10000);
  const Pipeline pipeline(m_Median, m_Volume, Classes::Cuda);
  const auto     tag = pipeline.Last().AddObserver(
    itk::ProgressEvent(), [&](const itk::EventObject &) { pipeline.Last().AbortGenerateDataOn(); });
  EXPECT_THROW(pipeline.Update(), itk::ProcessAborted);
  pipeline.Last().RemoveObserver(tag);
  EXPECT_TRUE(AreEqual(pipeline.Update(), FilterWithItk(m_Median, m_Volume)));
}

TEST_F(Executor, NamesALimitThatNoTileFits)
{
  SetMemoryLimit(100);
  EXPECT_PRED2(Contains, ErrorOf([&] { FilterOnDevice(m_Median, m_Volume); }), "100 bytes of device memory");
}

TEST(Settings, ByteCountsTakeBinarySuffixes)
{
  EXPECT_EQ(ParseByteCount("65536"), 65536U);
  EXPECT_EQ(ParseByteCount("512M"), 512U << 20);
  EXPECT_EQ(ParseByteCount("1.5GiB"), 3U << 29);
  for (const char * text : { "", "M", "-1", "12 parsecs", "nan", "1e99G" })
  {
    EXPECT_THROW(ParseByteCount(text), std::invalid_argument) << text;
  }
}
} // namespace
} // namespace cudafilters::test
