// Regressions against images that ITK's CPU filters made. CUDAFILTERS_TEST_WRITE_BASELINES=1 makes them again.
#include "test/support/RandomCase.h"
#include "wrapping/files/ImageReader.h"
#include "wrapping/files/ImageWriter.h"

namespace cudafilters::test
{
namespace
{
class Baseline : public testing::TestWithParam<Filter>
{};

TEST_P(Baseline, IsReproduced)
{
  const Filter   filter = GetParam();
  const bool     binary = Contains(NameOf(filter), "Binary");
  const AnyImage input = RandomImage({ PixelType::Int16 }, { 23, 14, 8 }, binary ? Values::Labels : Values::FullRange);

  FilterSettings settings = WithBall(filter, { 2, 2, 1 }, 3);
  settings.sigma = { 1.5, 1, 0.8 };
  settings.rank = 0.3F;
  settings.normalize = true;
  settings.foreground = ValueOf(PixelType::Int16, 1);
  settings.background = ValueOf(PixelType::Int16, 0);

  const std::filesystem::path path = BaselineFolder() / (NameOf(filter) + ".nrrd");
  if (NumberFromEnvironment("CUDAFILTERS_TEST_WRITE_BASELINES", 0) != 0)
  {
    files::WriteImageFile(files::ImageFile::Of(FilterWithItk({ settings }, input)), path);
  }
  const AnyImage baseline = files::ReadImageFile(path).VolumeAt(0);
  EXPECT_GT(CountDifferences(input, baseline), 0);
  EXPECT_TRUE(AreEqual(FilterOnDevice({ settings }, input).image, baseline));
}

INSTANTIATE_TEST_SUITE_P(, Baseline, AllFilters(), FilterName);
} // namespace
} // namespace cudafilters::test
