#include "cuda/core/Tuning.h"
#include "test/cuda/Algorithms.h"
#include "wrapping/catalog/Elements.h"

namespace cudafilters::test
{
namespace
{
TEST(Algorithm, EveryNetwork)
{
  std::vector<Extent> small;
  std::vector<Extent> large{ { 3, 3, 0 }, { 4, 4, 0 }, { 5, 5, 0 }, { 3, 3, 1 }, { 3, 1, 3 } };
  ForEachIndex({ {}, { 3, 3, 3 } }, [&](const Extent & radius) {
    if (Volume(WindowSize(radius)) > 1)
    {
      (Volume(WindowSize(radius)) <= 27 ? small : large).push_back(radius);
    }
  });
  ExpectAlgorithm("selection network", "Median", small);
  ExpectAlgorithm("selection network", "Median", large, { PixelType::UInt8, PixelType::Int16, PixelType::Float32 });
}

TEST(Algorithm, SortedTile)
{
  ExpectAlgorithm("sorted tile", "Median", { { 9, 9, 0 }, { 12, 11, 0 }, { 3, 3, 3 }, { 40, 1, 0 } });
  ExpectAlgorithm("sorted tile", "Rank", { { 2, 2, 0 }, { 10, 10, 0 }, { 4, 4, 4 } });
  for (const PixelType type : Widths())
  {
    EXPECT_TRUE(EqualsItk({ WithBall("Rank", { 6, 6, 0 }, 2) }, ImageFor(type, {}), "sorted tile"));
    for (const Values close : { Values::Bytes, Values::Labels })
    {
      EXPECT_TRUE(EqualsItk({ WithRadius("Rank", { 7, 6, 0 }) }, ImageFor(type, {}, close), "sorted tile"));
    }
  }
}

/** An outlier in each tile stretches the buckets, until the other samples crowd into a few. */
TEST(Algorithm, SortedTileTakesBucketsOfAnySize)
{
  for (const PixelType type : Widths())
  {
    for (const std::int64_t values : { 3, 40, 127 })
    {
      for (const double outlier : { 1e3, 3e4 })
      {
        const AnyImage image = RandomImage({ type }, { 70, 45 }, Values::Bytes);
        VisitPixelType(type, [&](auto zero) {
          using T = decltype(zero);
          for (std::int64_t i = 0; i < Volume(image.region.Size()); ++i)
          {
            T & pixel = image.Data<T>()[i];
            pixel = i % 500 == 0 ? static_cast<T>(sizeof(T) == 1 ? 255 : outlier)
                                 : static_cast<T>(static_cast<std::int64_t>(pixel) % values);
          }
        });
        EXPECT_TRUE(EqualsItk({ WithRadius("Median", { 8, 7, 0 }) }, image, "sorted tile")) << values << ' ' << outlier;
      }
    }
  }
}

TEST(Algorithm, SortedTileKeepsTheHighestKeyApartFromItsPadding)
{
  for (const PixelType type : Widths())
  {
    const AnyImage image = RandomImage({ type }, { 70, 45 }, Values::Bytes);
    VisitPixelType(type, [&](auto zero) {
      for (std::int64_t i = 0; i < Volume(image.region.Size()); i += 3)
      {
        image.Data<decltype(zero)>()[i] = std::numeric_limits<decltype(zero)>::max();
      }
    });
    for (const std::int64_t radius : { 9, 12 })
    {
      EXPECT_TRUE(
        EqualsItk({ WithRadius("Rank", { radius, radius, 0 }).Set(Key<double>("rank"), 0.9) }, image, "sorted tile"));
    }
  }
}

TEST(Algorithm, SortedTileShrinksToFitSharedMemory)
{
  GlobalTuning().sharedMemoryPerBlock = 64 << 10;
  EXPECT_TRUE(
    EqualsItk({ WithBall("Rank", { 24, 24, 0 }, 2) }, RandomImage({ PixelType::Float32 }, { 70, 60 }), "sorted tile"));
}

TEST(Algorithm, SortedBandsTakeLargeBoxes)
{
  int seed = 0;
  for (const PixelType type : Widths())
  {
    for (const Values values : { SizeOf(type) % 4 == 0 ? Values::Infinities : Values::FullRange,
                                 SizeOf(type) == 2 ? Values::Bytes : Values::Labels })
    {
      Random         random(++seed);
      const bool     isVolume = seed % 3 == 0;
      const Extent   radius = isVolume ? Extent{ 19, 14, 15 } : Extent{ random.Between(80, 99), 95, 0 };
      const AnyImage image = RandomImage({ type }, isVolume ? Extent{ 18, 9, 10 } : Extent{ 45, 37 }, values, random);
      GlobalTuning().sharedMemoryPerBlock = random.Among({ 0, 64 << 10, 36 << 10 });
      EXPECT_TRUE(EqualsItk({ WithRadius("Median", radius) }, image, "sorted bands")) << seed;
      EXPECT_TRUE(EqualsItk({ WithRadius("Rank", radius).Set(Key<double>("rank"), random.Among({ 0.0, 0.3, 1.0 })) },
                            image,
                            "sorted bands"))
        << seed;
    }
  }
}

TEST(Algorithm, SortedBandsPauseBetweenLaunches)
{
  const AnyImage image = RandomImage({ PixelType::Float32 }, { 18, 9, 10 });
  for (const double instructions : { 1e5, 1e7 })
  {
    GlobalTuning().launchInstructions = instructions;
    EXPECT_TRUE(EqualsItk({ WithRadius("Median", { 19, 14, 15 }) }, image, "sorted bands")) << instructions;
  }
}

TEST(Algorithm, SortedBandsTakeAHugeBoxInAVolume)
{
  if (IsEmulated())
  {
    GTEST_SKIP() << "needs a real card";
  }
  EXPECT_TRUE(EqualsItk(
    { WithRadius("Median", { 60, 60, 60 }) }, RandomImage({ PixelType::Float32 }, { 17, 9, 9 }), "sorted bands"));
}

TEST(Algorithm, SortedTileTakesBallsInVolumes)
{
  for (const PixelType type : Widths())
  {
    for (const double rank : { 0.0, 0.4, 1.0 })
    {
      const Call call = WithBall("Rank", { 3, 2, 3 }, 3).Set(Key<double>("rank"), rank);
      EXPECT_TRUE(EqualsItk({ call }, RandomImage({ type }, { 23, 13, 11 }), "sorted tile")) << rank;
    }
  }
}

TEST(Algorithm, SortedBandsFollowARampAndAnEdge)
{
  const AnyImage image = ImageOf<float>({ 230, 210 }, [](const Index & at, int) {
    return static_cast<double>(at.x + (at.y > 100 ? 500 : 0)) + 0.01 * static_cast<double>(at.y);
  });
  EXPECT_TRUE(EqualsItk({ WithRadius("Rank", { 92, 91, 0 }).Set(Key<double>("rank"), 0.4) }, image, "sorted bands"));
}

TEST(Algorithm, BisectionTakesOtherWindowsBeyondSharedMemory)
{
  for (const PixelType type : Widths())
  {
    EXPECT_TRUE(EqualsItk({ WithBall("Rank", { 95, 95, 0 }, 2) }, RandomImage({ type }, { 19, 11 }), "bisection"));
  }
}

TEST(Algorithm, ABlockSharesAHugeWindow)
{
  for (const PixelType type : Widths())
  {
    Call rank = WithBall("Rank", { 28, 28, 28 }, 3);
    rank.Set(Key<double>("rank"), 0.3F);
    EXPECT_TRUE(EqualsItk({ rank }, RandomImage({ type }, { 5, 4, 3 }), "bisection by blocks"));
  }
  GlobalTuning().sharedMemoryPerBlock = 1 << 10;
  EXPECT_TRUE(EqualsItk(
    { WithRadius("Median", { 30, 20, 15 }) }, RandomImage({ PixelType::Int16 }, { 5, 4, 3 }), "bisection by blocks"));
}
} // namespace
} // namespace cudafilters::test
