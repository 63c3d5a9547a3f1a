#ifndef cudafilters_Filter_h
#define cudafilters_Filter_h

#include "cuda/core/Connectivity.h"
#include "cuda/pixel/Pointwise.h"
#include "wrapping/catalog/Recipe.h"

namespace cudafilters::catalog
{
class InputImage;

/** What kind of values a filter outputs. If a call asks for another type, this decides the type to compute in. */
enum class Gives : std::uint8_t
{
  Selection,  ///< Values picked from the input, as by a median. It computes in the input's type.
  SameUnits,  ///< Values in the input's unit, as from a blur. It computes in a type that holds input and output.
  OtherUnits, ///< Differences, derivatives and the like. It computes in such a type too.
  Labels      ///< Labels or measures of its own, whatever the input's type is.
};

/** Which pixels a filter's result depends on. */
enum class Span : std::uint8_t
{
  Given,     ///< The window given by its radius, sigma or kernel. Without those, the filter is pointwise.
  AllAxes,   ///< A small neighbourhood that extends along every axis.
  WholeImage ///< Any pixel of the image.
};

/** What pixels without a value, such as NaNs, do to the result of ITK's class. */
enum class Gaps : std::uint8_t
{
  StayNear,     ///< They affect only the windows that contain them.
  Vanish,       ///< A NaN loses against any number.
  StopFronts,   ///< A NaN cannot be ordered in the queue of a reconstruction or a watershed.
  Spread,       ///< A NaN or an infinity reaches distant pixels.
  SkewMean,     ///< They spoil a mean over the whole image, and so do padding values.
  SkewHistogram ///< They spoil a histogram, and so do padding values.
};

/** The values of a filter's getters, by ITK's names for them. Each is a column of any length. */
using Measures = std::map<std::string_view, std::vector<Number>>;

/** What an entry makes its plan from. */
struct PlanInputs
{
  /** The first input, and then one for each parameter that takes an image. */
  Plans images;
  int   dimension;
  /** The caller casts the plan's result to this type. */
  PixelType output;
  /** Receives the getters' values when the plan runs. A step that calls it later must keep a copy of it. */
  std::function<void(const Measures &)> report = [](const Measures &) {};
  /** Adds a source to the graph, for pixels that the call holds. */
  std::function<void(const Plan & source, const View & pixels)> upload{};

  const Plan &
  Image() const
  {
    return images.front();
  }

  PixelType
  Type() const
  {
    return Image()->format.type;
  }

  PixelValue
  Pixel(Number number) const
  {
    return ToPixel(number, Type());
  }

  /** For a value that ITK's class stores as a pixel, and computes with in `double`. */
  double
  AsDouble(Number number) const
  {
    return static_cast<double>(ToNumber(Pixel(number), Type()));
  }
};

/** How the accelerator reads a call of the same filter in SimpleITK or `itk`. Lists have spaces between their names. */
struct Accelerator
{
  /** NumPy's letters for the kinds of pixels. */
  static constexpr std::string_view Integers = "iu", Reals = "f";
  /** What a second image may be besides one like the first. */
  static constexpr std::string_view Mask = "mask", Labels = "labels";

  /** What follows Set and Get, in the order of the parameters of SimpleITK's function. `Name:parameter` names the
   * entry's parameter where that is not the same words. Empty for a filter that the accelerator does not take. */
  std::string_view options;
  /** The further options that only `itk` has. */
  std::string_view itkOptions;
  /** The Measures that the library's object must give afterwards. */
  std::string_view getters;

  // The rest is SimpleITK's: the names of its function's images, and the types that it takes and gives.
  std::string_view images = "image1";
  std::string_view second = "same";
  std::string_view pixels = "iuf";
  bool             takesVectors = false;
  /** The output's type in SimpleITK, where that differs from the entry's. */
  std::optional<PixelType> output;
};

struct Description
{
  /** The name of ITK's class, without "ImageFilter". */
  std::string_view name;

  /** The name of the command and of the Python function. Empty for an internal step. */
  std::string_view command;
  std::string_view help;

  Gives                  gives;
  std::vector<Parameter> parameters;

  /** Filters may share a command. The first is its default; each other one names the option that selects it here. */
  std::string_view chosenBy{};

  /** If only one value of that option selects this filter: that value. */
  std::string_view chosenValue{};
};

/** An entry of the table. On the CPU it runs the class of the same name in cpu/. */
class Filter : public Description
{
public:
  Accelerator accelerator;
  /** A filter that is quicker than moving its pixels stays ITK's in the factory and the accelerator. */
  bool paysForTransfers = true;

  Span span;

  /** The measures that the command prints: the name for users, and that in Measures. */
  std::vector<std::pair<std::string_view, std::string_view>> shownMeasures;

  /** The output's pixel type, where that differs from the input's. */
  std::optional<PixelType> outputType;
  /** Whether the input's values are labels, whatever the call's options are. */
  bool takesLabels = false;
  /** Whether the output is a mask of 0 and 1. */
  bool makesMask = false;

  /** Whether it averages pixels, so that a mask gets fractions. */
  bool blurs = false;

  Gaps gaps = Gaps::StayNear;

  /** Every command also takes key::Slices and key::Type. */
  explicit Filter(Description description, Span reads = Span::Given);
  Filter(const Filter &) = delete;
  Filter &
  operator=(const Filter &) = delete;
  virtual ~Filter() = default;

  /** The steps of a resolved call on the GPU; throws GpuUnavailable. A filter that AppendTo replaces by others has
   * none. */
  virtual Plan
  MakePlan(const Call & call, const PlanInputs & in) const;

  /** Why ITK's own class might give other pixels for this image than the plan does; empty if it cannot. */
  virtual std::string_view
  FindDifferenceFromItk(const Call & /*call*/, const AnyImage & /*image*/) const
  {
    return {};
  }

  /** Refuses values that no image would make valid. */
  virtual void
  Check(const Call & call) const;

  /** Resolves a call: turns its lengths into ITK's units, and refuses values that do not suit this image. */
  virtual void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const;

  /** Appends a resolved call, or the steps that stand for it. */
  virtual Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
  {
    return recipe.Append(call, operands);
  }

  /** For a UserRecipe, before Resolve: fills in defaults that depend on the image, and refuses doubtful calls. */
  virtual void
  ChooseDefaults(Call & call, const InputImage & input) const;

  /** Replaces AppendTo in a UserRecipe. It can add steps that avoid ITK's overflows and limits. */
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
    AnyImage output = inputs.front().WithType(outputType.value_or(inputs.front().format.type));
    output.format.channels = std::max(output.format.channels, inputs.back().format.channels);
    return output;
  }

  /** Whether the input's values are labels. The filter then gets a palette image's indices, and not its colours. */
  virtual bool
  TakesLabels(const Call & call) const
  {
    return takesLabels || call.Takes(key::Binary);
  }

  /** Whether the output is in the input's unit, so that the same display window suits both. */
  virtual bool
  KeepsUnits(const Call & /*call*/) const
  {
    return gives == Gives::Selection || gives == Gives::SameUnits;
  }
};

/** Where the CPU path of a filter without a class leaves its pixels and its measures. */
struct HostOutput : AnyImage
{
  Measures & measures;
};

/** A filter that ITK lacks, or for which its templates would take too long to compile. */
class FilterWithoutClass : public Filter
{
public:
  using Filter::Filter;

  /** The CPU path. All images have one channel. */
  virtual void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const = 0;
};

/** A command that stands for other filters' steps, and has neither a class nor a plan. It overrides AppendTo. */
class Composite : public Filter
{
public:
  using Filter::Filter;
};

/** Runs a call on integers in a wider type, and saturates its result to theirs. Real numbers stay in their own. */
Slot
AppendSaturating(Recipe & recipe, const Call & call, Slot input, PixelType wider);

/** In the unit of the image's spacing. `plain` is the unit of a number that has none. */
Triple<double>
ToSpacingUnits(const Call & call, const Key<Lengths> & key, const AnyImage & image, const Recipe & recipe, Unit plain);

/** Says along which axes a length that is not zero has no effect, if there are any. */
void
WarnOfShortReach(const Call &         call,
                 const Parameter &    length,
                 const Triple<bool> & fallsShort,
                 const AnyImage &     image,
                 Recipe &             recipe);

/** The lowest and the highest pixel of a type that lie in the call's range; the wrong way round if none does. */
std::pair<Number, Number>
PixelsInRange(const Call & call, PixelType type);

/** From key::Lower to key::Upper, or else to the ends of the input's type. */
Interval
RangeOf(const Call & call, const PlanInputs & in);

inline Connectivity
ConnectivityOf(const Call & call)
{
  return ToConnectivity(call[key::FullyConnected]);
}

/** The border that key::Boundary describes, or `otherwise` if that is not set. */
Border
BorderOf(const Call & call, const PlanInputs & in, const Border & otherwise = {});

/** Refuses a number that pixels of this type cannot hold. */
void
CheckPixel(const Call & call, const Parameter & parameter, Number number, PixelType type);
} // namespace cudafilters::catalog

#endif
