// Forces each algorithm, at the edges of its range. These tests also serve compute-sanitizer.
#include "cuda/core/Tuning.h"
#include "test/support/Test.h"
#include "wrapping/catalog/Elements.h"

namespace cudafilters::test
{
namespace
{
/** One type of each width; the order filters treat the rest alike. */
std::vector<PixelType>
Widths()
{
  const std::array       all{ PixelType::UInt8,
                              PixelType::Int16,
                              PixelType::Float32,
                              IsBuilt(PixelType::Int64) ? PixelType::Int64 : PixelType::Float64 };
  std::vector<PixelType> types;
  std::copy_if(all.begin(), all.end(), std::back_inserter(types), IsBuilt);
  return types;
}

/** A size that spans blocks along every axis that the window does. */
AnyImage
ImageFor(PixelType type, const Extent & radius, Values values = Values::FullRange)
{
  return RandomImage({ type }, radius.z > 0 ? Extent{ 135, 19, 7 } : Extent{ 267, 75 }, values);
}

void
ExpectAlgorithm(const std::string &            algorithm,
                FilterName                     filter,
                const std::vector<Extent> &    radii,
                const std::vector<PixelType> & types = Widths())
{
  for (const PixelType type : types)
  {
    for (const Extent & radius : radii)
    {
      EXPECT_TRUE(EqualsItk({ WithRadius(filter, radius) }, ImageFor(type, radius), algorithm))
        << "radius " << radius.x << ',' << radius.y << ',' << radius.z;
    }
  }
}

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

TEST(Algorithm, BinaryMorphologyOfBytesInWholeQuads)
{
  for (const Extent & size : { Extent{ 140, 75 }, Extent{ 12, 9, 70 } })
  {
    const AnyImage image = RandomImage({ PixelType::UInt8 }, size, Values::Labels);
    for (const FilterName filter : { "BinaryDilate", "BinaryErode" })
    {
      const Call call = WithBall(filter, { 1, 1, size.z > 1 ? 1 : 0 }, image.dimension).Set(key::Binary, 2);
      EXPECT_TRUE(EqualsItk({ call }, image, "bit-packed")) << filter;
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

TEST(Algorithm, RowsOfAnyWidthDilateAlike)
{
  for (const PixelType type : Widths())
  {
    for (const std::int64_t width : { 9, 130, 131, 132, 248 })
    {
      const AnyImage image = RandomImage({ type }, { width, 40, 8 }, Values::Bytes);
      for (const Call & call : { WithRadius("GrayscaleErode", { 1, 1, 0 }),
                                 WithRadius("GrayscaleMorphologicalClosing", { 8, 8, 3 }),
                                 WithBall("GrayscaleMorphologicalOpening", { 2, 1, 1 }, 3),
                                 WithBall("BinaryDilate", { 2, 2, 1 }, 3).Set(key::Binary, 1) })
      {
        EXPECT_TRUE(EqualsItk({ WithReliableAlgorithm(call, image) }, image)) << call.GetFilter().name;
      }
    }
  }
}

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

TEST(Algorithm, HugeNonFlatElementsGoInPhases)
{
  const Extent size{ 301, 251, 1 };
  const Kernel heights = Kernel{ size, PixelsOf<double>(RandomImage({ PixelType::Float64 }, size, Values::Bytes)) };
  for (const FilterName filter : { "GrayscaleFunctionDilate", "GrayscaleFunctionErode" })
  {
    Call settings = WithKernel(filter, heights);
    settings.Set(key::Boundary, { Border::Kind::Constant, filter == "GrayscaleFunctionDilate" ? -30000.0 : 30000.0 });
    EXPECT_TRUE(
      EqualsItk({ settings }, RandomImage({ PixelType::Int16, 2 }, { 4, 130 }, Values::Bytes), "non-flat window"));
  }
}

TEST(Algorithm, ElementsInRegisters)
{
  for (const PixelType type : Widths())
  {
    for (const Extent & radius :
         std::vector<Extent>{ { 1, 1, 0 }, { 2, 2, 0 }, { 3, 3, 0 }, { 5, 5, 0 }, { 4, 1, 0 }, { 0, 2, 0 } })
    {
      const AnyImage image = RandomImage({ type }, radius.x == 2 ? Extent{ 256, 70, 2 } : Extent{ 267, 75 });
      for (Call settings :
           { WithRadius("GrayscaleDilate", radius), WithBall("GrayscaleErode", radius, image.dimension) })
      {
        settings.Set(key::Algorithm, itk::MathematicalMorphologyEnums::Algorithm::HISTO);
        EXPECT_TRUE(EqualsItk({ settings }, image, "element in registers")) << radius.x << ',' << radius.y;
      }
    }
  }
}

TEST(Algorithm, ColumnMaxima)
{
  for (const PixelType type : Widths())
  {
    for (const Extent & radius :
         std::vector<Extent>{ { 0, 6, 0 }, { 13, 12, 0 }, { 1, 1, 3 }, { 0, 0, 4 }, { 0, 1, 9 } })
    {
      for (const std::int64_t width : { 268, 35 })
      {
        Call settings = WithRadius(radius.x == 0 ? "GrayscaleErode" : "GrayscaleDilate", radius);
        settings.Set(key::Algorithm, itk::MathematicalMorphologyEnums::Algorithm::HISTO);
        const Extent size = radius.z > 0 ? Extent{ width, 5, 37 } : Extent{ width, 53 };
        EXPECT_TRUE(EqualsItk({ settings }, RandomImage({ type }, size), "column maxima"))
          << radius.y << ',' << radius.z;
      }
    }
  }
}

TEST(Algorithm, RunTables)
{
  const std::vector<Extent> radii{ { 1, 6, 0 }, { 6, 4, 0 },   { 7, 7, 0 },   { 8, 8, 0 },  { 1, 1, 1 }, { 2, 2, 2 },
                                   { 6, 4, 3 }, { 31, 31, 0 }, { 33, 32, 0 }, { 70, 3, 0 }, { 2, 70, 0 } };
  for (const PixelType type : Widths())
  {
    for (const Extent & radius : radii)
    {
      const AnyImage image = ImageFor(type, radius);
      for (Call settings :
           { WithRadius("GrayscaleDilate", radius), WithBall("GrayscaleErode", radius, image.dimension) })
      {
        settings.Set(key::Algorithm, itk::MathematicalMorphologyEnums::Algorithm::HISTO);
        EXPECT_TRUE(EqualsItk({ settings }, image, "run tables"))
          << "radius " << radius.x << ',' << radius.y << ',' << radius.z;
      }
    }
  }
}

TEST(Algorithm, BitPackedRunTables)
{
  for (const PixelType type : Widths())
  {
    for (const Extent & radius : { Extent{ 1, 1, 0 }, Extent{ 3, 3, 3 }, Extent{ 40, 35, 0 } })
    {
      const AnyImage image = ImageFor(type, radius, Values::Labels);
      Call           settings = WithBall("BinaryMorphologicalClosing", radius, image.dimension);
      settings.Set(key::Binary, 2);
      EXPECT_TRUE(EqualsItk({ settings }, image, "bit-packed"));
    }
  }
}

TEST(Algorithm, FewRowsArePackedInSlabsOfPlanes)
{
  for (const Extent & size : { Extent{ 21, 6, 200 }, Extent{ 132, 40, 70 } })
  {
    const AnyImage image = RandomImage({ PixelType::UInt8 }, size, Values::Labels);
    for (const FilterName filter : { "BinaryErode", "BinaryMorphologicalClosing" })
    {
      EXPECT_TRUE(EqualsItk({ WithBall(filter, { 2, 4, 1 }, 3).Set(key::Binary, 2) }, image, "bit-packed")) << filter;
    }
  }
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
