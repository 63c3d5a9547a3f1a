#include "wrapping/cli/Request.h"

#include "itkCudaElements.h"
#include "wrapping/cli/Messages.h"

namespace cudafilters::cli
{
namespace
{
Kernel
ReadKernel(const std::string & path)
{
  const QuietLibraries quiet;
  const ImageFile      file = ReadImageFile(path);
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
} // namespace

ImageReader
OpenInput(const Request & request)
{
  const QuietLibraries quiet;
  return ImageReader(request.input, { request.series, !request.foreground.empty() });
}

FilterSettings
WithReliableAlgorithm(FilterSettings settings, const AnyImage & image)
{
  using Algorithm = itk::MathematicalMorphologyEnums::Algorithm;
  const Extent size = image.region.Size();
  const bool   followsLines = IsDecomposable(settings, image.dimension);
  const Extent radius = settings.kernel ? Extent{ 1, 1, 1 } : settings.radius;
  if (!IsHistogramReliable(size, size, image.dimension))
  {
    settings.algorithm = Algorithm::BASIC;
  }
  else if (followsLines && !AreLinesReliable(radius, size, image.dimension))
  {
    settings.algorithm = Algorithm::HISTO;
  }
  else if (followsLines && IsFloatingPoint(image.format.type))
  {
    settings.algorithm = Algorithm::VHGW;
  }
  return settings;
}

FilterSettings
SettingsFor(const Request & request, const AnyImage & image)
{
  Options options = static_cast<const Options &>(request);
  if (!options.kernelName.empty())
  {
    options.settings.kernel = ReadKernel(options.kernelName);
  }
  return WithReliableAlgorithm(Resolve(options, image, PrintWarning), image);
}
} // namespace cudafilters::cli
