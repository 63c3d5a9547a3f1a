// The classes that measure, against their parents. test_accel_measures.py has the random cases of their plans.
#include "cuda/core/Tuning.h"
#include "itkCudaHausdorffDistanceImageFilter.h"
#include "itkCudaLabelImageToShapeLabelMapFilter.h"
#include "itkCudaLabelImageToStatisticsLabelMapFilter.h"
#include "itkCudaLabelOverlapMeasuresImageFilter.h"
#include "itkCudaLabelStatisticsImageFilter.h"
#include "itkCudaMinimumMaximumImageFilter.h"
#include "itkCudaStatisticsImageFilter.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
using GreyVolume = itk::Image<float, 3>;
using LabelVolume = itk::Image<std::uint8_t, 3>;

template <typename TImage>
typename TImage::Pointer
Drawn(Values values, std::uint64_t seed)
{
  AnyImage image = RandomImage({ PixelTypeOfImage<TImage>() }, { 37, 22, 9 }, values, Random(seed));
  image.region = { { -3, 5, 2 }, { 34, 27, 11 } };
  image.spacing = { 0.7, 1.1, 2.3 };
  return ToItk<TImage>(image);
}

/** `describe` writes the getters' values. It runs on the GPU, on the CPU and on the GPU again. */
template <typename TCuda, typename TSetUp, typename TDescribe>
void
ExpectParentsValues(TSetUp setUp, TDescribe describe)
{
  const auto run = [&](typename TCuda::Superclass & filter) {
    filter.SetNumberOfWorkUnits(1);
    setUp(filter);
    filter.Update();
    std::ostringstream text;
    describe(text << std::hexfloat, filter);
    return text.str();
  };
  const std::string expected = run(*TCuda::Superclass::New());
  const auto        cuda = TCuda::New();
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu, DeviceMode::Gpu })
  {
    cuda->SetDeviceMode(mode);
    EXPECT_EQ(run(*cuda), expected) << mode;
    EXPECT_EQ(cuda->GetLastRun().ranOnGpu, mode == DeviceMode::Gpu);
  }
}

template <typename THistogram>
void
DescribeBins(std::ostream & text, const THistogram & histogram)
{
  for (unsigned int bin = 0; bin < histogram.Size(); ++bin)
  {
    text << histogram.GetBinMin(0, bin) << ' ' << histogram.GetFrequency(bin) << '\n';
  }
}

constexpr auto DescribeObjects = [](std::ostream & text, auto & filter) {
  text << filter.GetOutput()->GetLargestPossibleRegion().GetIndex() << +filter.GetOutput()->GetBackgroundValue();
  for (const auto & object : filter.GetOutput()->GetLabelObjects())
  {
    std::ostringstream printed;
    object->Print(printed << std::hexfloat);
    const std::string attributes = printed.str();
    const std::size_t first = attributes.find("NumberOfPixels");
    text << +object->GetLabel() << ' ' << object->GetNumberOfLines()
         << attributes.substr(first, attributes.find("Histogram") - first);
  }
};

TEST(Measures, OfAWholeImage)
{
  const auto connect = [](auto & filter) { filter.SetInput(Drawn<GreyVolume>(Values::FullRange, 1)); };
  const auto range = [](std::ostream & text, auto & filter) { text << filter.GetMinimum() << filter.GetMaximum(); };
  ExpectParentsValues<itk::CudaMinimumMaximumImageFilter<GreyVolume>>(connect, range);
  ExpectParentsValues<itk::CudaStatisticsImageFilter<GreyVolume>>(connect, [&](std::ostream & text, auto & filter) {
    range(text << filter.GetMean() << filter.GetSigma() << filter.GetVariance() << filter.GetSumOfSquares(), filter);
  });
}

TEST(Measures, AStreamedFilterIsLeftToItk)
{
  const auto filter = itk::CudaStatisticsImageFilter<GreyVolume>::New();
  filter->SetInput(ToItk<GreyVolume>(Flat<float>({ 5, 4, 6 }, 2)));
  filter->SetNumberOfStreamDivisions(3);
  filter->SetDeviceMode(DeviceMode::Auto);
  filter->Update();
  EXPECT_EQ(filter->GetSum(), 240);
  EXPECT_PRED2(Contains, filter->GetLastRun().detail, "streamed");
}

TEST(Measures, OfValuesByLabel)
{
  ExpectParentsValues<itk::CudaLabelStatisticsImageFilter<GreyVolume, LabelVolume>>(
    [](auto & filter) {
      filter.SetInput(Drawn<GreyVolume>(Values::Bytes, 1));
      filter.SetLabelInput(Drawn<LabelVolume>(Values::Labels, 2));
      filter.SetHistogramParameters(7, 10.5, 100);
    },
    [](std::ostream & text, auto & filter) {
      for (const std::uint8_t label : filter.GetValidLabelValues())
      {
        text << +label << filter.GetCount(label) << filter.GetMinimum(label) << filter.GetMaximum(label)
             << filter.GetMean(label) << filter.GetMedian(label) << filter.GetSigma(label)
             << filter.GetRegion(label).GetIndex() << filter.GetRegion(label).GetSize();
        DescribeBins(text, *filter.GetHistogram(label));
      }
    });
}

TEST(Measures, MoreLabelsOverlapThanTheTableHolds)
{
  using WideLabels = itk::Image<std::uint32_t, 3>;
  GlobalTuning().labelBatchBytes = 64 << 10;
  ExpectParentsValues<itk::CudaLabelOverlapMeasuresImageFilter<WideLabels>>(
    [](auto & filter) {
      filter.SetSourceImage(Drawn<WideLabels>(Values::FullRange, 1));
      filter.SetTargetImage(Drawn<WideLabels>(Values::Bytes, 2));
    },
    [](std::ostream & text, auto & filter) {
      const auto unordered = filter.GetLabelSetMeasures();
      for (const auto & [label, measures] : std::map(unordered.begin(), unordered.end()))
      {
        text << label << ' ' << measures.m_Source << ' ' << measures.m_Target << ' ' << measures.m_Union << '\n';
      }
    });
}

TEST(Measures, OfTwoLabelMaps)
{
  const auto first = Drawn<LabelVolume>(Values::Labels, 1);
  const auto second = Drawn<LabelVolume>(Values::Labels, 2);
  ExpectParentsValues<itk::CudaLabelOverlapMeasuresImageFilter<LabelVolume>>(
    [&](auto & filter) {
      filter.SetSourceImage(first);
      filter.SetTargetImage(second);
    },
    [](std::ostream & text, auto & filter) {
      text << filter.GetTotalOverlap() << filter.GetDiceCoefficient(2) << filter.GetVolumeSimilarity()
           << filter.GetFalseNegativeError() << filter.GetFalsePositiveError(1) << filter.GetLabelSetMeasures().size();
    });
  ExpectParentsValues<itk::CudaHausdorffDistanceImageFilter<LabelVolume, LabelVolume>>(
    [&](auto & filter) {
      filter.SetInput1(first);
      filter.SetInput2(second);
    },
    [&](std::ostream & text, auto & filter) {
      text << filter.GetHausdorffDistance() << filter.GetAverageHausdorffDistance();
      EXPECT_EQ(filter.GetOutput()->GetBufferPointer(), first->GetBufferPointer());
    });
}

TEST(Measures, OfLabelObjects)
{
  using Map = itk::LabelMap<itk::StatisticsLabelObject<std::uint8_t, 3>>;
  ExpectParentsValues<itk::CudaLabelImageToShapeLabelMapFilter<LabelVolume, Map>>(
    [](auto & filter) {
      filter.SetInput(Drawn<LabelVolume>(Values::Labels, 1));
      filter.SetBackgroundValue(2);
      filter.ComputeOrientedBoundingBoxOn();
    },
    DescribeObjects);
  ExpectParentsValues<itk::CudaLabelImageToStatisticsLabelMapFilter<LabelVolume, GreyVolume>>(
    [](auto & filter) {
      filter.SetInput(Drawn<LabelVolume>(Values::Labels, 1));
      filter.SetFeatureImage(Drawn<GreyVolume>(Values::Bytes, 2));
    },
    [](std::ostream & text, auto & filter) {
      DescribeObjects(text, filter);
      DescribeBins(text, *filter.GetOutput()->GetNthLabelObject(0)->GetHistogram());
    });
}
} // namespace
} // namespace cudafilters::test
