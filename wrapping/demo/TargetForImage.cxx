// Names the build target with the median for an image's pixels, so that the demo need not wait for the others.

#include "wrapping/files/ImageReader.h"

#include <iostream>

int
main(int argc, char ** argv)
try
{
  namespace files = cudafilters::files;
  if (argc != 2)
  {
    throw std::invalid_argument("usage: target-for-image IMAGE");
  }
  const files::AnyImage image = files::ImageReader(argv[1]).Header().VolumeAt(0);
  std::cout << "CudaFilters-ranks-" << files::NameOf(image.format.type) << '-' << image.dimension << "d\n";
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
