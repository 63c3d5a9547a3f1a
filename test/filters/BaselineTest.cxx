// Regressions against images that ITK's CPU filters made. CUDAFILTERS_TEST_WRITE_BASELINES=1 makes them again.
#include "test/support/RandomCase.h"
#include "wrapping/files/ImageReader.h"
#include "wrapping/files/ImageWriter.h"

namespace cudafilters::test
{
namespace
{
std::filesystem::path
PathOf(FilterName filter)
{
  return BaselineFolder() / (std::string(filter) + ".nrrd");
}

bool
WritesBaselines()
{
  return NumberFromEnvironment("CUDAFILTERS_TEST_WRITE_BASELINES", 0) != 0;
}

class Baseline : public testing::TestWithParam<FilterName>
{};

TEST_P(Baseline, IsReproduced)
{
  const FilterName filter = GetParam();
  const bool       binary = Call(filter).Takes(key::Binary) || Call(filter).Takes(key::Lower);
  const bool       labels = binary || FilterNamed(filter).TakesLabels(filter);
  const AnyImage   input =
    RandomImage({ TypeFor(filter, PixelType::Int16) }, { 23, 14, 8 }, labels ? Values::Labels : Values::FullRange);

  Call settings = TypicalCall(filter, { 2, 2, 1 }, input);
  settings.Offer(key::Sigma, { { 1.5 }, { 1 }, { 0.8 } }).Offer(Key<double>("rank"), 0.3).Offer(key::MinSize, 500);

  const std::filesystem::path path = PathOf(filter);
  if (WritesBaselines())
  {
    files::WriteImageFile(files::ImageFile::Of(FilterWithItk({ settings }, input)), path);
  }
  const AnyImage baseline = files::ReadImageFile(path).VolumeAt(0);
  EXPECT_GT(CountDifferences(input, baseline), 0);
  EXPECT_TRUE(AreEqual(FilterOnDevice({ settings }, input).image, baseline));
}

/** A filter needs no baseline. Writing them makes one for every filter. */
std::vector<FilterName>
FiltersWithBaselines()
{
  std::vector<FilterName> filters;
  std::copy_if(FilterNames().begin(), FilterNames().end(), std::back_inserter(filters), [](FilterName filter) {
    return WritesBaselines() || exists(PathOf(filter));
  });
  return filters;
}

INSTANTIATE_TEST_SUITE_P(, Baseline, testing::ValuesIn(FiltersWithBaselines()), NameOfTest);
} // namespace
} // namespace cudafilters::test
