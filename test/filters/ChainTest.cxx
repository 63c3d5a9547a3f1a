#include "itkCudaCastImageFilter.h"
#include "itkCudaChainImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaMaskImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
using Shorts = itk::Image<std::int16_t, 2>;
using Floats = itk::Image<float, 2>;
using Median = itk::CudaMedianImageFilter<Shorts, Shorts>;
using MeanToFloats = itk::CudaMeanImageFilter<Shorts, Floats>;

TEST(Chain, MovesTheImageOnceEachWay)
{
  const AnyImage input = RandomImage({ PixelType::Int16 }, { 64, 48, 40 });
  const Steps    steps{ WithRadius("Median", { 1, 1, 1 }),
                        WithSigma("DiscreteGaussian", 2),
                        WithBall("GrayscaleMorphologicalClosing", { 3, 3, 3 }, 3) };
  UseSmallBands(20000);
  const auto [image, report, measures] = FilterOnDevice(steps, input);
  EXPECT_TRUE(AreEqual(image, FilterWithItk(steps, input)));
  EXPECT_EQ(report.uploadedBytes, input.GetView().Bytes());
  EXPECT_EQ(report.downloadedBytes, input.GetView().Bytes());
}

class ChainOn : public testing::TestWithParam<DeviceMode>
{
protected:
  template <typename TOutput = Shorts>
  auto
  NewChain()
  {
    auto chain = itk::CudaChainImageFilter<Shorts, TOutput>::New();
    chain->SetInput(ToItk<Shorts>(m_Input));
    chain->SetDeviceMode(GetParam());
    chain->AddObserver(itk::StartEvent(), [this](const itk::EventObject &) { ++m_Runs; });
    return chain;
  }

  template <typename TChain>
  AnyImage
  Updated(const TChain & chain)
  {
    chain->UpdateLargestPossibleRegion();
    EXPECT_EQ(chain->GetLastRun().ranOnGpu, GetParam() == DeviceMode::Gpu);
    return AsAny(*chain->GetOutput());
  }

  const AnyImage m_Input = RandomImageFor<Shorts>();
  int            m_Runs = 0;
};

TEST_P(ChainOn, RunsAgainOnlyWhenAStepChanges)
{
  const auto chain = NewChain();
  const auto median = Median::New();
  chain->AddFilter(median);
  chain->AddFilter(median);
  Updated(chain);
  Updated(chain);
  EXPECT_EQ(m_Runs, 1);

  median->SetRadius(2);
  EXPECT_TRUE(AreEqual(Updated(chain), FilterWithItk(Steps(2, WithRadius("Median", { 2, 2, 0 })), m_Input)));
  EXPECT_EQ(m_Runs, 2);
  EXPECT_EQ(median->GetInput(), nullptr);
}

TEST_P(ChainOn, FollowsAKernelImageThatAnotherFilterMakes)
{
  const auto kernelSource = Median::New();
  kernelSource->SetInput(ToItk<Shorts>(RandomImage({ PixelType::Int16 }, { 5, 4 }, Values::Bytes)));
  const auto convolution = itk::CudaConvolutionImageFilter<Shorts>::New();
  convolution->SetKernelImage(kernelSource->GetOutput());
  convolution->NormalizeOn();
  convolution->SetOutputRegionModeToValid();
  const auto chain = NewChain();
  chain->AddFilter(convolution);
  chain->AddFilter(Median::New());

  for (const int radius : { 1, 0 })
  {
    kernelSource->SetRadius(radius);
    const AnyImage actual = Updated(chain);
    Call           settings("Convolution");
    settings.Set(key::Kernel,
                 { { 5, 4, 1 }, PixelsOf<double>(Converted(AsAny(*kernelSource->GetOutput()), PixelType::Float64)) });
    settings.Set(Key<bool>("normalize"), true).Set(key::Valid, true);
    EXPECT_TRUE(AreEqual(actual, FilterWithItk({ settings, Call("Median") }, m_Input)));
  }
  EXPECT_EQ(m_Runs, 2);
}

TEST_P(ChainOn, ChangesTypeAndNests)
{
  const auto inner = itk::CudaChainImageFilter<Shorts>::New();
  inner->AddFilter(Median::New());
  const auto chain = NewChain<Floats>();
  chain->AddFilter(inner);
  chain->AddFilter(MeanToFloats::New());
  const AnyImage median = FilterWithItk({ Call("Median") }, m_Input);
  EXPECT_TRUE(AreEqual(Updated(chain), FilterWithItk({ Call("Mean") }, Converted(median, PixelType::Float32))));
}

TEST_P(ChainOn, CopiesWhenEmpty)
{
  const auto chain = NewChain();
  chain->AddFilter(Median::New());
  chain->ClearFilters();
  EXPECT_TRUE(AreEqual(Updated(chain), m_Input));
}

TEST_P(ChainOn, RefusesFiltersThatDoNotFit)
{
  const auto chain = NewChain();
  EXPECT_PRED2(Contains, ErrorOf([&] { chain->AddFilter(nullptr); }), "null");
  EXPECT_PRED2(Contains, ErrorOf([&] { chain->AddFilter(chain); }), "itself");
  EXPECT_PRED2(Contains, ErrorOf([&] { chain->AddProcessObject(Median::Superclass::New()); }), "not a CUDA filter");
  chain->AddProcessObject(MeanToFloats::New());
  EXPECT_PRED2(Contains, ErrorOf([&] { chain->AddFilter(Median::New()); }), "filter 2, a CudaMedianImageFilter");
  EXPECT_PRED2(Contains, ErrorOf([&] { chain->Update(); }), "last filter");
  EXPECT_EQ(chain->GetNumberOfFilters(), 1U);
}

TEST_P(ChainOn, RefusesToHoldAChainThatHoldsIt)
{
  const auto first = NewChain();
  const auto second = NewChain();
  const auto third = NewChain();
  first->AddFilter(second);
  second->AddFilter(third);
  EXPECT_PRED2(Contains, ErrorOf([&] { second->AddFilter(first); }), "holds it");
  EXPECT_PRED2(Contains, ErrorOf([&] { third->AddFilter(first); }), "holds it");
  EXPECT_TRUE(AreEqual(Updated(first), m_Input));
}

TEST_P(ChainOn, RefusesAKernelThatComesFromItsOwnOutput)
{
  const std::array chains{ NewChain(), NewChain() };
  for (const int i : { 0, 1 })
  {
    const auto convolution = itk::CudaConvolutionImageFilter<Shorts>::New();
    convolution->SetKernelImage(chains[1 - i]->GetOutput());
    chains[i]->AddFilter(convolution);
  }
  EXPECT_PRED2(Contains, ErrorOf([&] { chains[0]->Update(); }), "its own output");
}

TEST_P(ChainOn, RefusesAnInputThatComesFromItsOwnOutput)
{
  const std::array chains{ NewChain(), NewChain() };
  for (const int i : { 0, 1 })
  {
    chains[i]->AddFilter(Median::New());
    chains[i]->SetInput(chains[1 - i]->GetOutput());
  }
  EXPECT_PRED2(Contains, ErrorOf([&] { chains[0]->Update(); }), "its own output");
  chains[1]->SetInput(ToItk<Shorts>(m_Input));
  EXPECT_TRUE(AreEqual(Updated(chains[0]), FilterWithItk(Steps(2, { "Median" }), m_Input)));
}

TEST_P(ChainOn, TakesAMaskOfAnyTypeAndFollowsIt)
{
  const AnyImage inside = MaskFor(m_Input);
  const auto     floats = ToItk<Floats>(Converted(inside, PixelType::Float32));
  const auto     mask = itk::CudaMaskImageFilter<Floats, Floats>::New();
  mask->SetMaskImage(floats);
  const auto chain = NewChain<Floats>();
  chain->AddFilter(Median::New());
  chain->AddFilter(itk::CudaCastImageFilter<Shorts, Floats>::New());
  chain->AddFilter(mask);
  const AnyImage expected = FilterWithItk({ { "Median" }, Call("Mask").Set(key::Mask, inside) }, m_Input);
  EXPECT_TRUE(AreEqual(Updated(chain), Converted(expected, PixelType::Float32)));

  floats->FillBuffer(0);
  floats->Modified();
  EXPECT_TRUE(AreEqual(Updated(chain), Flat({ 37, 22 }, 0.0F)));
}

INSTANTIATE_TEST_SUITE_P(,
                         ChainOn,
                         testing::Values(DeviceMode::Gpu, DeviceMode::Cpu),
                         testing::PrintToStringParamName());
} // namespace
} // namespace cudafilters::test
