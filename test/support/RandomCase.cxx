#include "test/support/RandomCase.h"

#include "test/support/RandomGrids.h"
#include "test/support/RandomReliefs.h"

#include <iterator>
#include <set>

namespace cudafilters::test
{
namespace
{
/** That class belongs to a remote module of ITK. */
#if __has_include("itkObjectnessMeasureImageFilter.h")
constexpr bool HasObjectness = true;
#else
constexpr bool HasObjectness = false;
#endif

using Algorithm = itk::MathematicalMorphologyEnums::Algorithm;

bool
IsAmong(FilterName filter, std::initializer_list<FilterName> filters)
{
  return std::find(filters.begin(), filters.end(), filter) != filters.end();
}

bool
IsGrayscale(FilterName filter)
{
  return Call(filter).Takes(key::Algorithm);
}

bool
IsBinary(FilterName filter)
{
  return Call(filter).Takes(key::Binary);
}

bool
IsFunction(FilterName filter)
{
  return IsAmong(filter, { "GrayscaleFunctionDilate", "GrayscaleFunctionErode" });
}

bool
HasInfinity(const AnyImage & image)
{
  const std::vector<double> pixels = PixelsOf<double>(Converted(image, PixelType::Float64));
  return std::any_of(pixels.begin(), pixels.end(), [](double pixel) { return std::isinf(pixel); });
}

Values
ChooseValues(FilterName filter, PixelType type, Random & random)
{
  if (IsForMasks(filter))
  {
    // A NaN leaves Otsu's threshold to the number of threads. The cases in which ITK throws have tests of their own.
    const bool mayThrow = filter == "RelabelComponent" ? IsSigned(type) && SizeOf(type) <= 2
                                                       : IsAmong(filter, { "HMaxima", "HMinima" }) && SizeOf(type) == 8;
    const bool takesAny = !IsBinary(filter) && !mayThrow;
    return random.Among({ Values::Labels,
                          Values::Speckle,
                          IsBinary(filter) ? Values::Speckle : Values::Bytes,
                          takesAny ? Values::FullRange : Values::Labels,
                          takesAny && !IsFloatingPoint(type) ? Values::Infinities : Values::Speckle });
  }
  if (IsBinary(filter))
  {
    return Values::Labels;
  }
  if (filter == "BoxMean" && (IsFloatingPoint(type) || SizeOf(type) == 8))
  {
    return Values::Bytes; // Its running sums must be exact.
  }
  const bool orders =
    IsGrayscale(filter) || Call(filter).Takes(ByReconstructionKey) || IsAmong(filter, { "Median", "Rank", "BoxMean" });
  return random.Among({ Values::Labels,
                        Values::Bytes,
                        Values::FullRange,
                        Values::FullRange,
                        orders ? Values::Infinities : Values::Holes });
}

AnyImage
ChooseImage(FilterName filter, Random & random)
{
  std::vector<PixelType> types = BuiltPixelTypes();
  types.erase(std::remove_if(types.begin(), types.end(), [&](PixelType each) { return !RunsOnGpu(filter, each); }),
              types.end());
  const PixelType type = types[random.Bits() % types.size()];
  const int       least = IsAmong(filter,
                                  { "RecursiveGaussian",
                                    "SmoothingRecursiveGaussian",
                                    "GradientMagnitudeRecursiveGaussian",
                                    "LaplacianRecursiveGaussian",
                                    "UnsharpMask",
                                    "Vesselness" })
                            ? 4
                          : filter == "Rank" || Call(filter).Takes(ByReconstructionKey) ? 3
                                                                                        : 1;
  const auto      length = [&](int most) { return random.Between(least, random.OneIn(6) ? 5 : most); };
  Extent          size = random.OneIn(2)
                           ? Extent{ length(300), length(110) }
                           : SwapAxes(Extent{ length(140), length(24), length(12) }, 0, random.Among({ 0, 0, 1, 2 }));
  if (random.OneIn(3))
  {
    size.x = RoundUp<std::int64_t>(size.x, 16); // Aligned rows take other paths.
  }

  AnyImage image = Floods(filter) && !random.OneIn(5)
                     ? RandomRelief(type, size, !Call(filter).Takes(key::Height), Random(random.Bits()))
                     : RandomImage({ type }, size, ChooseValues(filter, type, random), Random(random.Bits()));
  if (filter == "SmoothingRecursiveGaussian" && type == PixelType::UInt32)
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
  const std::vector<Parameter> & parameters = FilterNamed(filter).parameters;
  if (std::none_of(parameters.begin(), parameters.end(), std::mem_fn(&Parameter::Takes<AnyImage>)))
  {
    image.spacing = random.OneIn(4) ? Spacing{ 1, 1, 1 } : image.spacing;
    image.placement = RandomPlacement(image.dimension, random);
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

/** One of a parameter's samples, as text. */
std::string
DrawSample(const Parameter & parameter, Random & random)
{
  std::istringstream             stream(std::string(parameter.samples.empty() ? "true false" : parameter.samples));
  const std::vector<std::string> samples{ std::istream_iterator<std::string>(stream), {} };
  const std::string &            sample = samples[random.Bits() % samples.size()];
  const std::size_t              dots = sample.find("..");
  if (dots == std::string::npos)
  {
    return sample;
  }
  const double     low = std::stod(sample.substr(0, dots));
  const double     high = std::stod(sample.substr(dots + 2));
  testing::Message text;
  if (parameter.Takes<Lengths>())
  {
    text << random.Real(low, high) << ',' << random.Real(low, high) << ',';
  }
  const bool isReal = parameter.Takes<double>() || parameter.Takes<Lengths>();
  return (text << (isReal ? random.Real(low, high) : random.Between(static_cast<int>(low), static_cast<int>(high))))
    .GetString();
}

/** Gives a call random values, and knows which parameters it has seen to. */
class Chooser
{
public:
  Chooser(Call & call, const AnyImage & image, Random & random)
    : m_Call(call)
    , m_Image(image)
    , m_Random(random)
    , m_Radius(ChooseRadius(image, random))
  {}

  void
  ChooseAll()
  {
    for (const Parameter & parameter : m_Call.GetFilter().parameters)
    {
      if (parameter.isSampled && (!parameter.samples.empty() || parameter.Takes<bool>()))
      {
        const std::string text = DrawSample(parameter, m_Random);
        m_Call.SetArgument(parameter, text == "-" ? Argument() : parameter.Parse(text));
        m_Seen.insert(parameter.name);
      }
    }

    // These values must suit the image, or one another.
    Offer(key::Radius, LengthsOf(m_Radius));
    Offer(key::Shape, Shape::Box);
    Offer(key::Axis, m_Random.Between(0, m_Image.dimension - 1));
    Sometimes(key::Algorithm, m_Random.Among({ Algorithm::BASIC, Algorithm::HISTO }));
    Offer(key::Mask, m_Call.Takes(key::Mask) ? MaskFor(m_Image, Random(m_Random.Bits())) : AnyImage());
    IsForMasks(m_Call.GetFilter().name) ? ChooseForMasks() : ChooseForGrey();
    ChooseKernel();
    ChooseBoundary();
    for (const Parameter & parameter : m_Call.GetFilter().parameters)
    {
      EXPECT_TRUE(parameter.help.empty() || !parameter.isSampled || m_Seen.count(parameter.name) > 0)
        << "no random value for " << parameter.name;
    }
  }

private:
  template <typename T>
  void
  Offer(const Key<T> & key, typename Key<T>::Value value)
  {
    m_Call.Offer(key, std::move(value));
    m_Seen.insert(key.name);
  }

  /** Or else leaves ITK's default. */
  template <typename T>
  void
  Sometimes(const Key<T> & key, typename Key<T>::Value value)
  {
    Offer(key, std::move(value));
    if (m_Random.OneIn(2) && m_Call.Takes(key))
    {
      m_Call.SetArgument(key, {});
    }
  }

  void
  ChooseForMasks()
  {
    ChooseForFloods();
    Offer(LimitKey,
          m_Call.Takes(LimitKey) ? LimitFor(m_Call.GetFilter().name, m_Image, Random(m_Random.Bits())) : AnyImage());

    if (m_Call.Takes(key::Mask) && m_Random.OneIn(2))
    {
      m_Call.SetArgument(key::Mask, {});
    }
    else if (m_Call.Takes(Key<int>("bins")))
    {
      Offer(Key<int>("mask-value"), m_Call[key::Mask].Data<std::uint8_t>()[0]); // So that some pixel counts.
    }
    if (SizeOf(m_Image.format.type) <= 2)
    {
      Sometimes(Key<bool>("auto-minimum-maximum"), m_Random.OneIn(2));
    }

    Seeds        seeds(m_Random.Among({ 0, 1, 3, 20 }), std::vector<std::int64_t>(3));
    const Region around = m_Image.region.Padded({ 1, 1, 0 });
    for (std::vector<std::int64_t> & seed : seeds)
    {
      for (int axis = 0; axis < 3; ++axis)
      {
        seed[axis] = m_Random.Between(static_cast<int>(around.begin[axis]), static_cast<int>(around.end[axis] - 1));
      }
    }
    Offer(key::Seed, seeds);
  }

  void
  ChooseForFloods()
  {
    const PixelType type = m_Image.format.type;
    const Number    height = IsFloatingPoint(type) && m_Random.OneIn(2)
                               ? m_Random.Among({ 1e-15, 1e-12, 1e-7, 1e-5, 1e-3, 0.5 })
                               : m_Random.Among({ 0, 1, 2, 20, 127 });
    Offer(key::Height, height);
    Offer(Key<Number>("level"),
          m_Random.OneIn(2) || (SizeOf(type) == 8 && !IsFloatingPoint(type)) || HasInfinity(m_Image)
            ? 0
            : height); // ITK may throw.

    Offer(MarkersKey,
          m_Call.Takes(MarkersKey) ? MarkersFor(m_Call.GetFilter().name, m_Image, Random(m_Random.Bits()))
                                   : AnyImage());
  }

  void
  ChooseForGrey()
  {
    if (m_Call.Takes(Key<double>("range-sigma"))) // ITK takes long over a large window.
    {
      const double most = m_Image.dimension == 2 ? 2 : 0.7;
      Offer(key::Sigma,
            { { m_Random.Real(0.1, 2 * most) }, { m_Random.Real(0.1, most) }, { m_Random.Real(0.1, most) } });
    }
    if (m_Image.format.type != PixelType::UInt32) // ITK's cast of an overshoot depends on the pixel's place.
    {
      Sometimes(Key<bool>("clamp"), m_Random.OneIn(2));
    }

    Offer(Key<int>("object-dimension"), m_Random.Between(0, m_Image.dimension - 1));
    if (!m_Call.Takes(key::Like))
    {
      return;
    }

    Offer(key::Like, { m_Image.dimension, RandomGridOver(m_Image, m_Random) });
    Sometimes(key::Affine, RandomAffine(m_Image, m_Random));
    Offer(key::Interpolation,
          { m_Random.Among({ "nearest", "linear", TakesSplines(m_Image) ? "bspline" : "linear" }) });
  }

  void
  ChooseBoundary()
  {
    const Key<int>     width("maximum-kernel-width");
    const std::int64_t widest = m_Call.Takes(width) ? m_Call.Or(width, 32) : 0;
    const Extent       reach = widest > 0 ? Extent{ widest, widest, m_Image.dimension == 3 ? widest : 0 } : m_Radius;
    const bool         wrapsOnce = Min(reach, m_Image.region.Size()) == reach; // ITK reads out of bounds otherwise.
    const auto         kind = m_Random.Among(
      { Border::Kind::Clamp, Border::Kind::Constant, wrapsOnce ? Border::Kind::Periodic : Border::Kind::Constant });
    Sometimes(key::Boundary, { kind, static_cast<Number>(m_Random.Between(0, 127)) });
  }

  void
  ChooseKernel()
  {
    const Extent    window = WindowSize(m_Radius);
    const Key<bool> normalize("normalize");
    const bool      normalizes = m_Call.Takes(normalize) && m_Call[normalize];
    Offer(key::Valid, m_Random.OneIn(3) && Min(window, m_Image.region.Size()) == window);
    m_Seen.insert(key::Kernel.name);
    if (m_Call.Takes(key::Shape))
    {
      ChooseElement();
    }
    else if (IsFunction(m_Call.GetFilter().name))
    {
      Offer(key::Kernel, KernelOf(window, [&] { return m_Random.Real(-5, 20); }));
    }
    else if (m_Call.Takes(key::Kernel))
    {
      Extent size = window;
      for (int axis = 0; axis < 3 && m_Call.Takes(key::Valid); ++axis)
      {
        size[axis] -= size[axis] > 1 && m_Random.OneIn(2) ? 1 : 0;
      }
      Offer(key::Kernel, KernelOf(size, [&] {
              return normalizes ? m_Random.Between(1, 9) : m_Random.OneIn(8) ? 0 : m_Random.Real(-1, 1);
            }));
    }
  }

  /** Without a kernel, the element is ITK's decomposable box. */
  void
  ChooseElement()
  {
    // The erosion within an opening by reconstruction cannot be told to take a reliable algorithm.
    const bool isByReconstruction = m_Call.Takes(ByReconstructionKey);
    const bool takesLines =
      !isByReconstruction ||
      (!IsFloatingPoint(m_Image.format.type) && AreLinesReliable(m_Radius, m_Image.region.Size(), m_Image.dimension));
    if (m_Random.OneIn(4) && takesLines)
    {
      return;
    }
    if (m_Random.OneIn(2))
    {
      const Shape shape = m_Random.Among({ Shape::Ball, Shape::Ball, Shape::Box, Shape::Cross });
      Offer(key::Kernel, MakeElement(shape, m_Radius, m_Image.dimension));
      return;
    }
    Kernel mask =
      KernelOf(WindowSize(m_Radius), [&, sparseness = m_Random.Between(2, 6)] { return m_Random.OneIn(sparseness); });
    const bool needsCenter =
      isByReconstruction || IsAmong(m_Call.GetFilter().name, { "MorphologicalGradient", "Rank" });
    mask.values[needsCenter ? mask.values.size() / 2 : m_Random.Bits() % mask.values.size()] = 1;
    Offer(key::Kernel, mask);
  }

  Call &           m_Call;
  const AnyImage & m_Image;
  Random &         m_Random;
  Extent           m_Radius;

  std::set<std::string_view> m_Seen;
};

Call
ChooseCall(FilterName filter, const AnyImage & image, Random & random)
{
  Call call(filter);
  Chooser(call, image, random).ChooseAll();
  if (!IsGrayscale(filter))
  {
    return call;
  }
  const bool isOnePass = IsAmong(filter, { "GrayscaleDilate", "GrayscaleErode" });
  if (!isOnePass && call.Find(key::Algorithm) == nullptr &&
      FollowsLines(AlgorithmOf(call, image.format.type, image.dimension)) && HasInfinity(image))
  {
    call.Set(key::Algorithm, Algorithm::HISTO); // Near the border, ANCHOR keeps some infinities and not others.
  }
  if (!IsHistogramReliable(image.region.Size(), image.region.Size(), image.dimension) &&
      IsFloatingPoint(image.format.type))
  {
    call.Set(key::Algorithm, Algorithm::BASIC); // The only right one here, and it treats infinities in its own way.
  }
  return call;
}
} // namespace

RandomCase::RandomCase(FilterName filter, Random & random)
  : RandomCase(filter, ChooseImage(filter, random), random)
{}

RandomCase::RandomCase(FilterName filter, AnyImage image, Random & random)
  : input(std::move(image))
  , call(ChooseCall(filter, input, random))
  , reference(WithReliableAlgorithm(call, input))
{}

std::ostream &
operator<<(std::ostream & stream, const RandomCase & randomCase)
{
  const Call & call = randomCase.call;
  stream << call.GetFilter().name << " of " << Describe(randomCase.input) << ", with";
  for (const Parameter & parameter : call.GetFilter().parameters)
  {
    stream << (call.ArgumentOf(parameter).value.has_value() ? " " + std::string(parameter.name) : "");
  }
  if (call.Takes(key::Radius))
  {
    const Extent radius = RadiusOf(call, randomCase.input.dimension);
    stream << ", radius " << radius.x << ',' << radius.y << ',' << radius.z;
  }
  return stream;
}

const std::vector<FilterName> &
FilterNames()
{
  static const std::vector<FilterName> names = [] {
    std::vector<FilterName> typed;
    for (const Filter * filter : Filters())
    {
      // N4 and demons, whose results are no images like their inputs, have tests of their own.
      if (!Call(*filter).Takes(key::WorkUnits) && dynamic_cast<const FilterWithoutClass *>(filter) == nullptr &&
          dynamic_cast<const Composite *>(filter) == nullptr && (HasObjectness || filter->name != "ObjectnessMeasure"))
      {
        typed.push_back(filter->name);
      }
    }
    return typed;
  }();
  return names;
}
} // namespace cudafilters::test
