// Writes the image for the demo: a noisy CT of a head made of ellipsoids.
#include "wrapping/files/ImageWriter.h"

#include <iostream>
#include <random>

namespace cudafilters::files
{
namespace
{
/** In a cube from -1 to 1. Later ones cover earlier ones. */
struct Ellipsoid
{
  Triple<double> center;
  Triple<double> radius;
  double         hounsfield;
};

constexpr Ellipsoid Head[] = {
  { { 0, 0, 0 }, { 0.76, 0.92, 0.92 }, 30 },                                                          // Scalp
  { { 0, 0, 0 }, { 0.72, 0.88, 0.88 }, 1000 },                                                        // Skull
  { { 0, 0, 0 }, { 0.66, 0.82, 0.82 }, 40 },                                                          // Brain
  { { -0.14, -0.05, 0 }, { 0.08, 0.34, 0.25 }, 5 },                                                   // Ventricles
  { { 0.14, -0.05, 0 }, { 0.08, 0.34, 0.25 }, 5 },  { { 0.36, 0.38, 0.05 }, { 0.1, 0.12, 0.14 }, 75 } // Bleeding
};

AnyImage
MakePhantom()
{
  const Extent     size{ 256, 256, 128 };
  AnyImage         image = AnyImage{ { PixelType::Int16 }, 3, { {}, size }, { 0.8, 0.8, 1.5 } }.Allocated();
  std::minstd_rand random;
  std::normal_distribution<double> noise(0, 30);
  auto *                           pixel = image.Data<std::int16_t>();
  ForEachIndex(image.region, [&](const Index & at) {
    double value = -1000;
    for (const Ellipsoid & part : Head)
    {
      double distance = 0;
      for (int axis = 0; axis < 3; ++axis)
      {
        const double offset =
          (static_cast<double>(2 * at[axis] + 1) / static_cast<double>(size[axis]) - 1 - part.center[axis]) /
          part.radius[axis];
        distance += offset * offset;
      }
      value = distance <= 1 ? part.hounsfield : value;
    }
    *pixel++ = static_cast<std::int16_t>(value + noise(random));
  });
  return image;
}
} // namespace
} // namespace cudafilters::files

int
main(int argc, char ** argv)
try
{
  namespace files = cudafilters::files;
  if (argc != 2)
  {
    throw std::invalid_argument("usage: make-phantom OUTPUT");
  }
  files::WriteImageFile(files::ImageFile::Of(files::MakePhantom()), argv[1]);
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
