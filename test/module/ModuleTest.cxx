// The test of a build within ITK's module system, which has neither GoogleTest nor the catalog.
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaHMaximaImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkImageBufferRange.h"

#include <iostream>
#include <random>

namespace
{
using Image = itk::Image<short, 3>;
using Element = itk::FlatStructuringElement<3>;

constexpr int Skipped = 77;

template <typename TCuda, typename TSetUp>
bool
EqualsParent(const Image & input, TSetUp setUp)
{
  const auto update = [&](const auto & filter) {
    setUp(*filter);
    filter->SetInput(&input);
    filter->Update();
    const itk::ImageBufferRange<Image> pixels(*filter->GetOutput());
    return std::vector<short>(pixels.begin(), pixels.end());
  };
  const auto cuda = TCuda::New();
  const bool equal = update(cuda) == update(TCuda::Superclass::New());
  std::cout << cuda->GetNameOfClass() << (equal ? " is right on " : " is WRONG on ") << cuda->GetLastRun() << '\n';
  return equal;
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

  const auto input = Image::New();
  input->SetRegions(Image::SizeType{ { 70, 31, 12 } });
  input->Allocate();
  const itk::ImageBufferRange<Image> pixels(*input);
  std::generate(pixels.begin(), pixels.end(), [random = std::minstd_rand()]() mutable { return random() % 1000; });

  const std::array results{
    EqualsParent<itk::CudaMedianImageFilter<Image, Image>>(*input, [](auto & filter) { filter.SetRadius(2); }),
    EqualsParent<itk::CudaDiscreteGaussianImageFilter<Image>>(*input, [](auto & filter) { filter.SetVariance(3.0); }),
    EqualsParent<itk::CudaSmoothingRecursiveGaussianImageFilter<Image>>(*input,
                                                                        [](auto & filter) { filter.SetSigma(2.0); }),
    EqualsParent<itk::CudaGrayscaleDilateImageFilter<Image, Image, Element>>(
      *input, [](auto & filter) { filter.SetKernel(Element::Ball(Element::RadiusType::Filled(2))); }),
    EqualsParent<itk::CudaHMaximaImageFilter<Image, Image>>(*input, [](auto & filter) { filter.SetHeight(100); }),
    EqualsParent<itk::CudaRelabelComponentImageFilter<Image, Image>>(
      *input, [](auto & filter) { filter.SetMinimumObjectSize(25); })
  };
  return std::count(results.begin(), results.end(), false) == 0 ? 0 : 1;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
