#include "cuda/core/Tuning.h"
#include "test/cuda/Algorithms.h"
#include "wrapping/catalog/Elements.h"

namespace cudafilters::test
{
namespace
{
TEST(Algorithm, LongNarrowImagesAreFolded)
{
  for (const Extent & size : { Extent{ 4, 4, 1500 }, Extent{ 3, 7, 1030 }, Extent{ 5, 2100 }, Extent{ 6, 1200, 3 } })
  {
    for (const PixelType type : Widths())
    {
      const AnyImage image = RandomImage({ type }, size, Values::Bytes);
      const Extent   radius{ 1, 1, size.z > 0 };
      const Extent   wider{ 2, 3, 2 * radius.z };
      GlobalTuning() = {};
      if (SizeOf(type) == 2)
      {
        UseSmallBands();
      }
      for (const Call & call : { WithRadius("Median", radius),
                                 WithRadius("Mean", radius),
                                 WithRadius("Noise", radius),
                                 WithBall("GrayscaleErode", wider, image.dimension),
                                 WithRadius("GrayscaleMorphologicalClosing", radius),
                                 WithBall("NeighborhoodOperator", radius, image.dimension) })
      {
        EXPECT_TRUE(EqualsItk({ call }, image, "folded")) << call.GetFilter().name;
      }
      EXPECT_TRUE(EqualsItk({ WithSigma("DiscreteGaussian", 2) }, image, "pass pixel by pixel"));
    }
  }
}

TEST(Algorithm, HugeSumsGoInPhases)
{
  const Extent   radius = GetDeviceLimits().hasSlowDoubles ? Extent{ 40, 25, 16 } : Extent{ 100, 70, 37 };
  const AnyImage image = RandomImage({ PixelType::Float32, 2 }, { 3, 2, 2 });
  Call           weighted("NeighborhoodOperator");
  weighted.Set(key::Kernel,
               Kernel{ WindowSize(radius),
                       PixelsOf<double>(RandomImage({ PixelType::Float64 }, WindowSize(radius), Values::Bytes)) });
  for (const Call & settings : { WithRadius("Mean", radius), WithRadius("Noise", radius), weighted })
  {
    EXPECT_TRUE(EqualsItk({ settings }, image, "ordered sums in phases")) << settings.GetFilter().name;
  }
  EXPECT_TRUE(EqualsItk(
    { WithRadius("BoxMean", radius) }, RandomImage({ PixelType::Float64 }, { 110, 2, 2 }, Values::Bytes), "in phases"));
}

TEST(Algorithm, Sums)
{
  const std::vector<Extent> radii{ { 1, 1, 0 }, { 2, 2, 2 }, { 15, 15, 0 }, { 130, 1, 0 }, { 1, 40, 0 } };
  ExpectAlgorithm("running sums", "Mean", radii, { PixelType::UInt8, PixelType::Int16, PixelType::Float32 });
  ExpectAlgorithm("ordered window moments", "Noise", radii);
  ExpectAlgorithm("running sums", "Mean", { { 3, 9, 0 }, { 0, 4, 1 } }, { PixelType::Int16, PixelType::Float32 });

  // A row too long for the shared memory of a small card.
  GlobalTuning().sharedMemoryPerBlock = 64 << 10;
  ExpectAlgorithm("ordered window sums", "Mean", { { 300, 0, 0 } }, { PixelType::Int16 });
}

TEST(Algorithm, RunningSumsOfRealsEndWhereTheyWouldRound)
{
  for (const Extent & radius : { Extent{ 2, 2, 0 }, Extent{ 4, 20, 0 }, Extent{ 1, 1, 1 }, Extent{ 2, 3, 2 } })
  {
    const Extent size = radius.z > 0 ? Extent{ 150, 20, 15 } : Extent{ 150, 110 };
    for (const double odd : { 1.0, 1e-30, 1.0 / 3, 1e30, std::numeric_limits<double>::infinity() })
    {
      const auto value = [&](const Index & at, int) {
        return at == size - Extent{ 9, 7, radius.z > 0 ? 4 : 1 }
                 ? odd
                 : static_cast<float>(1.5 + std::sin(at.x + 7 * at.y + 31 * at.z));
      };
      EXPECT_TRUE(EqualsItk({ WithRadius("Mean", radius) }, ImageOf<float>(size, value), "running sums")) << odd;
      if (IsBuilt(PixelType::Float64))
      {
        EXPECT_TRUE(EqualsItk({ WithRadius("Mean", radius) }, ImageOf<double>(size, value), "running sums")) << odd;
      }
    }
    if (IsBuilt(PixelType::Float64))
    {
      ExpectAlgorithm("running sums", "Mean", { radius }, { PixelType::Float64 });
    }
  }
}

TEST(Algorithm, RecursionsOnThinVolumes)
{
  for (const PixelType type : Widths())
  {
    for (const int axis : { 0, 1, 2 })
    {
      for (const int thickness : { 4, 5, 8, 9, 11 })
      {
        const AnyImage image = RandomImage({ type }, SwapAxes(Extent{ thickness, 37, 21 }, 0, axis));
        EXPECT_TRUE(EqualsItk(
          { WithSigma("SmoothingRecursiveGaussian", 2) }, image, thickness <= 8 ? "short recursion" : "recursion"))
          << axis << ' ' << thickness;
      }
    }
  }
}

TEST(Algorithm, Gaussians)
{
  for (const PixelType type : Widths())
  {
    for (const double sigma : { 0.3, 1.0, 1.3, 2.0, 4.0, 10.0, 20.0 })
    {
      Call discrete = WithSigma("DiscreteGaussian", sigma);
      discrete.Set(Key<int>("maximum-kernel-width"), 200);
      EXPECT_TRUE(
        EqualsItk({ discrete }, ImageFor(type, {}), sigma < 20 ? "fused separable passes" : "weighted window"))
        << sigma;
      EXPECT_TRUE(EqualsItk({ discrete }, ImageFor(type, { 1, 1, 1 }), "column pass")) << sigma;
    }
    EXPECT_TRUE(
      EqualsItk({ WithSigma("SmoothingRecursiveGaussian", 3) }, RandomImage({ type }, { 130, 33, 17 }), "recursion"));
  }
}

TEST(Algorithm, WeightedAndNonFlatWindows)
{
  for (const PixelType type : Widths())
  {
    for (const Extent & radius : { Extent{ 1, 1, 1 }, Extent{ 130, 1, 0 }, Extent{ 2, 25, 0 } })
    {
      const AnyImage image = ImageFor(type, radius, Values::Bytes);
      EXPECT_TRUE(EqualsItk({ WithBall("NeighborhoodOperator", radius, image.dimension) }, image, "weighted window"));
    }
    EXPECT_TRUE(EqualsItk(
      { WithBall("GrayscaleFunctionDilate", { 2, 2, 0 }, 2) }, ImageFor(type, {}, Values::Bytes), "non-flat window"));
    EXPECT_TRUE(EqualsItk({ WithBall("WhiteTopHat", { 2, 2, 0 }, 2) }, ImageFor(type, {}), "subtract"));
  }
}
} // namespace
} // namespace cudafilters::test
