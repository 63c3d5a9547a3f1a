// A program that knows only ITK. It prints a hash of each of three results.
#include "itkBinaryBallStructuringElement.h"
#include "itkBinaryDilateImageFilter.h"
#include "itkDiscreteGaussianImageFilter.h"
#include "itkImageBufferRange.h"
#include "itkMedianImageFilter.h"

#include <iostream>
#include <random>

namespace
{
template <typename TFilter>
void
PrintHash(TFilter & filter)
{
  filter.Update();
  const auto & image = *filter.GetOutput();
  const auto   bytes = sizeof(*image.GetBufferPointer()) * image.GetBufferedRegion().GetNumberOfPixels();
  std::cout << std::hash<std::string_view>()({ reinterpret_cast<const char *>(image.GetBufferPointer()), bytes })
            << '\n';
}
} // namespace

int
main()
try
{
  using Image = itk::Image<short, 3>;
  using Ball = itk::BinaryBallStructuringElement<short, 3>;
  const auto image = Image::New();
  image->SetRegions(Image::SizeType{ 40, 30, 10 });
  image->Allocate();
  const itk::ImageBufferRange<Image> pixels(*image);
  std::generate(pixels.begin(), pixels.end(), [random = std::minstd_rand()]() mutable { return random() % 100; });

  const auto median = itk::MedianImageFilter<Image, Image>::New();
  median->SetInput(image);
  PrintHash(*median);

  const auto gaussian = itk::DiscreteGaussianImageFilter<Image, itk::Image<float, 3>>::New();
  gaussian->SetInput(median->GetOutput());
  gaussian->SetVariance(2.0);
  PrintHash(*gaussian);

  Ball ball;
  ball.SetRadius(2);
  ball.CreateStructuringElement();
  const auto dilate = itk::BinaryDilateImageFilter<Image, Image, Ball>::New();
  dilate->SetInput(image);
  dilate->SetKernel(ball);
  dilate->SetForegroundValue(7);
  PrintHash(*dilate);
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
