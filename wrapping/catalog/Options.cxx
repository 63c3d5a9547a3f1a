#include "wrapping/catalog/Options.h"

#include "itkCudaLinearPlans.h"
#include "itkMacro.h"

#include <charconv>
#include <numeric>
#include <regex>
#include <sstream>

namespace cudafilters::catalog
{
namespace
{
/** A radius of 255 in 3-D, or 5792 in 2-D. */
constexpr double LargestWindow = 1 << 27;

/** In pixels. Beyond it, rounding leaves nothing of the coefficients. */
constexpr double WidestRecursion = 1e4;

[[noreturn]] void
Refuse(const std::string & option, const std::string & text, const std::string & cause)
{
  throw std::invalid_argument(option + " " + text + ": " + cause);
}

template <typename T>
std::optional<T>
ParseNumber(std::string_view text)
{
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value) ? std::optional(value)
                                                                                          : std::nullopt;
}

/** One value for all axes, or one for each. `parse(part, axis)` reads one. */
template <typename TParse>
Triple<double>
ParsePerAxis(const std::string & option, const std::string & text, int dimension, TParse parse)
{
  std::vector<std::string> parts;
  std::istringstream       stream(text + ",");
  for (std::string part; std::getline(stream, part, ',');)
  {
    parts.push_back(part);
  }
  if (parts.size() != 1 && static_cast<int>(parts.size()) != dimension)
  {
    Refuse(option, text, "give one value, or one for each of the image's " + std::to_string(dimension) + " axes");
  }
  Triple<double> values;
  for (int axis = 0; axis < dimension; ++axis)
  {
    values[axis] = parse(parts[axis % parts.size()], axis);
  }
  return values;
}

bool
HasUnit(std::string_view text, std::string_view unit)
{
  return text.size() > unit.size() && text.substr(text.size() - unit.size()) == unit;
}

/** In the unit of the image's spacing. A unit at the end of a whole option counts for each of its numbers. */
std::optional<double>
ParseLength(std::string_view part, const std::string & whole, const Options & options)
{
  const std::optional<double> number = ParseNumber<double>(part.substr(0, part.size() - (HasUnit(part, "mm") ? 2 : 0)));
  return number && (HasUnit(part, "mm") || HasUnit(whole, "mm")) ? *number / options.millimetresPerUnit : number;
}

Extent
ParseRadius(const Options & options, const AnyImage & image)
{
  const std::string &  text = options.radius;
  const Triple<double> radius =
    ParsePerAxis("--radius", text, image.dimension, [&](const std::string & part, int axis) {
      const bool namesPixels = HasUnit(part, "px");
      const bool physical = !namesPixels && (HasUnit(text, "mm") || (HasUnit(part, "mm") && HasUnit(text, "px")));
      const std::optional<double> length = physical
                                             ? ParseLength(part, text, options)
                                             : ParseNumber<double>(part.substr(0, part.size() - (namesPixels ? 2 : 0)));
      if (!length || *length < 0 || (!physical && *length != std::round(*length)))
      {
        Refuse("--radius", text, "expected zero or more whole pixels, such as 2 or 2,2,1, or a length such as 3mm");
      }
      return physical ? std::round(*length / image.spacing[axis]) : *length;
    });
  if (!(Volume(WindowSize(radius)) <= LargestWindow))
  {
    Refuse("--radius", text, "the window would have more than 2^27 pixels");
  }
  if (std::max({ radius.x, radius.y, radius.z }) >= 1 << 20)
  {
    Refuse("--radius", text, "must be below 2^20 pixels");
  }
  return Convert<std::int64_t>(radius);
}

Triple<double>
ParseSigma(const Options & options, const AnyImage & image)
{
  const bool discrete = options.settings.filter == Filter::DiscreteGaussian;
  return ParsePerAxis("--sigma", options.sigma, image.dimension, [&](const std::string & part, int axis) {
    const std::optional<double> sigma = ParseLength(part, options.sigma, options);
    if (!sigma || *sigma < 0 || (*sigma == 0 && !discrete))
    {
      Refuse("--sigma", options.sigma, "expected a positive length, such as 1.5 or 1,1,2.5");
    }
    const bool isUsed =
      options.settings.filter == Filter::SmoothingRecursiveGaussian ||
      (options.settings.filter == Filter::RecursiveGaussian && static_cast<int>(options.settings.direction) == axis);
    if (isUsed && *sigma / image.spacing[axis] > WidestRecursion)
    {
      Refuse("--sigma", options.sigma, "beyond the recursive Gaussian's range of 10000 pixels");
    }
    return *sigma;
  });
}

void
CheckDiscreteRange(const Options & options, const FilterSettings & settings, const AnyImage & image, const Warn & warn)
{
  bool truncated = false;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    const double pixels = settings.sigma[axis] / image.spacing[axis];
    try
    {
      const Weights taps =
        GaussianWeights(axis, pixels * pixels, settings.maximumError, settings.maximumKernelWidth + 1);
      truncated = truncated || taps.radius[axis] > settings.maximumKernelWidth;
    }
    catch (const itk::ExceptionObject &)
    {
      Refuse(
        "--sigma", options.sigma, "beyond the discrete Gaussian's range of about 26 pixels; use recursive-gaussian");
    }
  }
  if (truncated)
  {
    warn("the kernel is cut off at " + std::to_string(settings.maximumKernelWidth) +
         " pixels, as ITK's is; recursive-gaussian has no such limit");
  }
}

PixelValue
ParsePixel(const std::string & option, const std::string & text, PixelType type)
{
  return VisitPixelType(type, [&](auto zero) {
    const auto value = ParseNumber<decltype(zero)>(text);
    if (!value)
    {
      Refuse(option, text, "not a value that the image's " + NameOf(type) + " pixels can hold");
    }
    return PixelValue::Of(*value);
  });
}

Border
ParseBorder(const std::string & text, PixelType type)
{
  if (text == "zero-flux" || text == "periodic")
  {
    return { text == "periodic" ? Border::Kind::Periodic : Border::Kind::Clamp };
  }
  if (!ParseNumber<double>(text))
  {
    Refuse("--boundary", text, "expected zero-flux, periodic or a pixel value");
  }
  return { Border::Kind::Constant, ParsePixel("--boundary", text, type) };
}

void
CheckKernel(const Options & options, const Kernel & kernel, int dimension)
{
  const Extent & size = kernel.size;
  const auto     refuse = [&](const char * cause) { Refuse("--kernel", options.kernelName, cause); };
  if (dimension == 2 && size.z != 1)
  {
    refuse("the kernel has more dimensions than the image");
  }
  if (options.settings.filter != Filter::Convolution && Volume(size) % 2 == 0)
  {
    refuse("the kernel must have an odd number of pixels along every axis");
  }

  if (std::all_of(kernel.values.begin(), kernel.values.end(), [](double value) { return value == 0; }))
  {
    refuse("all its pixels are zero");
  }
  if (options.settings.normalize && std::accumulate(kernel.values.begin(), kernel.values.end(), 0.0) == 0)
  {
    refuse("its pixels add up to zero, so --normalize cannot divide by their sum");
  }
}

/** A loop over images asks for the same element again and again, and making it can take longer than filtering. */
Kernel
RecallElement(Shape shape, const Extent & radius, int dimension)
{
  constexpr std::int64_t largestKept = 1 << 20;
  if (Volume(WindowSize(radius)) > largestKept)
  {
    return MakeElement(shape, radius, dimension);
  }
  thread_local std::optional<std::tuple<Shape, Extent, int>> key;
  thread_local Kernel                                        element;
  if (!(key == std::tuple(shape, radius, dimension)))
  {
    element = MakeElement(shape, radius, dimension);
    key.emplace(shape, radius, dimension);
  }
  return element;
}

Filter
BinaryVersionOf(Filter filter)
{
  switch (filter)
  {
    case Filter::GrayscaleDilate:
      return Filter::BinaryDilate;
    case Filter::GrayscaleErode:
      return Filter::BinaryErode;
    case Filter::GrayscaleMorphologicalOpening:
      return Filter::BinaryMorphologicalOpening;
    case Filter::GrayscaleMorphologicalClosing:
      return Filter::BinaryMorphologicalClosing;
    default:
      return Filter::BinaryMedian;
  }
}
} // namespace

FilterSettings
Resolve(const Options & options, const AnyImage & image, const Warn & warn)
{
  const PixelType type = image.format.type;
  FilterSettings  settings = options.settings;
  settings.radius = ParseRadius(options, image);
  settings.sigma = ParseSigma(options, image);
  if (settings.filter == Filter::DiscreteGaussian)
  {
    CheckDiscreteRange(options, settings, image, warn);
  }
  if (static_cast<int>(settings.direction) >= image.dimension)
  {
    Refuse("--axis", std::to_string(settings.direction), "the image has only axes 0 and 1");
  }
  if (!options.boundary.empty())
  {
    settings.border = ParseBorder(options.boundary, type);
  }
  if (!options.foreground.empty())
  {
    settings.filter = BinaryVersionOf(settings.filter);
    settings.foreground = ParsePixel("--binary", options.foreground, type);
    settings.background = ParsePixel("--background", options.background, type);
  }

  if (settings.kernel)
  {
    CheckKernel(options, *settings.kernel, image.dimension);
  }
  else if (options.shape != Shape::Box)
  {
    settings.kernel = RecallElement(options.shape, settings.radius, image.dimension);
  }

  return settings;
}

bool
IsDecomposable(const FilterSettings & settings, int dimension)
{
  if (!settings.kernel)
  {
    return true;
  }
  // A top-hat keeps its default box if it is given an equal mask, such as a 2-D ball of radius 1.
  const std::vector<double> & mask = settings.kernel->values;
  return (settings.filter == Filter::WhiteTopHat || settings.filter == Filter::BlackTopHat) &&
         settings.kernel->size == Extent{ 3, 3, dimension == 3 ? 3 : 1 } &&
         std::count(mask.begin(), mask.end(), 0) == 0;
}

std::string
OneLine(const std::exception & error)
{
  if (dynamic_cast<const std::bad_alloc *>(&error) != nullptr)
  {
    return "out of memory";
  }
  const auto *      fromItk = dynamic_cast<const itk::ExceptionObject *>(&error);
  const std::string text = fromItk != nullptr ? fromItk->GetDescription() : error.what();
  const std::regex  noise(R"((ITK ERROR|itk::ERROR): |\(0x[0-9a-f]+\)|\s+$)");
  return std::regex_replace(std::regex_replace(text, noise, ""), std::regex(R"(\s*\n\s*)"), " ");
}
} // namespace cudafilters::catalog
