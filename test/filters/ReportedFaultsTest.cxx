// Faults that other GPU filter libraries have shipped, each under the number of its public report.
#include "cuda/runtime/System.h"
#include "itkChangeInformationImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "test/emulator/Faults.h"
#include "test/support/TypedImages.h"
#include "wrapping/files/ImageReader.h"

#include <future>

namespace cudafilters::test
{
namespace
{
template <typename T>
AnyImage
Impulse(const Extent & size, const Index & position, T value)
{
  return ImageOf<T>(size, [&](const Index & at, int) { return at == position ? value : T{}; });
}

std::int64_t
CountOf(std::uint8_t value, const Call & settings, const AnyImage & input)
{
  const AnyImage output = FilterOnDevice({ settings }, input).image;
  return std::count(output.Data<std::uint8_t>(), output.Data<std::uint8_t>() + output.GetView().Bytes(), value);
}

// OpenCV 12505
TEST(ReportedFault, BlackStaysBlackAfterABrightImage)
{
  for (const std::uint8_t value : { 0, 255, 0 })
  {
    EXPECT_EQ(CountOf(value, WithRadius("Median", { 3, 3, 0 }), Flat({ 64, 64 }, value)), 64 * 64);
  }
}

// SciPy 22333
TEST(ReportedFault, AWindowMaySpanTheData)
{
  using Row = std::vector<std::uint8_t>;
  const AnyImage input = RowsOf(Row{ 9, 1, 5 });
  EXPECT_EQ(Filtered<std::uint8_t>(WithRadius("Median", { 4, 0, 0 }), input), (Row{ 9, 5, 5 }));
  EXPECT_EQ(Filtered<std::uint8_t>(WithRadius("Rank", { 4, 0, 0 }), input), (Row{ 5, 5, 5 }));
}

// cuCIM 521
TEST(ReportedFault, ARankFollowsItsFootprint)
{
  const AnyImage input = ImageOf<std::uint8_t>(
    { 3, 3 }, [](const Index & at, int) { return std::array{ 9, 1, 9, 2, 3, 4, 9, 5, 9 }[3 * at.y + at.x]; });
  EXPECT_EQ(Filtered<std::uint8_t>(WithKernel("Rank", MakeElement(Shape::Cross, { 1, 1, 0 }, 2)), input)[4], 3);
  EXPECT_EQ(Filtered<std::uint8_t>(WithRadius("Rank", { 1, 1, 0 }), input)[4], 5);
}

// cuCIM 352
TEST(ReportedFault, AMedianTakesAllSixteenBits)
{
  const std::filesystem::path path = DataFolder() / "microscopy/cells_uint16_high.tif";
  if (!std::filesystem::exists(path))
  {
    GTEST_SKIP() << "needs the data folder";
  }
  const AnyImage cells = files::ReadImageFile(path).VolumeAt(0);
  EXPECT_TRUE(
    EqualsItk({ WithRadius("Median", { 5, 5, 0 }) }, IsEmulated() ? Cropped(cells, { {}, { 300, 200, 1 } }) : cells));
}

// pyclesperanto 188
TEST(ReportedFault, ALargeMedianFinishesAndCanBeAborted)
{
  const std::int64_t side = IsEmulated() ? 16 : 64;
  const AnyImage     input = RandomImage({ PixelType::UInt16 }, { side, side, side });
  const Steps        median{ WithRadius("Median", { 10, 10, 10 }) };
  EXPECT_TRUE(EqualsItk(median, input));

  const Pipeline pipeline(median, input, Classes::Cuda);
  pipeline.Last().AddObserver(itk::ProgressEvent(),
                              [&](const itk::EventObject &) { pipeline.Last().AbortGenerateDataOn(); });
  EXPECT_THROW(pipeline.Update(), itk::ProcessAborted);
}

// CuPy 8401
TEST(ReportedFault, AnIntegerMeanOfOnesIsOne)
{
  const AnyImage ones = Flat<std::uint8_t>({ 20, 20 }, 1);
  for (int radius = 1; radius < 30; ++radius)
  {
    EXPECT_TRUE(AreEqual(FilterOnDevice({ WithRadius("Mean", { radius, radius, 0 }) }, ones).image, ones)) << radius;
  }
}

// CuPy 10141
TEST(ReportedFault, WideLabelsDoNotPassThroughDouble)
{
  constexpr std::int64_t base = std::int64_t{ 1 } << 53;
  const AnyImage         input = RowsOf<std::int64_t>({ base + 3, base + 1, base + 5, base + 7 }, 4);
  const auto             filtered = [&](FilterName filter) {
    return FilterWithEntry(WithRadius(filter, { 1, 1, 0 }), input).image;
  };
  EXPECT_TRUE(
    AreEqual(filtered("GrayscaleErode"), RowsOf<std::int64_t>({ base + 1, base + 1, base + 1, base + 5 }, 4)));
  EXPECT_TRUE(AreEqual(filtered("Median"), RowsOf<std::int64_t>({ base + 3, base + 3, base + 5, base + 7 }, 4)));
}

// CuPy 4090
TEST(ReportedFault, ANanAffectsOnlyTheWindowsThatHoldIt)
{
  const Index    hole{ 40, 20, 0 };
  const AnyImage clean = RandomImage({ PixelType::Float32 }, { 90, 40 }, Values::Bytes);
  const AnyImage input = Cropped(clean, clean.region);
  *reinterpret_cast<float *>(input.GetView().AddressOf(hole)) = std::numeric_limits<float>::quiet_NaN();
  for (const FilterName filter : { "Median", "Rank", "GrayscaleDilate", "GrayscaleErode", "BoxMean" })
  {
    for (const int radius : { 1, 8 })
    {
      const Steps    steps{ WithRadius(filter, { radius, radius, 0 }) };
      const AnyImage actual = FilterOnDevice(steps, input).image;
      const AnyImage expected = FilterWithItk(steps, clean);
      CopyOnHost(actual.GetView().CroppedTo(Region{ hole, hole + Extent{ 1, 1, 1 } }.Padded({ radius, radius, 0 })),
                 expected.GetView());
      EXPECT_TRUE(AreEqual(actual, expected)) << filter;
    }
  }
}

// RTK 594, CuPy 9851
TEST(ReportedFault, TheLastOfTwoBillionVoxelsIsReached)
{
  if (IsEmulated() || UsableMemoryBytes() < std::size_t{ 8 } << 30)
  {
    GTEST_SKIP() << "needs a real card and 8 GiB of memory";
  }
  const AnyImage input = Impulse<std::uint8_t>({ 1300, 1300, 1300 }, { 1299, 1299, 1299 }, 200);
  const AnyImage output = FilterOnDevice({ WithRadius("GrayscaleDilate", { 1, 1, 1 }) }, input).image;
  const auto *   pixels = output.Data<std::uint8_t>();
  EXPECT_EQ(std::count_if(pixels, pixels + output.GetView().Bytes(), [](std::uint8_t pixel) { return pixel != 0; }), 8);
  EXPECT_EQ(PixelsOf<std::uint8_t>(Cropped(output, { { 1298, 1298, 1298 }, output.region.end })),
            std::vector<std::uint8_t>(8, 200));
}

// opencv_contrib 4153
TEST(ReportedFault, ALongAxisDoesNotOverflowTheGrid)
{
  const AnyImage sevens = Flat<std::uint8_t>({ 3, IsEmulated() ? 6'000 : 6'000'000 }, 7);
  for (const FilterName filter : { "Mean", "Median", "GrayscaleDilate" })
  {
    EXPECT_TRUE(AreEqual(FilterOnDevice({ WithRadius(filter, { 1, 1, 0 }) }, sevens).image, sevens));
  }
}

// opencv_contrib 3997
TEST(ReportedFault, AGaussianIsAsWideAsAskedFor)
{
  Call wide = WithSigma("DiscreteGaussian", 20);
  wide.Set(Key<int>("maximum-kernel-width"), 200);
  const AnyImage impulse = Impulse({ 301, 301 }, { 150, 150 }, 1.0F);
  EXPECT_TRUE(EqualsItk({ wide }, impulse));
  EXPECT_GT(Filtered<float>(wide, impulse)[150 * 301 + 150 + 45], 0);
}

// OpenCV 6742
TEST(ReportedFault, ThreadsDoNotDisturbEachOther)
{
  const AnyImage input = RandomImage({ PixelType::Float32 }, { 90, 50 });
  SetMemoryLimit(input.GetView().Bytes() * 10); // Enough for a few of them at a time.
  std::vector<std::future<std::int64_t>> differences;
  for (int thread = 1; thread <= 8; ++thread)
  {
    differences.push_back(std::async(std::launch::async, [&, thread] {
      const Steps    blur{ WithSigma("DiscreteGaussian", 0.4 * thread) };
      const AnyImage expected = FilterWithItk(blur, input);
      std::int64_t   count = 0;
      for (int run = 0; run < 100; ++run)
      {
        count += CountDifferences(FilterOnDevice(blur, input).image, expected);
      }
      return count;
    }));
  }
  for (auto & count : differences)
  {
    EXPECT_EQ(count.get(), 0);
  }
}

// ITK 1887, RTK 616
TEST(ReportedFault, AThousandFiltersLeaveDeviceMemoryLevel)
{
  const AnyImage input = RandomImage({ PixelType::UInt8 }, { 60, 40 });
  const auto     heldAfter = [&](int runs) {
    for (int run = 0; run < runs; ++run)
    {
      FilterOnDevice({ WithRadius("Median", { 1, 1, 0 }) }, input);
    }
    const MemoryUsage usage = GetMemoryUsage();
    return std::tuple(usage.deviceBytes, usage.pinnedBytes, IsEmulated() ? emulatedFaults.freeBytes : 0);
  };
  const auto first = heldAfter(1);
  EXPECT_EQ(heldAfter(1000), first);
}

// clij2 28
TEST(ReportedFault, AClosingBeyondTheMemoryLimitHasNoSeams)
{
  const std::int64_t side = IsEmulated() ? 64 : 256;
  const AnyImage     input = RandomImage({ PixelType::UInt16 }, { side, side, side });
  const Steps        closing{ WithBall("GrayscaleMorphologicalClosing", { 5, 5, 5 }, 3) };
  const AnyImage     untiled = FilterOnDevice(closing, input).image;
  SetMemoryLimit(input.GetView().Bytes() / 2);
  const auto [image, report, measures] = FilterOnDevice(closing, input);
  EXPECT_GT(report.tiles, 4U);
  EXPECT_TRUE(AreEqual(image, untiled));
}

// RTK 201
TEST(ReportedFault, AnItkFilterBetweenTwoOfOursSeesAnEdit)
{
  using Image = itk::Image<float, 2>;
  const AnyImage input = RandomImageFor<Image>();
  const auto     image = ToItk<Image>(input);
  const auto     first = itk::CudaMedianImageFilter<Image, Image>::New();
  const auto     between = itk::ChangeInformationImageFilter<Image>::New();
  const auto     second = itk::CudaMedianImageFilter<Image, Image>::New();
  first->SetInput(image);
  between->SetInput(first->GetOutput());
  second->SetInput(between->GetOutput());
  for (int edit = 0; edit < 2; ++edit)
  {
    second->Update();
    EXPECT_TRUE(AreEqual(AsAny(*second->GetOutput()), FilterWithItk(Steps(2, { "Median" }), input)));
    std::fill_n(image->GetBufferPointer(), 300, 5.0F);
    image->Modified();
  }
}

// ITK 1394
TEST(ReportedFault, TheDefaultForegroundIsItks)
{
  const AnyImage dot = Impulse<std::uint8_t>({ 9, 9 }, { 4, 4 }, 1);
  Call           dilate = WithBall("BinaryDilate", { 2, 2, 0 }, 2);
  EXPECT_TRUE(AreEqual(FilterOnDevice({ dilate }, dot).image, dot));
  dilate.Set(key::Binary, 1);
  EXPECT_EQ(CountOf(1, dilate, dot), 21);
}

// TubeTK 627
TEST(ReportedFault, ALargeBallIsNotSeveralSmallOnes)
{
  for (const FilterName filter : { "BinaryDilate", "GrayscaleDilate" })
  {
    EXPECT_EQ(CountOf(255, WithBall(filter, { 3, 3, 0 }, 2), Impulse<std::uint8_t>({ 15, 15 }, { 7, 7 }, 255)), 37);
  }
}

// CellProfiler 2839
TEST(ReportedFault, ErosionSparesTheBorderUnlessAsked)
{
  Call erode = WithRadius("BinaryErode", { 1, 1, 0 });
  EXPECT_EQ(CountOf(255, erode, Flat<std::uint8_t>({ 5, 5 }, 255)), 25);
  erode.Set(Key<bool>("boundary-to-foreground"), false);
  EXPECT_EQ(CountOf(255, erode, Flat<std::uint8_t>({ 5, 5 }, 255)), 9);
}

// burn 5371
TEST(ReportedFault, AnEvenKernelIsCentredAsInItk)
{
  Call settings("Convolution");
  settings.Set(key::Kernel, Kernel{ { 2, 1, 1 }, { 1, 2 } });
  EXPECT_EQ(Filtered<float>(settings, RowsOf<float>({ 0, 0, 1, 0, 0 })), (std::vector<float>{ 0, 1, 2, 0, 0 }));
}

// ANTs 538
TEST(ReportedFault, AVeryWideGaussianIsRightOrRefused)
{
  const AnyImage constant = Flat({ 200, 200 }, 100.0F);
  EXPECT_PRED2(
    Contains, ErrorOf([&] { FilterOnDevice({ WithSigma("DiscreteGaussian", 32) }, constant); }), "Recursive");
  for (const float pixel : Filtered<float>(WithSigma("SmoothingRecursiveGaussian", 32), constant))
  {
    ASSERT_NEAR(pixel, 100, 1e-3);
  }
}

// RTK 190
TEST(ReportedFault, WithoutAUsableDriverTheCpuStepsIn)
{
  const auto inNewProcess = [] {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    if (IsEmulated())
    {
      emulatedFaults.driverVersion = 11080;
    }
    ExpectOnlyTheCpu(IsEmulated() ? "driver supports CUDA 11.8" : "find card 0");
    ExitWithVerdict();
  };
  UseFreshProcesses();
  EXPECT_EXIT(inNewProcess(), testing::ExitedWithCode(0), "");
}

// PyTorch 40403
TEST(ReportedFault, AForkedChildReadsFreesAndFiltersOnTheCpu)
{
  const AnyImage input = RandomImage({ PixelType::Int16 }, { 70, 50, 40 });
  const Steps    median{ { "Median" } };
  const AnyImage expected = FilterWithItk(median, input);
  AnyImage       output = FilterOnDevice(median, input).image;
  EXPECT_TRUE(HoldsInForkedChild([&] {
    const bool isReadable = CountDifferences(output, expected) == 0;
    output = {};
    ReleaseMemory();
    ExpectOnlyTheCpu("forked");
    return isReadable && !HasFailure();
  }));
  EXPECT_TRUE(AreEqual(output, expected));
  EXPECT_TRUE(EqualsItk(median, input));
}
} // namespace
} // namespace cudafilters::test
