#include "test/cuda/Algorithms.h"
#include "wrapping/catalog/Elements.h"

namespace cudafilters::test
{
namespace
{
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
} // namespace
} // namespace cudafilters::test
