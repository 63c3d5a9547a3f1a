// How the filters behave among ITK's own, and when they fall back.
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaNeighborhoodOperatorImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkStreamingImageFilter.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
using Floats = itk::Image<float, 2>;
using FlatElement = itk::FlatStructuringElement<2>;
using FloatMedian = itk::CudaMedianImageFilter<Floats, Floats>;
using Dilate = itk::CudaGrayscaleDilateImageFilter<Floats, Floats, FlatElement>;

class InAPipeline : public testing::Test
{
protected:
  InAPipeline()
  {
    m_Median->SetInput(m_Image);
  }

  AnyImage
  ExpectedMedian() const
  {
    return FilterWithItk({ Call("Median") }, m_Input);
  }

  const AnyImage             m_Input = RandomImageFor<Floats>();
  const Floats::Pointer      m_Image = ToItk<Floats>(m_Input);
  const FloatMedian::Pointer m_Median = FloatMedian::New();
};

TEST_F(InAPipeline, StreamsOnEitherDevice)
{
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    const auto dilate = Dilate::New();
    dilate->SetInput(m_Image);
    dilate->SetKernel(FlatElement::Ball({ 2, 2 }));
    dilate->SetDeviceMode(mode);
    const auto streamer = itk::StreamingImageFilter<Floats, Floats>::New();
    streamer->SetInput(dilate->GetOutput());
    streamer->SetNumberOfStreamDivisions(5);
    streamer->Update();
    EXPECT_NE(dilate->GetOutput()->GetBufferedRegion(), m_Image->GetBufferedRegion());
    EXPECT_TRUE(
      AreEqual(AsAny(*streamer->GetOutput()), FilterWithItk({ WithBall("GrayscaleDilate", { 2, 2, 0 }, 2) }, m_Input)))
      << mode;
  }
}

TEST_F(InAPipeline, KeepsGeometryAndSeesAnEditedInput)
{
  m_Image->SetOrigin(itk::MakePoint(3.0, -4.0));
  m_Median->Update();
  EXPECT_EQ(m_Median->GetOutput()->GetOrigin(), m_Image->GetOrigin());
  std::fill_n(m_Image->GetBufferPointer(), 200, 5.0F);
  m_Image->Modified();
  m_Median->Update();
  EXPECT_TRUE(AreEqual(AsAny(*m_Median->GetOutput()), ExpectedMedian()));
}

TEST_F(InAPipeline, WritesIntoAGraftedBuffer)
{
  const AnyImage target = m_Input.Allocated();
  m_Median->GraftOutput(ToItk<Floats>(target));
  m_Median->Update();
  EXPECT_TRUE(AreEqual(target, ExpectedMedian()));
}

TEST_F(InAPipeline, NeverRunsInPlace)
{
  const AnyImage original = Cropped(m_Input, m_Input.region);
  const auto     gaussian = itk::CudaRecursiveGaussianImageFilter<Floats>::New();
  gaussian->SetInput(m_Image);
  gaussian->InPlaceOn();
  gaussian->Update();
  EXPECT_TRUE(AreEqual(AsAny(*m_Image), original));
  EXPECT_TRUE(AreEqual(AsAny(*gaussian->GetOutput()), FilterWithItk({ Call("RecursiveGaussian") }, original)));
}

TEST_F(InAPipeline, AFiltersOwnModeWinsAndRerunsIt)
{
  m_Median->Update();
  EXPECT_TRUE(m_Median->GetLastRun().ranOnGpu);
  m_Median->SetDeviceMode(DeviceMode::Cpu);
  m_Median->Update();
  std::ostringstream printed;
  m_Median->Print(printed);
  EXPECT_PRED2(Contains, printed.str(), "LastRun: cpu (the device mode is cpu)");
  EXPECT_TRUE(AreEqual(AsAny(*m_Median->GetOutput()), ExpectedMedian()));
}

TEST(Fallback, APolygonFollowsItksLines)
{
  const auto polygon = [](auto & filter) {
    filter.SetKernel(FlatElement::Polygon({ 5, 5 }, 4));
    filter.SetNumberOfWorkUnits(1);
  };
  ExpectParentsPixels<Dilate>(RandomImageFor<Floats>(), polygon, "polygon");

  const auto dilate = Dilate::New();
  dilate->SetInput(ToItk<Floats>(RandomImageFor<Floats>()));
  polygon(*dilate);
  EXPECT_PRED2(Contains, ErrorOf([&] { dilate->Update(); }), "cannot run on the GPU");
}

TEST(Fallback, AUsersBoundaryConditionIsHonoured)
{
  struct Subclass : itk::ConstantBoundaryCondition<Floats>
  {};
  Subclass   condition;
  const auto setUp = [&](auto & filter) {
    itk::Neighborhood<float, 2> taps;
    taps.SetRadius(1);
    std::fill(taps.Begin(), taps.End(), 0.1F);
    filter.SetOperator(taps);
    filter.OverrideBoundaryCondition(&condition);
  };
  ExpectParentsPixels<itk::CudaNeighborhoodOperatorImageFilter<Floats, Floats>>(
    RandomImageFor<Floats>(), setUp, "boundary conditions");
}

/** Filters three pixels in a row; `reason` is empty if the GPU should. */
template <template <typename, typename> typename TCuda, typename TImage>
void
ExpectMiddle(std::array<typename TImage::PixelType, 4> pixelsThenResult, const std::string & reason)
{
  auto size = TImage::SizeType::Filled(1);
  size[0] = 3;
  const auto image = TImage::New();
  image->SetRegions(size);
  image->Allocate();
  std::copy_n(pixelsThenResult.begin(), 3, image->GetBufferPointer());
  const auto filter = TCuda<TImage, TImage>::New();
  filter->SetInput(image);
  filter->SetDeviceMode(reason.empty() ? DeviceMode::Gpu : DeviceMode::Auto);
  filter->Update();
  EXPECT_EQ(filter->GetLastRun().ranOnGpu, reason.empty());
  EXPECT_PRED2(Contains, filter->GetLastRun().detail, reason);
  EXPECT_EQ(filter->GetOutput()->GetBufferPointer()[1], pixelsThenResult[3]);
}

TEST(Fallback, WhateverTheParentAcceptsStillWorks)
{
  using Color = itk::RGBPixel<float>;
  ExpectMiddle<itk::CudaMedianImageFilter, itk::Image<float, 1>>({ 9, 1, 5, 5 }, "");
  ExpectMiddle<itk::CudaMedianImageFilter, itk::Image<float, 4>>({ 9, 1, 5, 5 }, "three dimensions");
  ExpectMiddle<itk::CudaMedianImageFilter, itk::Image<bool, 2>>({ true, false, true, true },
                                                                "integers, float or double");
  ExpectMiddle<itk::CudaMedianImageFilter, itk::Image<Color, 2>>({ Color(9.0F), Color(1.0F), Color(5.0F), Color(5.0F) },
                                                                 "whole pixels");
  ExpectMiddle<itk::CudaMeanImageFilter, itk::Image<long double, 2>>({ 9, 1, 2, 4 }, "integers, float or double");
  ExpectMiddle<itk::CudaMeanImageFilter, itk::Image<std::complex<double>, 2>>({ 9, 1, 2, 4 },
                                                                              "integers, float or double");
}

TEST(Fallback, AShortLineRaisesItksOwnError)
{
  SetDefaultDeviceMode(DeviceMode::Auto);
  const AnyImage thin = RandomImage({ PixelType::Float32 }, { 20, 3 });
  EXPECT_PRED2(
    Contains, ErrorOf([&] { FilterOnDevice({ WithSigma("SmoothingRecursiveGaussian", 1) }, thin); }), "less than 4");
}

TEST(PeriodicGaussian, APartWrapsAroundTheWholeImage)
{
  const AnyImage input = RandomImage({ PixelType::Float32 }, { 30, 24, 20 });
  Call           gaussian = WithSigma("DiscreteGaussian", 1.5);
  gaussian.Set(key::Boundary, { Border::Kind::Periodic });
  const AnyImage whole = FilterWithItk({ gaussian }, input);
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    const Pipeline pipeline({ gaussian }, input, Classes::Cuda);
    pipeline.SetDeviceMode(mode);
    const AnyImage corner{ input.format, 3, { {}, { 5, 4, 3 } } };
    const AnyImage actual = corner.Allocated();
    const AnyImage expected = corner.Allocated();
    CopyOnHost(pipeline.Update(corner.region).GetView(), actual.GetView());
    CopyOnHost(whole.GetView(), expected.GetView());
    EXPECT_TRUE(AreEqual(actual, expected)) << mode;
  }
}
} // namespace
} // namespace cudafilters::test
