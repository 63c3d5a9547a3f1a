// Uses every public C++ name of the release, through the installed headers.
#include "cuda/runtime/Device.h"
#include "cuda/runtime/Settings.h"
#include "itkCudaBinaryDilateImageFilter.h"
#include "itkCudaBinaryErodeImageFilter.h"
#include "itkCudaBinaryMedianImageFilter.h"
#include "itkCudaBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaBlackTopHatImageFilter.h"
#include "itkCudaBoxMeanImageFilter.h"
#include "itkCudaChainImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaFilterBase.h"
#include "itkCudaFilterFactory.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkCudaGrayscaleFunctionDilateImageFilter.h"
#include "itkCudaGrayscaleFunctionErodeImageFilter.h"
#include "itkCudaGrayscaleMorphologicalClosingImageFilter.h"
#include "itkCudaGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaMorphologicalGradientImageFilter.h"
#include "itkCudaNeighborhoodOperatorImageFilter.h"
#include "itkCudaNoiseImageFilter.h"
#include "itkCudaRankImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkCudaWhiteTopHatImageFilter.h"

#include <iostream>

namespace
{
using Image = itk::Image<std::int16_t, 2>;
using Flat = itk::FlatStructuringElement<2>;
using Values = itk::Neighborhood<double, 2>;
using Median = itk::CudaMedianImageFilter<Image, Image>;
using cudafilters::DeviceMode;

void
Expect(bool holds, const std::string & what)
{
  if (!holds)
  {
    throw std::runtime_error("no longer as released: " + what);
  }
}

Image::Pointer
MakeImage(unsigned int side = 60)
{
  auto image = Image::New();
  image->SetRegions(Image::SizeType::Filled(side));
  image->Allocate();
  std::generate_n(image->GetBufferPointer(), side * side, [i = 0]() mutable { return ++i * 7919 % 13 % 3; });
  return image;
}

bool
AreEqual(const Image * a, const Image * b)
{
  return std::equal(
    a->GetBufferPointer(), a->GetBufferPointer() + a->GetPixelContainer()->Size(), b->GetBufferPointer());
}

template <typename TCuda, typename TSetUp>
void
ExpectParentsPixels(TSetUp setUp)
{
  const typename TCuda::Pointer cuda = TCuda::New();
  const auto                    parent = TCuda::Superclass::New();
  for (auto * filter : { static_cast<typename TCuda::Superclass *>(cuda), parent.GetPointer() })
  {
    filter->SetInput(MakeImage());
    setUp(*filter);
    filter->Update();
  }
  Expect(cuda->GetNameOfClass() == "Cuda" + std::string(parent->GetNameOfClass()) && cuda->GetLastRun().ranOnGpu &&
           AreEqual(cuda->GetOutput(), parent->GetOutput()),
         cuda->GetNameOfClass());
}

template <typename... TCuda, typename TSetUp>
void
ExpectForEach(TSetUp setUp)
{
  (ExpectParentsPixels<TCuda>(setUp), ...);
}

void
UseClasses()
{
  using namespace itk; // NOLINT(google-build-using-namespace)
  Values values;
  values.SetRadius(1);
  std::fill(values.Begin(), values.End(), 2);
  ExpectForEach<Median,
                CudaBinaryMedianImageFilter<Image, Image>,
                CudaMeanImageFilter<Image, Image>,
                CudaBoxMeanImageFilter<Image, Image>,
                CudaNoiseImageFilter<Image, Image>>(
    [](auto & filter) { filter.SetRadius(Image::SizeType::Filled(2)); });
  ExpectForEach<CudaDiscreteGaussianImageFilter<Image>,
                CudaRecursiveGaussianImageFilter<Image>,
                CudaSmoothingRecursiveGaussianImageFilter<Image>>([](auto & filter) { filter.SetSigma(1.5); });
  ExpectForEach<CudaRankImageFilter<Image, Image>,
                CudaGrayscaleDilateImageFilter<Image, Image, Flat>,
                CudaGrayscaleErodeImageFilter<Image, Image, Flat>,
                CudaGrayscaleMorphologicalOpeningImageFilter<Image, Image, Flat>,
                CudaGrayscaleMorphologicalClosingImageFilter<Image, Image, Flat>,
                CudaWhiteTopHatImageFilter<Image, Image, Flat>,
                CudaBlackTopHatImageFilter<Image, Image, Flat>,
                CudaMorphologicalGradientImageFilter<Image, Image, Flat>>(
    [](auto & filter) { filter.SetKernel(Flat::Cross({ 1, 1 })); });
  ExpectForEach<CudaBinaryDilateImageFilter<Image, Image, Flat>,
                CudaBinaryErodeImageFilter<Image, Image, Flat>,
                CudaBinaryMorphologicalOpeningImageFilter<Image, Image, Flat>,
                CudaBinaryMorphologicalClosingImageFilter<Image, Image, Flat>>(
    [](auto & filter) { filter.SetForegroundValue(1); });
  ExpectForEach<CudaGrayscaleFunctionDilateImageFilter<Image, Image, Values>,
                CudaGrayscaleFunctionErodeImageFilter<Image, Image, Values>>(
    [&](auto & filter) { filter.SetKernel(values); });
  ExpectForEach<CudaNeighborhoodOperatorImageFilter<Image, Image, double>>(
    [&](auto & filter) { filter.SetOperator(values); });
  ExpectForEach<CudaConvolutionImageFilter<Image>>([](auto & filter) { filter.SetKernelImage(MakeImage(3)); });
}

void
UseChainAndReport()
{
  using Chain = itk::CudaChainImageFilter<Image>;
  static_assert(std::is_same_v<Chain::InputChannelImageType, Chain::OutputChannelImageType>);
  const auto chain = Chain::New();
  chain->AddFilter(Median::New());
  chain->ClearFilters();
  chain->AddFilter(Median::New());
  chain->AddProcessObject(Median::New());
  chain->SetInput(MakeImage());
  chain->Update();
  itk::CudaFilterBase &        base = *chain;
  const cudafilters::RunReport run = base.GetLastRun();
  Expect(chain->GetNumberOfFilters() == 2 && run.tiles == 1 && run.uploadedBytes == 7200 &&
           run.downloadedBytes == 7200 && base.DescribeLastRun() == "gpu (" + run.detail + ")",
         "the chain");

  base.SetDeviceMode(DeviceMode::Auto);
  base.SetDeviceMode("cpu");
  chain->Update();
  std::ostringstream text;
  text << base.GetDeviceMode() << ' ' << base.GetLastRun();
  Expect(text.str().rfind("cpu cpu (", 0) == 0, "a filter's device mode");
}

void
UseSettings()
{
  using namespace cudafilters; // NOLINT(google-build-using-namespace)
  SetCard(GetCard());
  SetDefaultDeviceMode(ParseDeviceMode("gpu"));
  SetMemoryLimit(ParseByteCount("1.5GiB"));
  SetPinnedMemoryLimit(1 << 30);
  Expect(GetDefaultDeviceMode() == DeviceMode::Gpu && GetMemoryLimit() == 3U << 29 && GetPinnedMemoryLimit() == 1 << 30,
         "the settings");

  const DeviceInfo & info = GetDeviceInfo();
  Expect(info.problem.empty() && !info.name.empty() && info.card == 0 && info.computeCapability > 0 &&
           info.driverVersion > 0 && info.runtimeVersion > 0 && info.memoryBytes > info.sharedMemoryPerBlock,
         "the card");
  ReleaseMemory();
  const MemoryUsage usage = GetMemoryUsage();
  Expect(usage.deviceBytes + usage.pinnedBytes == 0, "the memory in use");
}

void
UseFactory()
{
  const auto isCuda = [] {
    return dynamic_cast<itk::CudaFilterBase *>(Median::Superclass::New().GetPointer()) != nullptr;
  };
  itk::CudaFilterFactory::RegisterOneFactory();
  Expect(isCuda(), "the factory");
  itk::CudaFilterFactory::UnRegisterOneFactory();
  Expect(!isCuda(), "undoing the factory");
}
} // namespace

int
main()
try
{
  UseSettings();
  UseClasses();
  UseChainAndReport();
  UseFactory();
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
