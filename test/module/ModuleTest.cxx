// The test of a build within ITK's module system, which has neither GoogleTest nor the catalog.
#include "itkCudaDiffeomorphicDemonsRegistrationFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaHMaximaImageFilter.h"
#include "itkCudaLabelStatisticsImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaN4BiasFieldCorrectionImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkImageBufferRange.h"

#include <iostream>
#include <random>

namespace
{
using Image = itk::Image<short, 3>;
using Field = itk::Image<itk::Vector<double, 3>, 3>;
using Element = itk::FlatStructuringElement<3>;

constexpr int Skipped = 77;

Image::Pointer
MakeNoise(unsigned int seed, unsigned int values)
{
  auto image = Image::New();
  image->SetRegions(Image::SizeType{ { 70, 31, 12 } });
  image->Allocate();
  const itk::ImageBufferRange<Image> pixels(*image);
  std::minstd_rand                   random(seed);
  std::generate(pixels.begin(), pixels.end(), [&] { return random() % values; });
  return image;
}

template <typename TFilter>
auto
PixelsOf(TFilter & filter)
{
  filter.Update();
  const itk::ImageBufferRange pixels(*filter.GetOutput());
  return std::vector<typename TFilter::OutputImageType::PixelType>(pixels.begin(), pixels.end());
}

template <typename TCuda, typename TResultOf>
bool
EqualsParent(TResultOf resultOf)
{
  const auto cuda = TCuda::New();
  const bool equal = resultOf(*cuda) == resultOf(*TCuda::Superclass::New());
  std::cout << cuda->GetNameOfClass() << (equal ? " is right on " : " is WRONG on ") << cuda->GetLastRun() << '\n';
  return equal;
}

template <typename TCuda, typename TSetUp>
bool
EqualsParent(const Image & input, TSetUp setUp)
{
  return EqualsParent<TCuda>([&](auto & filter) {
    setUp(filter);
    filter.SetInput(&input);
    return PixelsOf(filter);
  });
}
} // namespace

int
main()
try
{
  if (!cudafilters::GetDeviceInfo().problem.empty())
  {
    std::cout << "Skipped: " << cudafilters::GetDeviceInfo().problem << '\n';
    return Skipped;
  }
  cudafilters::SetDefaultDeviceMode(cudafilters::DeviceMode::Gpu);

  const auto input = MakeNoise(1, 1000);

  const std::array results{
    EqualsParent<itk::CudaMedianImageFilter<Image, Image>>(*input, [](auto & filter) { filter.SetRadius(2); }),
    EqualsParent<itk::CudaDiscreteGaussianImageFilter<Image>>(*input, [](auto & filter) { filter.SetVariance(3.0); }),
    EqualsParent<itk::CudaSmoothingRecursiveGaussianImageFilter<Image>>(*input,
                                                                        [](auto & filter) { filter.SetSigma(2.0); }),
    EqualsParent<itk::CudaGrayscaleDilateImageFilter<Image, Image, Element>>(
      *input, [](auto & filter) { filter.SetKernel(Element::Ball(Element::RadiusType::Filled(2))); }),
    EqualsParent<itk::CudaHMaximaImageFilter<Image, Image>>(*input, [](auto & filter) { filter.SetHeight(100); }),
    EqualsParent<itk::CudaRelabelComponentImageFilter<Image, Image>>(
      *input, [](auto & filter) { filter.SetMinimumObjectSize(25); }),
    EqualsParent<itk::CudaN4BiasFieldCorrectionImageFilter<Image, Image, itk::Image<float, 3>>>(
      *input, [](auto & filter) { filter.SetMaximumNumberOfIterations(itk::Array<unsigned int>(1, 3)); }),
    EqualsParent<itk::CudaDiffeomorphicDemonsRegistrationFilter<Image, Image, Field>>([&](auto & filter) {
      filter.SetFixedImage(input);
      filter.SetMovingImage(MakeNoise(2, 1000));
      filter.SetNumberOfIterations(2);
      return PixelsOf(filter);
    }),
    EqualsParent<itk::CudaLabelStatisticsImageFilter<Image, Image>>([&](auto & filter) {
      filter.SetInput(input);
      filter.SetLabelInput(MakeNoise(2, 5));
      filter.Update();
      return std::pair(filter.GetMean(3), filter.GetVariance(3));
    })
  };
  return std::count(results.begin(), results.end(), false) == 0 ? 0 : 1;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
