// Faults that tiled GPU filters are known for, each with its right answer.
#include "cuda/core/Tuning.h"
#include "test/support/Test.h"

namespace cudafilters::test
{
namespace
{
TEST(ClassicFailure, DilatingWideIntegersByAMatrixLeavesNoSeams)
{
  const AnyImage input = ImageOf<std::uint32_t>(
    { 517, 203 }, [random = Random()](const Index &, int) mutable { return random.Between(1, 1 << 30); });
  Call settings("GrayscaleDilate");
  settings.Set(key::Kernel, Kernel{ { 5, 3, 1 }, { 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 0 } });
  UseSmallBands(20000);
  const std::vector<std::uint32_t> pixels = Filtered<std::uint32_t>(settings, input);
  EXPECT_GT(*std::min_element(pixels.begin(), pixels.end()), 0U);
  EXPECT_EQ(pixels, PixelsOf<std::uint32_t>(FilterWithItk({ settings }, input)));
}

TEST(ClassicFailure, AFloatMedianIsTheSameForEveryTileSizeAndRun)
{
  const AnyImage        input = RandomImage({ PixelType::Float32 }, { 301, 157 });
  const Steps           median{ WithRadius("Median", { 1, 1, 0 }) };
  const AnyImage        expected = FilterWithItk(median, input);
  std::set<std::size_t> tileCounts;
  for (std::size_t limit = 2 << 10; limit <= 512 << 10; limit *= 2)
  {
    SetMemoryLimit(limit);
    for (int run = 0; run < 2; ++run)
    {
      const auto [image, report, measures] = FilterOnDevice(median, input);
      EXPECT_TRUE(AreEqual(image, expected)) << report.tiles << " tiles";
      tileCounts.insert(report.tiles);
    }
  }
  EXPECT_GT(tileCounts.size(), 6U);
}

TEST(ClassicFailure, AMeanOfOneToFiveIsThree)
{
  const Extent             size = IsEmulated() ? Extent{ 5120, 56 } : Extent{ 5120, 3584 };
  const AnyImage           input = ImageOf<float>(size, [](const Index & at, int) { return 1 + at.x % 5; });
  const AnyImage           mean = FilterOnDevice({ WithRadius("Mean", { 2, 2, 0 }) }, input).image;
  const std::vector<float> inside = PixelsOf<float>(Cropped(mean, mean.region.Padded({ -2, 0, 0 })));
  EXPECT_EQ(std::count(inside.begin(), inside.end(), 3.0F), (size.x - 4) * size.y);
}

TEST(ClassicFailure, AnImpossibleLaunchThrowsAndNeverYieldsAWrongImage)
{
  const AnyImage input = RandomImage({ PixelType::UInt8 }, { 40, 9 });
  const Steps    mean{ WithRadius("Mean", { 4000, 0, 0 }) };
  GlobalTuning().sharedMemoryPerBlock = 100 << 20; // No card has this much, so the launch is refused.
  EXPECT_THROW(FilterOnDevice(mean, input), itk::ExceptionObject);

  SetDefaultDeviceMode(DeviceMode::Auto);
  const auto [image, report, measures] = FilterOnDevice(mean, input);
  EXPECT_PRED2(Contains, report.detail, "could not launch");
  EXPECT_TRUE(AreEqual(image, FilterWithItk(mean, input)));

  GlobalTuning() = {};
  EXPECT_TRUE(EqualsItk(mean, input));
}

TEST(ClassicFailure, ABinomialKernelIsRightOnBrightRgbAndAtItsBorders)
{
  Call binomial("Convolution");
  binomial.Set(key::Kernel, Kernel{ { 3, 3, 1 }, { 1, 2, 1, 2, 4, 2, 1, 2, 1 } });
  binomial.Set(Key<bool>("normalize"), true);
  const Extent size{ 141, 37 };
  const auto   bright = [](const Index & at, int channel) {
    return 128 + (at.x * 37 + at.y * 91 + channel * std::int64_t{ 53 }) % 128;
  };
  const AnyImage input = ImageOf<std::uint8_t>(size, bright, 3);
  const AnyImage expected = ImageOf<std::uint8_t>(
    size,
    [&](const Index & at, int channel) {
      std::int64_t sum = 0;
      ForEachIndex({ { -1, -1, 0 }, { 2, 2, 1 } }, [&](const Index & k) {
        sum +=
          (2 - std::abs(k.x)) * (2 - std::abs(k.y)) * bright(Max(Min(at + k, size - Extent{ 1, 1, 0 }), {}), channel);
      });
      return sum / 16;
    },
    3);

  EXPECT_TRUE(AreEqual(FilterOnDevice({ binomial }, input).image, expected));
  for (int channel = 0; channel < 3; ++channel)
  {
    EXPECT_TRUE(AreEqual(FilterOnDevice({ binomial }, input.Channel(channel)).image, expected.Channel(channel)));
  }
  const AnyImage white = Flat<std::uint8_t>(size, 255, 3);
  EXPECT_TRUE(AreEqual(FilterOnDevice({ binomial }, white).image, white));
}

TEST(ClassicFailure, ARowBlurKeepsRgbaChannelsApart)
{
  const Extent   size{ 150, 7 };
  const AnyImage constants =
    ImageOf<float>(size, [](const Index &, int channel) { return std::array{ 1000.0, 0.0, -3.0, 0.25 }[channel]; }, 4);
  const AnyImage noise = RandomImage({ PixelType::Float32, 4 }, size);
  for (const int radius : { 0, 1, 2, 7, 8, 63, 64, 149, 150, 400 })
  {
    const Steps blur{ WithRadius("Mean", { radius, 0, 0 }) };
    EXPECT_TRUE(AreEqual(FilterOnDevice(blur, constants).image, constants)) << radius;
    EXPECT_TRUE(EqualsItk(blur, noise)) << radius;
  }
}

TEST(ClassicFailure, ABoxOnAThinImageIsRightOnEitherDevice)
{
  const auto     ramp = [](const Index & at, int) { return 10 + at.x + at.y + 20 * at.z; };
  const AnyImage input = ImageOf<std::int16_t>({ 30, 30, 3 }, ramp);
  const AnyImage expected = ImageOf<std::int16_t>(
    { 30, 30, 3 }, [&](const Index & at, int) { return ramp(Max(at - Index{ 5, 5, 5 }, {}), 0); });
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    SetDefaultDeviceMode(mode);
    EXPECT_TRUE(AreEqual(FilterOnDevice({ WithRadius("GrayscaleErode", { 5, 5, 5 }) }, input).image, expected)) << mode;
  }
}

TEST(ClassicFailure, ABoxTellsAlmostEqualNumbersApartOnEitherDevice)
{
  AnyImage image = RandomImage({ PixelType::Float32 }, { 60, 50 }, Values::Bytes);
  std::for_each_n(image.Data<float>(), 60 * 50, [](float & pixel) { pixel *= 1e-11F; });
  for (const FilterName filter : { "GrayscaleDilate", "GrayscaleMorphologicalOpening" })
  {
    Call           reference = WithRadius(filter, { 2, 2, 0 });
    const Pipeline pipeline({ reference }, image, Classes::Cuda);
    reference.Set(key::Algorithm, itk::MathematicalMorphologyEnums::Algorithm::BASIC);
    for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
    {
      pipeline.SetDeviceMode(mode);
      EXPECT_TRUE(AreEqual(pipeline.Update(), FilterWithItk({ reference }, image))) << filter << " on " << mode;
    }
  }
}

TEST(ClassicFailure, ARankOnAThinImageIsRightOnEitherDevice)
{
  for (const Extent & size :
       { Extent{ 1, 9, 8 }, Extent{ 9, 2, 8 }, Extent{ 2, 9, 8 }, Extent{ 9, 8, 1 }, Extent{ 1, 9 } })
  {
    const AnyImage input = RandomImage({ PixelType::Int16 }, size);
    for (const Extent & radius : { Extent{ 2, 1, 1 }, Extent{ 1, 2, 1 }, Extent{ 1, 1, 2 } })
    {
      Call settings = WithBall("GrayscaleErode", radius, input.dimension);
      settings.Set(key::Algorithm, itk::MathematicalMorphologyEnums::Algorithm::BASIC);
      const AnyImage minimum = FilterWithItk({ settings }, input);
      settings = WithBall("Rank", radius, input.dimension).Set(Key<double>("rank"), 0);
      for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
      {
        SetDefaultDeviceMode(mode);
        EXPECT_TRUE(AreEqual(FilterOnDevice({ settings }, input).image, minimum)) << mode;
      }
    }
  }
}
} // namespace
} // namespace cudafilters::test
