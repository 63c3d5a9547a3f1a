#ifndef cudafilters_Parameter_h
#define cudafilters_Parameter_h

#include "cuda/pixel/Copy.h"
#include "itkTransformBase.h"
#include "wrapping/catalog/AnyImage.h"

#include <any>
#include <array>
#include <string_view>

/** The parameters of filters, and the types of their values. */
namespace cudafilters::catalog
{
/** A value for a pixel whose type is still unknown. It holds any pixel exactly. */
using Number = long double;

/** C++'s cast. The type must hold the number, or be real. */
PixelValue
ToPixel(Number number, PixelType type);

Number
ToNumber(PixelValue pixel, PixelType type);

enum class Unit : std::uint8_t
{
  None, ///< Pixels for a radius, and that of the image's spacing for a sigma.
  Pixels,
  Metric
};

struct Length
{
  double number = 0;
  Unit   unit = Unit::None;

  /** The size of a metric unit. */
  double millimetres = 1;

  /** The number, in units of this size if it is metric. It stays exact if those are its own. */
  double
  In(double millimetresPerUnit) const
  {
    return unit == Unit::Metric ? number / (millimetresPerUnit / millimetres) : number;
  }
};

/** An area or a volume, given for a Range::Size. A UserRecipe turns it into a Number of pixels. */
struct MetricSize
{
  /** In square or cubic millimetres. */
  double number;
  int    dimension;
};

/** One for all axes, or one for each. */
using Lengths = std::vector<Length>;

template <typename T>
Lengths
LengthsOf(const Triple<T> & numbers)
{
  const Triple<double> real = Convert<double>(numbers);
  return { { real.x }, { real.y }, { real.z } };
}

/** Zero along the axes that an image of this dimension lacks. */
Triple<double>
NumbersOf(const Lengths & lengths, int dimension);

enum class Shape : std::uint8_t
{
  Ball,
  Box,
  Cross
};

/** A structuring element (nonzero values are members), heights or weights, in memory order. */
struct Kernel
{
  Extent              size;
  std::vector<double> values;

  Extent
  Radius() const
  {
    return { size.x / 2, size.y / 2, size.z / 2 };
  }

  View
  GetView() const
  {
    return View::Interleaved(const_cast<double *>(values.data()), { PixelType::Float64 }, { {}, size });
  }
};

struct Boundary
{
  Border::Kind kind = Border::Kind::Clamp;
  Number       constant = 0;
};

/** The grid of another image, in the input's units. */
struct Reference
{
  int  dimension = 0;
  Grid grid{};
};

/** An image on a grid of its own, which a call holds with its pixels. An AnyImage is an operand instead. */
struct HeldImage : AnyImage
{};

/** ITK's transforms, in the order in which a point passes them. Lengths are in the input's unit. */
using Transforms = std::vector<itk::TransformBase::Pointer>;

/** The indices of some pixels, each from x on. */
using Seeds = std::vector<std::vector<std::int64_t>>;

/** One of the words that a parameter's placeholder lists, with | between them. */
struct Choice
{
  std::string word;
};

struct Argument
{
  std::any value;

  /** As the user gave it, for messages. For a kernel, an image or a reference it names the file, which a host has to
   * read. Transforms have a line for each file. */
  std::string spelling{};
};

/** The values that a parameter accepts. */
enum class Range : std::uint8_t
{
  Any,
  Finite,
  NotNegative,
  Positive,
  Count, ///< A whole number from 0 on, as the next is from 1 on.
  PositiveCount,
  Size ///< A count of pixels, or a MetricSize.
};

struct Parameter
{
  /** The command's option without its dashes. Parameters of one name are the same parameter. */
  std::string_view       name;
  const std::type_info * type;

  /** What stands for the value in the help. */
  std::string_view placeholder{};

  /** Empty for a parameter that only tests and other filters set. */
  std::string_view help{};

  /** Without one, the parameter may stay unset. */
  std::string_view defaultText{};

  bool                            isRequired = false;
  std::string_view                needs{};
  std::array<std::string_view, 2> excludes{};

  /** If positive, a number lies between zero and this. */
  int   most = 0;
  Range range = Range::Any;
  /** Whether the image's pixels must be able to hold the value. */
  bool isPixel = false;

  /** The values that random tests draw from, with spaces between them: a value, `low..high`, or `-` for none. Without
   * any, a flag is drawn from both of its values, and the tests must choose others to suit the image. */
  std::string_view samples{};
  bool             isSampled = true;

  template <typename T>
  bool
  Takes() const
  {
    return *type == typeid(T);
  }

  bool
  NamesFile() const
  {
    return Takes<AnyImage>() || Takes<Kernel>() || Takes<Reference>() || Takes<Transforms>();
  }

  /** Throws std::invalid_argument, as do the next two. */
  Argument
  Parse(const std::string & text) const;

  /** For a parameter of any type of number. */
  Argument
  FromNumber(Number number, const std::string & spelling) const;

  [[noreturn]] void
  Refuse(const std::string & spelling, const std::string & cause) const;
};

/** A parameter whose type the compiler knows. The members return changed copies. */
template <typename T>
struct Key : Parameter
{
  using Value = T;

  constexpr explicit Key(std::string_view name, std::string_view placeholder = {}, std::string_view help = {})
    : Parameter{ name, &typeid(T), placeholder, help }
  {}

  constexpr Key
  Default(std::string_view text) const
  {
    return With(&Parameter::defaultText, text);
  }
  constexpr Key
  Help(std::string_view text) const
  {
    return With(&Parameter::help, text);
  }
  constexpr Key
  Required() const
  {
    return With(&Parameter::isRequired, true);
  }
  constexpr Key
  Optional() const
  {
    return With(&Parameter::isRequired, false);
  }
  constexpr Key
  Needs(const Parameter & other) const
  {
    return With(&Parameter::needs, other.name);
  }
  constexpr Key
  Excludes(const Parameter & first, const Parameter & second = {}) const
  {
    return With(&Parameter::excludes, { first.name, second.name });
  }
  constexpr Key
  UpTo(int number) const
  {
    return With(&Parameter::most, number);
  }

  constexpr Key
  Within(Range accepted) const
  {
    return With(&Parameter::range, accepted);
  }

  constexpr Key
  AsPixel() const
  {
    return With(&Parameter::isPixel, true);
  }

  constexpr Key
  Samples(std::string_view text) const
  {
    return With(&Parameter::samples, text);
  }

  /** Random tests leave the default, or choose a value themselves. */
  constexpr Key
  NotSampled() const
  {
    return With(&Parameter::isSampled, false);
  }

private:
  template <typename TField>
  constexpr Key
  With(TField Parameter::* field, const TField & value) const
  {
    Key changed = *this;
    changed.*field = value;
    return changed;
  }
};
} // namespace cudafilters::catalog

#endif
