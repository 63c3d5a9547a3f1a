// Removes a speck from a volume with one filter, and then with a chain of two.
#include "itkCudaChainImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaMedianImageFilter.h"

#include <iostream>

int
main()
try
{
  using Image = itk::Image<short, 3>;
  const Image::IndexType speck{ 10, 20, 5 };
  const auto             image = Image::New();
  image->SetRegions(Image::SizeType{ 64, 64, 16 });
  image->Allocate(true);
  image->SetPixel(speck, 3000);

  const auto median = itk::CudaMedianImageFilter<Image, Image>::New();
  median->SetInput(image);
  median->SetRadius(2);
  median->Update();
  std::cout << "The median ran on " << median->GetLastRun() << " and left " << median->GetOutput()->GetPixel(speck)
            << ".\n";

  const auto gaussian = itk::CudaDiscreteGaussianImageFilter<Image>::New();
  gaussian->SetVariance(4.0);

  const auto chain = itk::CudaChainImageFilter<Image>::New();
  chain->AddFilter(median);
  chain->AddFilter(gaussian);
  chain->SetInput(image);
  chain->Update();
  std::cout << "The chain ran on " << chain->GetLastRun() << " and left " << chain->GetOutput()->GetPixel(speck)
            << ".\n";
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
