#ifndef cudafilters_Filter_h
#define cudafilters_Filter_h

#include "wrapping/catalog/Recipe.h"

namespace cudafilters::catalog
{
/** What a filter's pixels are. It decides the type that the filter works in if another is asked for. */
enum class Gives : std::uint8_t
{
  Selection,  ///< Some of the input's values, so it works in the input's type.
  SameUnits,  ///< Values like the input's. It works in a type that holds both, as does the next.
  OtherUnits, ///< Differences, derivatives and the like.
  Labels      ///< Labels of its own, whatever the input's type is.
};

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
  template <typename TImage>
  static constexpr bool IsBuiltFor = true;

  /** A filter that cannot pay for the bus by itself stays ITK's. */
  static constexpr bool IsInFactory = true;

  /** Every command also takes key::Type. */
  explicit Filter(Description description);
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

  /** The output's type and grid. The inputs need no pixels. */
  virtual AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const
  {
    return inputs.front().WithoutPixels();
  }

  /** Whether the input's grey window suits the output. */
  virtual bool
  KeepsUnits(const Call & /*call*/) const
  {
    return gives == Gives::Selection || gives == Gives::SameUnits;
  }
};

/** A step between any two pixel types, for which ITK's templates would take too long to compile. */
class UntypedFilter : public Filter
{
public:
  template <typename TImage>
  static constexpr bool IsBuiltFor = false;

  using Filter::Filter;

  virtual Plan
  MakePlan(const Call & call, const Plans & inputs) const = 0;

  /** On the host. All images have one channel. */
  virtual void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const = 0;
};

/** Refuses a number that pixels of this type cannot hold. */
void
CheckPixel(const Call & call, const Parameter & parameter, Number number, PixelType type);
} // namespace cudafilters::catalog

#endif
