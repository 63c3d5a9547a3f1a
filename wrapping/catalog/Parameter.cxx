#include "wrapping/catalog/Parameter.h"

#include <charconv>
#include <cmath>
#include <sstream>

namespace cudafilters::catalog
{
namespace
{
template <typename T>
std::optional<Number>
ParseAs(std::string_view text)
{
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional<Number>(value) : std::nullopt;
}

/** NaN if the text is no number. Integers do not pass through `double`. */
Number
ParseNumber(std::string_view text)
{
  text.remove_prefix(text.size() > 1 && text[0] == '+' && text[1] != '-' ? 1 : 0);
  const Number real = ParseAs<double>(text).value_or(NAN);
  return real == 0 ? real : ParseAs<std::int64_t>(text).value_or(ParseAs<std::uint64_t>(text).value_or(real));
}

/** The text may be that of no number, which gives NaN. */
Length
ParseLength(std::string_view text)
{
  constexpr std::pair<std::string_view, double> units[]{ { "px", 0 },         { "nm", 1e-6 },      { "um", 1e-3 },
                                                         { "\u00B5m", 1e-3 }, { "\u03BCm", 1e-3 }, { "mm", 1 },
                                                         { "cm", 10 } };
  for (const auto & [name, millimetres] : units)
  {
    if (text.size() > name.size() && text.substr(text.size() - name.size()) == name)
    {
      text.remove_suffix(name.size());
      text.remove_suffix(text.back() == ' ' ? 1 : 0);
      const auto number = static_cast<double>(ParseNumber(text));
      return millimetres == 0 ? Length{ number, Unit::Pixels } : Length{ number, Unit::Metric, millimetres };
    }
  }
  return { static_cast<double>(ParseNumber(text)) };
}

/** A unit at the end applies to each number that has none. Check refuses what is no number. */
Lengths
ParseLengths(const std::string & text)
{
  Lengths            lengths;
  std::istringstream stream(text + ",");
  for (std::string part; std::getline(stream, part, ',');)
  {
    lengths.push_back(ParseLength(part));
  }
  for (Length & length : lengths)
  {
    length =
      length.unit == Unit::None ? Length{ length.number, lengths.back().unit, lengths.back().millimetres } : length;
  }
  return lengths;
}

/** A number of pixels, or a metric unit followed by 2 or 3, or millilitres. */
Argument
ParseSize(const Parameter & parameter, std::string text)
{
  const std::string spelling = text;
  if (const Number pixels = ParseNumber(text); !std::isnan(pixels))
  {
    return { pixels, spelling };
  }
  if (text.size() > 2 && (text.rfind("ml") == text.size() - 2 || text.rfind("mL") == text.size() - 2))
  {
    text.replace(text.size() - 2, 2, "cm3");
  }
  const int    dimension = text.empty() ? 0 : text.back() - '0';
  const bool   isPower = dimension == 2 || dimension == 3;
  const Length side = ParseLength(isPower ? text.substr(0, text.size() - 1) : text);
  if (side.unit != (isPower ? Unit::Metric : Unit::Pixels) || !std::isfinite(side.number) || side.number < 0)
  {
    parameter.Refuse(spelling, "expected a number of pixels, or a size such as 50um2, 20mm3 or 0.5ml");
  }
  return isPower ? Argument{ MetricSize{ side.number * std::pow(side.millimetres, dimension), dimension }, spelling }
                 : Argument{ Number{ side.number }, spelling };
}

Shape
ParseShape(const Parameter & parameter, const std::string & text)
{
  if (text != "ball" && text != "box" && text != "cross")
  {
    parameter.Refuse(text, "expected ball, box or cross");
  }
  return text == "ball" ? Shape::Ball : text == "box" ? Shape::Box : Shape::Cross;
}

/** Semicolons separate the seeds. */
Seeds
ParseSeeds(const Parameter & parameter, const std::string & text)
{
  Seeds              seeds;
  std::istringstream stream(text + ";");
  for (std::string seed; std::getline(stream, seed, ';');)
  {
    seeds.emplace_back();
    seed.erase(std::remove(seed.begin(), seed.end(), ' '), seed.end());
    for (const auto & [number, unit, millimetres] : ParseLengths(seed))
    {
      if (unit == Unit::Metric || number != std::round(number))
      {
        parameter.Refuse(seed, "expected a pixel's whole indices, such as 120,85,40");
      }
      seeds.back().push_back(static_cast<std::int64_t>(std::clamp(number, -0x1p53, 0x1p53)));
    }
  }
  return seeds;
}

Choice
ParseChoice(const Parameter & parameter, const std::string & text)
{
  const std::string words(parameter.placeholder);
  if (text.find('|') != std::string::npos || ("|" + words + "|").find("|" + text + "|") == std::string::npos)
  {
    parameter.Refuse(text, "expected one of " + words);
  }
  return { text };
}

PixelType
ParseType(const Parameter & parameter, const std::string & text)
{
  const std::optional<PixelType> type = PixelTypeNamed(text);
  if (!type)
  {
    parameter.Refuse(text, "expected uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32 or float64");
  }
  return *type;
}
} // namespace

PixelValue
ToPixel(Number number, PixelType type)
{
  return VisitPixelType(type, [number](auto zero) { return PixelValue::Of(static_cast<decltype(zero)>(number)); });
}

Number
ToNumber(PixelValue pixel, PixelType type)
{
  return VisitPixelType(type, [pixel](auto zero) -> Number { return pixel.As<decltype(zero)>(); });
}

Triple<double>
NumbersOf(const Lengths & lengths, int dimension)
{
  Triple<double> numbers;
  for (int axis = 0; axis < dimension; ++axis)
  {
    numbers[axis] = lengths[axis % lengths.size()].number;
  }
  return numbers;
}

Argument
Parameter::Parse(const std::string & text) const
{
  const auto argument = [&](auto value) { return Argument{ std::move(value), text }; };
  if (Takes<Boundary>() && (text == "zero-flux" || text == "periodic"))
  {
    return argument(Boundary{ text == "periodic" ? Border::Kind::Periodic : Border::Kind::Clamp });
  }
  return Takes<Lengths>()       ? argument(ParseLengths(text))
         : range == Range::Size ? ParseSize(*this, text)
         : Takes<Shape>()       ? argument(ParseShape(*this, text))
         : Takes<PixelType>()   ? argument(ParseType(*this, text))
         : Takes<Seeds>()       ? argument(ParseSeeds(*this, text))
         : Takes<Choice>()      ? argument(ParseChoice(*this, text))
         : Takes<Kernel>()      ? argument(Kernel{})
         : Takes<AnyImage>()    ? argument(AnyImage{})
         : Takes<Reference>()   ? argument(Reference{})
         : Takes<Transforms>()  ? argument(Transforms{})
         : Takes<bool>()        ? argument(text == "true")
                                : FromNumber(ParseNumber(text), text);
}

Argument
Parameter::FromNumber(Number number, const std::string & spelling) const
{
  const auto argument = [&](auto value) { return Argument{ value, spelling }; };
  if (std::isnan(number) || (most > 0 && (number < 0 || number > most)) ||
      (Takes<int>() && (number != std::round(number) || std::abs(number) >= 0x1p31)))
  {
    Refuse(spelling,
           Takes<Boundary>() ? "expected zero-flux, periodic or a pixel value"
                             : std::string(Takes<int>() ? "expected a whole number" : "expected a number") +
                                 (most > 0 ? " from 0 to " + std::to_string(most) : ""));
  }
  if (!Takes<Boundary>() && !Takes<int>() && !Takes<double>() && !Takes<Number>())
  {
    Refuse(spelling, "expected no number");
  }
  return Takes<Boundary>() ? argument(Boundary{ Border::Kind::Constant, number })
         : Takes<int>()    ? argument(static_cast<int>(number))
         : Takes<double>() ? argument(static_cast<double>(number))
                           : argument(number);
}

void
Parameter::Refuse(const std::string & spelling, const std::string & cause) const
{
  throw std::invalid_argument("--" + std::string(name) + " " + spelling + ": " + cause);
}
} // namespace cudafilters::catalog
