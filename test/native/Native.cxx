// Succeeds if both devices give the same pixels.
#include "itkCudaRecursiveGaussianImageFilter.h"

#include <random>

int
main()
try
{
  using Image = itk::Image<double, 2>;
  constexpr std::size_t side = 40;
  const auto            image = Image::New();
  image->SetRegions(Image::SizeType::Filled(side));
  image->Allocate();
  std::generate_n(image->GetBufferPointer(), side * side, std::mt19937(1)); // NOLINT(cert-msc51-cpp)

  const auto blurOn = [&](cudafilters::DeviceMode device) {
    const auto blur = itk::CudaRecursiveGaussianImageFilter<Image, Image>::New();
    blur->SetInput(image);
    blur->SetDeviceMode(device);
    blur->Update();
    return std::vector(blur->GetOutput()->GetBufferPointer(), blur->GetOutput()->GetBufferPointer() + side * side);
  };
  return blurOn(cudafilters::DeviceMode::Gpu) == blurOn(cudafilters::DeviceMode::Cpu) ? EXIT_SUCCESS : EXIT_FAILURE;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
