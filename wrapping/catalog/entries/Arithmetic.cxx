#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::key
{
constexpr auto Value = Key<Number>("value", "NUMBER", "The second operand");
constexpr auto Image = Key<AnyImage>("image", "IMAGE", "The second operand, on the input's grid").Excludes(Value);
} // namespace cudafilters::catalog::key

/** Arithmetic for users. Unlike a chain's operators it never wraps around, since its type holds every result. */
namespace cudafilters::catalog::entry
{
namespace
{
using Bounds = std::pair<Number, Number>;

Bounds
BoundsOf(PixelType type)
{
  return VisitPixelType(type, [](auto zero) -> Bounds {
    return { std::numeric_limits<decltype(zero)>::lowest(), std::numeric_limits<decltype(zero)>::max() };
  });
}

/** The narrowest type of integers that holds both operands and every result; failing that, `double`. */
PixelType
TypeForIntegers(Operation operation, const Bounds & a, const Bounds & b)
{
  std::vector<Number> values{ a.first, a.second, b.first, b.second };
  for (const Number left : { a.first, a.second })
  {
    for (const Number right : { b.first, b.second })
    {
      values.push_back(operation == Operation::Add        ? left + right
                       : operation == Operation::Subtract ? left - right
                                                          : left * right);
    }
  }
  const auto extremes = std::minmax_element(values.begin(), values.end());
  const auto holds = [&](PixelType type) {
    return !IsFloatingPoint(type) && BoundsOf(type).first <= *extremes.first &&
           *extremes.second <= BoundsOf(type).second;
  };
  const auto * found = std::find_if(AllPixelTypes.begin(), AllPixelTypes.end(), holds);
  return found != AllPixelTypes.end() ? *found : PixelType::Float64;
}

struct WithOperand : Composite
{
  const Operation operation;

  WithOperand(std::string_view name, std::string_view command, std::string_view help, Operation what, Gives kind)
    : Composite({ name, command, help, kind, { key::Value, key::Image } })
    , operation(what)
  {}

  void
  Check(const Call & call) const override
  {
    if (call.Has(key::Value) == call.Has(key::Image))
    {
      throw std::invalid_argument(std::string(command) + " takes either --value or --image");
    }
    if (call.Has(key::Value) &&
        (!std::isfinite(call[key::Value]) || (operation == Operation::Divide && call[key::Value] == 0)))
    {
      call.Refuse(key::Value, call[key::Value] == 0 ? "cannot divide by zero" : "expected a finite number");
    }
  }

  /** The second image, cut down if the first has been cropped. */
  static Slot
  SecondImage(Recipe & recipe, const Call & call, const Slots & operands)
  {
    const AnyImage first = recipe[operands.front()];
    const Slot     second =
      first.IsPartOf(recipe[operands.back()]) ? recipe.Reframe(operands.back(), first.region) : operands.back();
    recipe.DemandSameGrid(call, key::Image, { operands.front(), second });
    return second;
  }
};

struct Arithmetic : WithOperand
{
  Arithmetic(std::string_view name, std::string_view command, std::string_view help, Operation what)
    : WithOperand(name, command, help, what, Gives::OtherUnits)
  {}

  PixelType
  WorkingType(const Call & call, PixelType first, PixelType second) const
  {
    const Number * value = call.Find(key::Value);
    if (operation != Operation::Divide && !IsFloatingPoint(first) && !IsFloatingPoint(second) &&
        (value == nullptr || *value == std::round(*value)))
    {
      return TypeForIntegers(
        operation, BoundsOf(first), value != nullptr ? Bounds{ *value, *value } : BoundsOf(second));
    }
    const bool exceedsFloat = value != nullptr && *value != 0 && !std::isnormal(static_cast<float>(*value));

    // The fraction of an integer result is cut off, and `float` could leave it just below a whole number.
    const bool needsDouble = exceedsFloat || !IsFloatingPoint(call.Or(key::Type, PixelType::Float32));
    return CommonType(CommonType(first, needsDouble ? PixelType::Float64 : PixelType::Float32), second);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType type = WorkingType(call, recipe[operands.front()].format.type, recipe[operands.back()].format.type);
    const Slot      first = recipe.Cast(operands.front(), type);
    return recipe.Combine(operation,
                          first,
                          call.Has(key::Value) ? recipe.Constant(type, call[key::Value])
                                               : recipe.Cast(SecondImage(recipe, call, operands), type));
  }
};

struct Logical : WithOperand
{
  Logical(std::string_view name, std::string_view command, std::string_view help, Operation what)
    : WithOperand(name, command, help, what, Gives::Labels)
  {
    takesLabels = makesMask = true;
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot first = OnesWhereNotZero(recipe, operands.front());
    return recipe.Combine(operation,
                          first,
                          call.Has(key::Value) ? recipe.Constant(PixelType::UInt8, call[key::Value] != 0 ? 1 : 0)
                                               : OnesWhereNotZero(recipe, SecondImage(recipe, call, operands)));
  }
};

struct Not : Composite
{
  Not()
    : Composite({ "Not", "not", "1 where a pixel is zero, and 0 elsewhere", Gives::Labels, {} })
  {
    takesLabels = makesMask = true;
  }

  Slot
  AppendTo(Recipe & recipe, const Call & /*call*/, const Slots & operands) const override
  {
    return WhereEqual(recipe, WhereNotZero(recipe, operands.front()), 0);
  }
};

struct Abs : Composite
{
  Abs()
    : Composite({ "Abs", "abs", "Drop the sign of each pixel", Gives::OtherUnits, {} })
  {}

  /** The lowest integer wraps to itself, and its bits are right for the type without a sign. */
  Slot
  AppendTo(Recipe & recipe, const Call & /*call*/, const Slots & operands) const override
  {
    const Slot      input = operands.front();
    const PixelType type = recipe[input].format.type;
    const Slot      result = recipe.Combine(Operation::Absolute, input, input);
    const Bounds    magnitudes{ 0, std::max(-BoundsOf(type).first, BoundsOf(type).second) };
    return IsFloatingPoint(type) ? result : recipe.Cast(result, TypeForIntegers(Operation::Add, magnitudes, {}));
  }
};

struct Log : Composite
{
  Log()
    : Composite({ "Log", "log", "The natural logarithm", Gives::OtherUnits, {} })
  {}

  Slot
  AppendTo(Recipe & recipe, const Call & /*call*/, const Slots & operands) const override
  {
    const Slot input = operands.front();
    return recipe.Append(Call("Logarithm"),
                         { recipe.Cast(input, CommonType(recipe[input].format.type, PixelType::Float32)) });
  }
};
} // namespace

Entries
ArithmeticEntries()
{
  return { new Arithmetic("Add", "add", "Add a number or an image", Operation::Add),
           new Arithmetic("Subtract", "subtract", "Subtract a number or an image", Operation::Subtract),
           new Arithmetic("Multiply", "multiply", "Multiply by a number or an image", Operation::Multiply),
           new Arithmetic("Divide", "divide", "Divide by a number or an image", Operation::Divide),
           new Logical("And", "and", "1 where both operands are not zero, and 0 elsewhere", Operation::And),
           new Logical("Or", "or", "1 where either operand is not zero, and 0 elsewhere", Operation::Or),
           new Not,
           new Abs,
           new Log };
}
} // namespace cudafilters::catalog::entry
