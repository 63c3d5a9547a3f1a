#ifndef cudafilters_Filter_h
#define cudafilters_Filter_h

#include "wrapping/catalog/Recipe.h"

namespace itk
{
template <typename TPixel, unsigned int VDimension>
class Image;
} // namespace itk

namespace cudafilters::catalog
{
class Subject;

/** What a filter's pixels are. It decides the type that the filter works in if another is asked for. */
enum class Gives : std::uint8_t
{
  Selection,  ///< Some of the input's values, so it works in the input's type.
  SameUnits,  ///< Values like the input's. It works in a type that holds both, as does the next.
  OtherUnits, ///< Differences, derivatives and the like.
  Labels      ///< Labels or measures of its own, whatever the input's type is.
};

/** Which pixels a filter's result depends on. */
enum class Span : std::uint8_t
{
  Given,     ///< Those that its radius, sigma or kernel says; without any, the same pixel.
  AllAxes,   ///< Some nearby, along every axis.
  WholeImage ///< Any.
};

/** What pixels without a value, such as NaNs, do to the result of ITK's class. */
enum class Gaps : std::uint8_t
{
  StayNear,     ///< Nothing beyond a window.
  Vanish,       ///< A NaN loses against any number.
  StopFronts,   ///< A NaN has no place in a queue.
  Spread,       ///< A NaN or an infinity reaches distant pixels.
  SkewMean,     ///< They do so through a mean of the whole image, and so does padding.
  SkewHistogram ///< The same through a histogram.
};

/** The classes of a family are compiled together, so a first run waits only for its own. */
enum class Family : std::uint8_t
{
  Ranks,
  Neighborhoods,
  Masks,
  Grey
};

constexpr std::array AllFamilies{ Family::Ranks, Family::Neighborhoods, Family::Masks, Family::Grey };

/** The values of a filter's getters, by name. */
using Measures = std::map<std::string_view, std::vector<Number>>;

template <typename TImage>
using BytesLike = itk::Image<std::uint8_t, TImage::ImageDimension>;

struct Description
{
  /** Of ITK's class, without "ImageFilter". */
  std::string_view name;

  /** Empty for an internal step. */
  std::string_view command;
  std::string_view help;

  Gives                  gives;
  std::vector<Parameter> parameters;

  /** Filters may share a command. Its first is the default, and each other names the parameter that chooses it. */
  std::string_view chosenBy{};

  /** If only one of that parameter's values does. */
  std::string_view chosenValue{};
};

/** An entry of the table. One that runs an ITK class also has these members, which TypedCatalog.cxx compiles:
 *
 * \code
 * template <typename TImage> using Class = itk::CudaMedianImageFilter<TImage, TImage>;
 * template <typename TFilter, typename TCall> static void Apply(TFilter & parent, TCall & typedCall);
 * \endcode */
class Filter : public Description
{
public:
  static constexpr bool
  IsBuiltFor(PixelType /*type*/)
  {
    return true;
  }

  /** After a run of ITK's class. */
  template <typename TFilter>
  static Measures
  Measure(const TFilter & /*parent*/)
  {
    return {};
  }

  /** A filter that cannot pay for the bus by itself stays ITK's. */
  static constexpr bool IsInFactory = true;

  Span span;

  /** Whether users hear the measures. */
  bool showsMeasures = false;

  /** Whether it gives 0 and 1 alone. */
  bool makesMask = false;

  /** Whether it averages pixels, so that a mask gets fractions. */
  bool blurs = false;

  Gaps gaps = Gaps::StayNear;

  /** The table sets it. */
  Family family{};

  /** Every command also takes key::Type. */
  explicit Filter(Description description, Span reads = Span::Given);
  Filter(const Filter &) = delete;
  Filter &
  operator=(const Filter &) = delete;
  virtual ~Filter() = default;

  /** Refuses what is wrong with any image. */
  virtual void
  Check(const Call & call) const;

  /** Turns lengths into ITK's units, and refuses what is wrong with this image. */
  virtual void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const;

  /** Appends a resolved call, or the steps that stand for it. */
  virtual Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
  {
    return recipe.Append(call, operands);
  }

  /** For a UserRecipe, before Resolve: settles what the call leaves open, and refuses what has no right result. */
  virtual void
  ChooseDefaults(Call & call, const Subject & input) const;

  /** For a UserRecipe: AppendTo, but without ITK's overflows and limits. */
  virtual Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const
  {
    return AppendTo(recipe, call, operands);
  }

  virtual Gaps
  GapsOf(const Call & call) const
  {
    return TakesLabels(call) ? Gaps::StayNear : gaps;
  }

  bool
  IsPointwise(const Call & call) const
  {
    return span == Span::Given && !call.Takes(key::Radius) && !call.Takes(key::Sigma) && !call.Takes(key::Kernel);
  }

  /** The output's type and grid. The inputs need no pixels. */
  virtual AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const
  {
    return inputs.front().WithoutPixels();
  }

  /** Whether the input's values are names, and so a palette picture's indices. */
  virtual bool
  TakesLabels(const Call & call) const
  {
    return call.Takes(key::Binary);
  }

  /** Whether the input's grey window suits the output. */
  virtual bool
  KeepsUnits(const Call & /*call*/) const
  {
    return gives == Gives::Selection || gives == Gives::SameUnits;
  }
};

/** A step on any pixel types that ITK lacks, or for which its templates would take too long to compile. */
class UntypedFilter : public Filter
{
public:
  using Filter::Filter;

  virtual Plan
  MakePlan(const Call & call, const Plans & inputs) const = 0;

  /** On the host. All images have one channel. */
  virtual void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const = 0;
};

/** Runs a call on integers in a wider type, and saturates its result to theirs. Real numbers stay in their own. */
Slot
AppendSaturating(Recipe & recipe, const Call & call, Slot input, PixelType wider);

/** In the unit of the image's spacing. `plain` is the unit of a number that has none. */
Triple<double>
ToSpacingUnits(const Call & call, const Key<Lengths> & key, const AnyImage & image, const Recipe & recipe, Unit plain);

/** The lowest and the highest pixel of a type that lie in the call's range; the wrong way round if none does. */
std::pair<Number, Number>
PixelsInRange(const Call & call, PixelType type);

/** Refuses a number that pixels of this type cannot hold. */
void
CheckPixel(const Call & call, const Parameter & parameter, Number number, PixelType type);
} // namespace cudafilters::catalog

#endif
