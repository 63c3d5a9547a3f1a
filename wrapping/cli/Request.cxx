#include "wrapping/cli/Request.h"

#include "itkCudaElements.h"
#include "wrapping/cli/ImageFile.h"

#include <iostream>

namespace cudafilters::cli
{
namespace
{
Kernel
ReadKernel(const std::string & path)
{
  const ImageFile file = ReadImageFile(path);
  if (file.format.channels != 1)
  {
    throw std::invalid_argument("--kernel " + path + ": a kernel must have one channel");
  }
  if (file.VolumeCount() != 1)
  {
    throw std::invalid_argument("--kernel " + path + ": the kernel has more dimensions than the image");
  }
  const AnyImage image = file.VolumeAt(0);
  return VisitPixelType(file.format.type, [&](auto zero) {
    const auto * values = image.Data<decltype(zero)>();
    return Kernel{ image.region.Size(), { values, values + Volume(image.region.Size()) } };
  });
}

/** Where ITK's own choice of algorithm goes wrong, --verify needs another as its reference. */
void
ChooseReliableAlgorithm(FilterSettings & settings, const AnyImage & image)
{
  using Algorithm = itk::MathematicalMorphologyEnums::Algorithm;
  const Extent size = image.region.Size();
  if (!IsHistogramReliable(size, size, image.dimension))
  {
    settings.algorithm = Algorithm::BASIC;
  }
  else if (!settings.kernel && !AreLinesReliable(settings.radius, size, image.dimension))
  {
    settings.algorithm = Algorithm::HISTO;
  }
  else if (!settings.kernel && IsFloatingPoint(image.format.type))
  {
    settings.algorithm = Algorithm::VHGW;
  }
}
} // namespace

FilterSettings
SettingsFor(const Request & request, const AnyImage & image)
{
  Options options = static_cast<const Options &>(request);
  if (!options.kernelName.empty())
  {
    options.settings.kernel = ReadKernel(options.kernelName);
  }
  FilterSettings settings = Resolve(
    options, image, [](const std::string & warning) { std::cerr << "cudafilters: warning: " << warning << '\n'; });
  ChooseReliableAlgorithm(settings, image);
  return settings;
}
} // namespace cudafilters::cli
