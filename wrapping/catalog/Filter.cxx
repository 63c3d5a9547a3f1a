#include "wrapping/catalog/Filter.h"

#include "wrapping/catalog/Elements.h"
#include "wrapping/catalog/UserRecipe.h"

#include <cmath>

namespace cudafilters::catalog
{
namespace
{
/** A radius of 255 in 3-D, or 5792 in 2-D. */
constexpr double LargestWindow = 1 << 27;

/** In pixels. A Gaussian of this sigma takes half a percent from each neighbour. */
constexpr double NarrowestBlur = 0.1;

void
ResolveRadius(Call & call, const AnyImage & image, Recipe & recipe)
{
  Triple<double> radius = ToSpacingUnits(call, key::Radius, image, recipe, Unit::Pixels);
  Triple<bool>   fallsShort;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    const double pixels = radius[axis] / image.spacing[axis];
    radius[axis] = std::round(pixels);
    fallsShort[axis] = pixels > 0 && radius[axis] == 0;
  }
  WarnOfShortReach(call, key::Radius, fallsShort, image, recipe);
  if (!(Volume(WindowSize(radius)) <= LargestWindow))
  {
    call.Refuse(key::Radius, "the window would have more than 2^27 pixels");
  }
  if (std::max({ radius.x, radius.y, radius.z }) >= 1 << 20)
  {
    call.Refuse(key::Radius, "must be below 2^20 pixels");
  }
  call.Set(key::Radius, LengthsOf(radius));
}

void
ResolveKernel(Call & call, int dimension)
{
  const Kernel * kernel = call.Find(key::Kernel);
  if (kernel == nullptr)
  {
    if (std::optional<Kernel> element = ElementOf(call, dimension))
    {
      call.Set(key::Kernel, std::move(*element));
    }
  }
  else if (dimension == 2 && kernel->size.z != 1)
  {
    call.Refuse(key::Kernel, "the kernel has more dimensions than the image");
  }
  else if (std::all_of(kernel->values.begin(), kernel->values.end(), [](double value) { return value == 0; }))
  {
    call.Refuse(key::Kernel, "all its pixels are zero");
  }
  else if (!call.Takes(key::Valid) && Volume(kernel->size) % 2 == 0)
  {
    call.Refuse(key::Kernel, "the kernel must have an odd number of pixels along every axis");
  }
}

template <typename TPredicate>
void
CheckLengths(const Call & call, const Key<Lengths> & key, const char * expected, TPredicate isRight)
{
  const auto isWrong = [&](const Length & length) {
    return !std::isfinite(length.number) || length.number < 0 || !isRight(length);
  };
  if (call.Has(key) && std::any_of(call[key].begin(), call[key].end(), isWrong))
  {
    call.Refuse(key, std::string("expected ") + expected);
  }
}

void
CheckRange(const Call & call, const Parameter & parameter)
{
  const Range range = parameter.range;
  const auto  isWrong = [range](double number) {
    return !std::isfinite(number) || (number < 0 && range != Range::Finite) ||
           (number == 0 && range == Range::Positive);
  };
  const std::any & value = call.ArgumentOf(parameter).value;
  if (const auto * number = std::any_cast<double>(&value); number != nullptr && isWrong(*number))
  {
    call.Refuse(parameter,
                range == Range::Positive ? "expected a positive number"
                : range == Range::Finite ? "expected a finite number"
                                         : "expected zero or a positive number");
  }
  if (const auto * number = std::any_cast<Number>(&value))
  {
    const int least = range == Range::PositiveCount ? 1 : 0;
    if (range == Range::NotNegative ? *number < 0
                                    : *number < least || *number >= 0x1p63 || *number != std::round(*number))
    {
      call.Refuse(parameter,
                  range == Range::NotNegative ? "expected zero or more"
                                              : "expected a whole number, " + std::to_string(least) + " or more");
    }
  }
  if (const auto * lengths = std::any_cast<Lengths>(&value);
      lengths != nullptr &&
      (lengths->empty() ||
       std::any_of(lengths->begin(), lengths->end(), [&](const Length & each) { return isWrong(each.number); })))
  {
    call.Refuse(parameter, "expected a positive length, such as 1.5, 2px or 1.5mm");
  }
}
} // namespace

Filter::Filter(Description description, Span reads)
  : Description(std::move(description))
  , span(reads)
{
  parameters.push_back(key::Slices);
  if (std::none_of(parameters.begin(), parameters.end(), std::mem_fn(&Parameter::Takes<PixelType>)))
  {
    parameters.push_back(key::Type);
  }
}

Plan
Filter::MakePlan(const Call & /*call*/, const PlanInputs & /*in*/) const
{
  throw std::logic_error(std::string(name) + " has no plan of its own");
}

void
Filter::Check(const Call & call) const
{
  for (const Parameter & parameter : parameters)
  {
    if (parameter.range != Range::Any)
    {
      CheckRange(call, parameter);
    }
  }
  CheckLengths(call,
               key::Radius,
               "zero or more whole pixels, such as 2 or 2,2,1, or a length such as 3mm",
               [](Length length) { return length.unit == Unit::Metric || length.number == std::round(length.number); });
  for (const Key<Lengths> & width : { key::Sigma, key::Fwhm })
  {
    CheckLengths(call, width, "a positive length, such as 1.5, 1,1,2.5, 2px or 1.5mm", [](Length) { return true; });
  }
  if (call.Has(key::Lower) && call.Has(key::Upper) && call[key::Lower] > call[key::Upper])
  {
    call.Refuse(key::Lower, "that is above --upper " + call.ArgumentOf(key::Upper).spelling);
  }
}

void
Filter::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  if (call.Takes(key::Radius))
  {
    ResolveRadius(call, image, recipe);
  }
  if (call.Has(key::Sigma))
  {
    const Triple<double> sigma = ToSpacingUnits(call, key::Sigma, image, recipe, Unit::None);
    Triple<bool>         fallsShort;
    for (int axis = 0; axis < image.dimension; ++axis)
    {
      fallsShort[axis] = sigma[axis] > 0 && sigma[axis] < NarrowestBlur * image.spacing[axis] &&
                         (!call.Has(key::Axis) || call[key::Axis] == axis);
    }
    WarnOfShortReach(call, call.Has(key::Fwhm) ? key::Fwhm : key::Sigma, fallsShort, image, recipe);
    call.Set(key::Sigma, LengthsOf(sigma));
  }
  if (call.Takes(key::Kernel))
  {
    ResolveKernel(call, image.dimension);
  }
  for (const Parameter & parameter : parameters)
  {
    if (const auto * number = std::any_cast<Number>(&call.ArgumentOf(parameter).value);
        number != nullptr && parameter.isPixel)
    {
      CheckPixel(call, parameter, *number, image.format.type);
    }
  }
  if (call.Has(key::Boundary))
  {
    CheckPixel(call, key::Boundary, call[key::Boundary].constant, image.format.type);
  }
}

void
Filter::ChooseDefaults(Call & call, const InputImage & input) const
{
  if (blurs && !call.Has(key::Type) && input.IsMask())
  {
    call.Set(key::Type, PixelType::Float32);
  }
}

Slot
AppendSaturating(Recipe & recipe, const Call & call, Slot input, PixelType wider)
{
  const PixelType type = recipe[input].format.type;
  return recipe.Saturate(recipe.Append(call, { recipe.Cast(input, IsFloatingPoint(type) ? type : wider) }), type);
}

Triple<double>
ToSpacingUnits(const Call & call, const Key<Lengths> & key, const AnyImage & image, const Recipe & recipe, Unit plain)
{
  const Lengths & lengths = call[key];
  if (lengths.size() != 1 && static_cast<int>(lengths.size()) != image.dimension)
  {
    call.Refuse(key, "give one value, or one for each of the image's " + std::to_string(image.dimension) + " axes");
  }
  Triple<double> numbers;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    const Length & length = lengths[axis % lengths.size()];
    const bool     countsPixels = (length.unit == Unit::None ? plain : length.unit) == Unit::Pixels;
    numbers[axis] = countsPixels ? length.number * image.spacing[axis] : length.In(recipe.MillimetresPerUnit());
  }
  return numbers;
}

void
WarnOfShortReach(const Call &         call,
                 const Parameter &    length,
                 const Triple<bool> & fallsShort,
                 const AnyImage &     image,
                 Recipe &             recipe)
{
  std::string axes;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    if (fallsShort[axis] && image.region.Size()[axis] > 1)
    {
      axes += std::string(axes.empty() ? "" : " or ") + "xyz"[axis];
    }
  }
  if (!axes.empty())
  {
    recipe.Warn("--" + std::string(length.name) + " " + call.ArgumentOf(length).spelling +
                " reaches no neighbour along " + axes + ", where the pixels lie further apart");
  }
}

std::pair<Number, Number>
PixelsInRange(const Call & call, PixelType type)
{
  return VisitPixelType(type, [&](auto zero) -> std::pair<Number, Number> {
    using Limits = std::numeric_limits<decltype(zero)>;
    const Number lower = call.Has(key::Lower) ? call[key::Lower] : -INFINITY;
    const Number upper = call.Has(key::Upper) ? call[key::Upper] : INFINITY;
    if (!Limits::is_integer)
    {
      return { lower, upper };
    }
    return { std::max<Number>(std::ceil(lower), Limits::lowest()), std::min<Number>(std::floor(upper), Limits::max()) };
  });
}

Interval
RangeOf(const Call & call, const PlanInputs & in)
{
  return VisitPixelType(in.Type(), [&](auto zero) -> Interval {
    using Limits = std::numeric_limits<decltype(zero)>;
    return { in.Pixel(call.Or(key::Lower, Limits::lowest())), in.Pixel(call.Or(key::Upper, Limits::max())) };
  });
}

Border
BorderOf(const Call & call, const PlanInputs & in, const Border & otherwise)
{
  const Boundary * boundary = call.Find(key::Boundary);
  return boundary != nullptr ? Border{ boundary->kind, in.Pixel(boundary->constant) } : otherwise;
}

void
CheckPixel(const Call & call, const Parameter & parameter, Number number, PixelType type)
{
  const bool isHeld = VisitPixelType(type, [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return Limits::is_integer ? Limits::lowest() <= number && number <= Limits::max() && number == std::round(number)
                              : std::isinf(number) || std::isfinite(static_cast<decltype(zero)>(number));
  });
  if (!isHeld)
  {
    call.Refuse(parameter, "not a value that the image's " + NameOf(type) + " pixels can hold");
  }
}
} // namespace cudafilters::catalog
