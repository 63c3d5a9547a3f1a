// Where ITK has no single answer, our classes have one.
#include "test/support/RandomCase.h"

namespace cudafilters::test
{
namespace
{
testing::AssertionResult
AgreeOnBothDevices(const Call & call, const AnyImage & image)
{
  const Pipeline onCpu({ call }, image, Classes::Cuda);
  onCpu.SetDeviceMode(DeviceMode::Cpu);
  return AreEqual(onCpu.Update(), FilterOnDevice({ call }, image).image, Zeros::MayTie)
         << ' ' << call.GetFilter().name << " on " << Describe(image);
}

TEST(BothDevices, AgreeOnNans)
{
  for (const PixelType type : { PixelType::Float32, PixelType::Float64 })
  {
    for (const Extent & size : { Extent{ 60, 41 }, Extent{ 23, 14, 11 } })
    {
      const AnyImage image = RandomImage({ type }, size, Values::Holes);
      for (const FilterName filter : { "Median",
                                       "BoxMean",
                                       "Rank",
                                       "GrayscaleDilate",
                                       "GrayscaleErode",
                                       "GrayscaleMorphologicalOpening",
                                       "GrayscaleMorphologicalClosing",
                                       "WhiteTopHat",
                                       "BlackTopHat",
                                       "MorphologicalGradient" })
      {
        for (const std::int64_t radius : { 1, 3 })
        {
          const Extent radii{ radius, radius, size.z > 0 ? radius : 0 };
          EXPECT_TRUE(AgreeOnBothDevices(WithRadius(filter, radii), image));
          EXPECT_TRUE(AgreeOnBothDevices(WithBall(filter, radii, image.dimension), image));
        }
      }
    }
  }
}

TEST(BothDevices, AgreeOnOtsusHistogramBesideANan)
{
  const auto valueAt = [](const Index & at, int) {
    return (at.x + at.y) % 11 == 0 ? NAN : static_cast<float>(at.x * at.y % 97);
  };
  EXPECT_TRUE(AgreeOnBothDevices({ "OtsuThreshold" }, ImageOf<float>({ 60, 41 }, valueAt)));
}

TEST(BothDevices, AgreeOnSumsThatRound)
{
  for (const PixelType type : { PixelType::Float32, PixelType::Float64, PixelType::Int64, PixelType::UInt64 })
  {
    EXPECT_TRUE(!IsBuilt(type) ||
                AgreeOnBothDevices(WithRadius("BoxMean", { 2, 1, 3 }), RandomImage({ type }, { 23, 14, 11 })));
  }
}

TEST(BothDevices, AgreeOnAnOvershootOfUInt32)
{
  const auto valueAt = [](const Index & at, int) { return at.x / 9 % 2 == 0 ? 0 : ~std::uint32_t{}; };
  EXPECT_TRUE(
    AgreeOnBothDevices(WithSigma("SmoothingRecursiveGaussian", 0.7), ImageOf<std::uint32_t>({ 61, 9 }, valueAt)));
}

TEST(BothDevices, AgreeAtTheEndOfBilateralsTable)
{
  for (int tenths = 1; tenths < 60; ++tenths)
  {
    const double sigma = tenths / 10.0;
    const auto   valueAt = [=](const Index & at, int) { return at.x % 2 == 0 ? 0 : std::nextafter(4 * sigma, 0); };
    EXPECT_TRUE(AgreeOnBothDevices(WithSigma("Bilateral", 1).Set(Key<double>("range-sigma"), sigma),
                                   ImageOf<double>({ 9, 8 }, valueAt)));
  }
}
} // namespace
} // namespace cudafilters::test
