#include "test/support/RandomCase.h"

#include "itkCudaElements.h"
#include "wrapping/catalog/Options.h"

namespace cudafilters::test
{
namespace
{
using Algorithm = itk::MathematicalMorphologyEnums::Algorithm;

bool
IsAmong(Filter filter, std::initializer_list<Filter> filters)
{
  return std::find(filters.begin(), filters.end(), filter) != filters.end();
}

bool
IsGrayscale(Filter filter)
{
  return Filter::GrayscaleDilate <= filter && filter <= Filter::MorphologicalGradient;
}

bool
IsBinary(Filter filter)
{
  return filter >= Filter::BinaryDilate || filter == Filter::BinaryMedian;
}

bool
IsFunction(Filter filter)
{
  return IsAmong(filter, { Filter::GrayscaleFunctionDilate, Filter::GrayscaleFunctionErode });
}

bool
HasInfinity(const AnyImage & image)
{
  const std::vector<double> pixels = PixelsOf<double>(Converted(image, PixelType::Float64));
  return std::any_of(pixels.begin(), pixels.end(), [](double pixel) { return std::isinf(pixel); });
}

Values
ChooseValues(Filter filter, PixelType type, Random & random)
{
  if (IsBinary(filter))
  {
    return Values::Labels;
  }
  if (filter == Filter::BoxMean && (IsFloatingPoint(type) || SizeOf(type) == 8))
  {
    return Values::Bytes; // Its running sums must be exact.
  }
  const bool orders = IsGrayscale(filter) || IsAmong(filter, { Filter::Median, Filter::Rank, Filter::BoxMean });
  return random.Among({ Values::Labels,
                        Values::Bytes,
                        Values::FullRange,
                        Values::FullRange,
                        orders ? Values::Infinities : Values::Holes });
}

AnyImage
ChooseImage(Filter filter, Random & random)
{
  const std::vector<PixelType> types = BuiltPixelTypes();
  const PixelType              type = types[random.Bits() % types.size()];
  const int  least = IsAmong(filter, { Filter::RecursiveGaussian, Filter::SmoothingRecursiveGaussian }) ? 4
                     : filter == Filter::Rank                                                           ? 3
                                                                                                        : 1;
  const auto length = [&](int most) { return random.Between(least, random.OneIn(6) ? 5 : most); };
  Extent     size = random.OneIn(2)
                      ? Extent{ length(300), length(110) }
                      : SwapAxes(Extent{ length(140), length(24), length(12) }, 0, random.Among({ 0, 0, 1, 2 }));
  if (random.OneIn(3))
  {
    size.x = RoundUp<std::int64_t>(size.x, 16); // Aligned rows take other paths.
  }

  AnyImage image = RandomImage({ type }, size, ChooseValues(filter, type, random), Random(random.Bits()));
  if (filter == Filter::SmoothingRecursiveGaussian && type == PixelType::UInt32)
  {
    // It overshoots, and ITK's cast of a float beyond 2^32 depends on the pixel's place in a vector instruction.
    std::for_each_n(
      image.Data<std::uint32_t>(), Volume(image.region.Size()), [](std::uint32_t & pixel) { pixel -= pixel / 4; });
  }
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    const int shift = random.OneIn(2) ? 0 : random.Between(-50, 50);
    image.region.begin[axis] += shift;
    image.region.end[axis] += shift;
    image.spacing[axis] = random.Real(0.5, 2);
  }
  return image;
}

/** Mostly small, and never so large that ITK takes long. */
Extent
ChooseRadius(const AnyImage & image, Random & random)
{
  constexpr std::int64_t mostSamples = 4'000'000;
  constexpr std::int64_t largestWindow = 6000;
  for (;;)
  {
    const int most = random.Among({ 1, 2, 2, 3, 5, 9, 20, 80 });
    const int common = random.OneIn(2) ? random.Between(1, most) : 0;
    Extent    radius;
    for (int axis = 0; axis < image.dimension; ++axis)
    {
      radius[axis] = common > 0 ? common : random.Between(0, random.OneIn(3) ? 1 : most);
    }
    const std::int64_t window = Volume(WindowSize(radius));
    if (window <= 27 || (window <= largestWindow && window * Volume(image.region.Size()) <= mostSamples))
    {
      return radius;
    }
  }
}

template <typename TValue>
Kernel
KernelOf(const Extent & size, TValue value)
{
  Kernel kernel{ size, std::vector<double>(Volume(size)) };
  std::generate(kernel.values.begin(), kernel.values.end(), value);
  return kernel;
}

/** Nothing stands for ITK's decomposable box. */
std::optional<Kernel>
ChooseElement(const FilterSettings & settings, int dimension, Random & random)
{
  if (random.OneIn(4))
  {
    return std::nullopt;
  }
  if (random.OneIn(2))
  {
    return MakeElement(
      random.Among({ Shape::Ball, Shape::Ball, Shape::Box, Shape::Cross }), settings.radius, dimension);
  }
  Kernel mask =
    KernelOf(WindowSize(settings.radius), [&, sparseness = random.Between(2, 6)] { return random.OneIn(sparseness); });
  const bool needsCenter = IsAmong(settings.filter, { Filter::MorphologicalGradient, Filter::Rank });
  mask.values[needsCenter ? mask.values.size() / 2 : random.Bits() % mask.values.size()] = 1;
  return mask;
}

std::optional<Border>
ChooseBorder(const AnyImage & image, const Extent & radius, Random & random)
{
  const bool wrapsOnce = Min(radius, image.region.Size()) == radius; // ITK reads out of bounds otherwise.
  const auto kind = random.Among(
    { Border::Kind::Clamp, Border::Kind::Constant, wrapsOnce ? Border::Kind::Periodic : Border::Kind::Constant });
  return random.OneIn(2) ? std::nullopt
                         : std::optional(Border{ kind, ValueOf(image.format.type, random.Between(0, 127)) });
}

void
ChooseGaussian(FilterSettings & settings, const AnyImage & image, Random & random)
{
  const double most = random.Among({ 1.0, 3.0, 10.0 });
  settings.sigma = { random.Real(0.2, most), random.Real(0.2, most), random.Real(0.2, most) };
  settings.maximumError = random.Among({ 0.01, 0.1, 0.0001 });
  settings.maximumKernelWidth = random.Among({ 32, 32, 5, 70 });
  settings.filterDimensionality = random.Among({ 3, 3, 3, 2, 1, 0 });
  settings.useImageSpacing = !random.OneIn(4);
  settings.direction = random.Between(0, image.dimension - 1);
  settings.order = random.Between(0, 2);
  settings.normalizeAcrossScale = random.OneIn(2);
  const std::int64_t widest = settings.maximumKernelWidth;
  settings.border = ChooseBorder(image, { widest, widest, image.dimension == 3 ? widest : 0 }, random);
}

void
ChooseWeights(FilterSettings & settings, const AnyImage & image, Random & random)
{
  Extent size = WindowSize(settings.radius);
  for (int axis = 0; axis < 3 && settings.filter == Filter::Convolution; ++axis)
  {
    size[axis] -= size[axis] > 1 && random.OneIn(2) ? 1 : 0;
  }
  settings.normalize = random.OneIn(2);
  settings.kernel = KernelOf(size, [&] {
    return settings.normalize ? random.Between(1, 9) : random.OneIn(8) ? 0 : random.Real(-1, 1);
  });
  settings.validRegionOnly =
    random.OneIn(3) && Min(WindowSize(settings.radius), image.region.Size()) == WindowSize(settings.radius);
}
} // namespace

RandomCase::RandomCase(Filter filter, Random & random)
  : RandomCase(filter, ChooseImage(filter, random), random)
{}

RandomCase::RandomCase(Filter filter, AnyImage image, Random & random)
  : input(std::move(image))
  , settings{ filter, ChooseRadius(input, random) }
{
  const PixelType type = input.format.type;
  settings.rank = random.Among({ 0.0F, 0.5F, 0.7F, 1.0F, static_cast<float>(random.Real(0, 1)) });
  settings.safeBorder = random.OneIn(2);
  settings.border = ChooseBorder(input, settings.radius, random);
  settings.foreground = ValueOf(type, random.Among({ 1, 1, 2, 0 }));
  if (!random.OneIn(3))
  {
    settings.background = ValueOf(type, random.Among({ 0, 0, 1, 3, 9 }));
  }
  if (random.OneIn(2))
  {
    settings.boundaryToForeground = random.OneIn(2);
  }

  if (IsAmong(filter, { Filter::DiscreteGaussian, Filter::RecursiveGaussian, Filter::SmoothingRecursiveGaussian }))
  {
    ChooseGaussian(settings, input, random);
  }
  else if (IsAmong(filter, { Filter::Convolution, Filter::NeighborhoodOperator }))
  {
    ChooseWeights(settings, input, random);
  }
  else if (IsFunction(filter))
  {
    settings.kernel = KernelOf(WindowSize(settings.radius), [&] { return random.Real(-5, 20); });
  }
  else
  {
    settings.kernel = ChooseElement(settings, input.dimension, random);
  }

  if (IsGrayscale(filter) && random.OneIn(3))
  {
    settings.algorithm = random.Among({ Algorithm::BASIC, Algorithm::HISTO });
  }
  const bool followsLines = IsDecomposable(settings, input.dimension);
  if (filter > Filter::GrayscaleErode && followsLines && !settings.algorithm && HasInfinity(input))
  {
    settings.algorithm = Algorithm::HISTO; // Near the border, ANCHOR keeps some infinities and not others.
  }
  const bool thin = !IsHistogramReliable(input.region.Size(), input.region.Size(), input.dimension);
  if (thin && IsFloatingPoint(type))
  {
    settings.algorithm = Algorithm::BASIC; // The only right one here, and it treats infinities in its own way.
  }
  reference = settings;
  if (thin)
  {
    reference.algorithm = Algorithm::BASIC;
  }
  else if (followsLines && !settings.algorithm &&
           !AreLinesReliable(settings.radius, input.region.Size(), input.dimension))
  {
    reference.algorithm = Algorithm::HISTO;
  }
  else if (followsLines && !settings.algorithm && IsFloatingPoint(type))
  {
    reference.algorithm = Algorithm::VHGW; // ANCHOR takes numbers that are almost equal for equal.
  }
}

std::ostream &
operator<<(std::ostream & stream, const RandomCase & randomCase)
{
  const FilterSettings & settings = randomCase.settings;
  stream << NameOf(settings.filter) << " of " << Describe(randomCase.input) << ", radius " << settings.radius.x << ','
         << settings.radius.y << ',' << settings.radius.z << (settings.kernel ? ", a kernel" : "")
         << (settings.safeBorder ? ", safe border" : "");
  if (settings.border)
  {
    stream << ", border kind " << static_cast<int>(settings.border->kind);
  }
  if (settings.algorithm)
  {
    stream << ", " << *settings.algorithm;
  }
  return stream;
}
} // namespace cudafilters::test
