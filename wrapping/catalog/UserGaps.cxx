// The members of UserRecipe that see to pixels without a value: NaNs, infinities, padding, and what a mask hides.
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/UserRecipe.h"

namespace cudafilters::catalog
{
namespace
{
/** Bytes of 0 and 1. None stands for ones everywhere. */
using Validity = std::optional<Slot>;

Slot
Within(Recipe & recipe, Slot bytes, const Validity & valid)
{
  return valid ? recipe.Combine(Operation::And, bytes, *valid) : bytes;
}

Validity
Both(Recipe & recipe, const Validity & a, const Validity & b)
{
  return a ? Within(recipe, *a, b) : b;
}

/** Ones for the axes along which the call mixes pixels. */
Int3
AxesOf(const Call & call)
{
  if (call.Takes(key::Axis))
  {
    return Along(call[key::Axis]);
  }
  if (const Kernel * kernel = call.Takes(key::Kernel) ? call.Find(key::Kernel) : nullptr;
      call.GetFilter().span == Span::Given)
  {
    const Triple<double> reach = kernel != nullptr
                                   ? Convert<double>(kernel->size - Extent{ 1, 1, 1 })
                                   : NumbersOf(call[call.Takes(key::Radius) ? key::Radius : key::Sigma], 3);
    return Convert<int>(Convert<bool>(reach));
  }
  return { 1, 1, 1 };
}

Slot
SetWhereInvalid(Recipe & recipe, Slot image, Slot valid, Number value)
{
  const Number pixel = VisitPixelType(recipe[image].format.type, [&](auto zero) -> Number {
    return SaturatePixel<decltype(zero)>(static_cast<double>(value));
  });
  return recipe.Append(Call("Mask").Set(key::Outside, pixel), { image, valid });
}
} // namespace

bool
UserRecipe::MayHoldNonFinite(const PixelSource & pixelSource) const
{
  const auto isPlainDivisor = [this](Slot slot) {
    const Call * maker = slot < InputCount() ? nullptr : &Lines()[slot - InputCount()].call;
    return maker != nullptr && maker->Takes(key::Constant) && (*maker)[key::Constant] != 0;
  };
  const auto makesSome = [&](const Line & line) {
    const auto isNonFinite = [&](const Key<Number> & key) {
      return line.call.Has(key) && !std::isfinite(line.call[key]);
    };
    const bool divides = line.call.Takes(key::Operation) && line.call[key::Operation] == Operation::Divide;
    return isNonFinite(key::Constant) || isNonFinite(key::Outside) ||
           (divides && !isPlainDivisor(line.operands.back())) || line.call.GetFilter().name == "Logarithm";
  };
  return std::any_of(Lines().begin(), Lines().end(), makesSome) || !pixelSource.areInputsFinite();
}

Slot
UserRecipe::Follow(Slot bytes, Call call, Number outside)
{
  if (!call.Takes(key::Like))
  {
    return bytes;
  }
  call.Set(key::Interpolation, { "nearest" }).Set(key::Outside, outside);
  return AddInWorkingType(call.SetArgument(key::Type, {}), { bytes });
}

Slot
UserRecipe::WhereMeasured(Slot image)
{
  Slot measured = m_Provenance.shown.value_or(0);
  if (const auto origin = m_Origins.find(image); origin != m_Origins.end())
  {
    measured = Follow(WhereMeasured(origin->second.input), origin->second.call, 0);
  }
  else if (const auto & padding = m_Provenance.padding)
  {
    const Call inRange = Call("BinaryThreshold").Set(key::Lower, padding->first).Set(key::Upper, padding->second);
    measured = WhereEqual(*this, Add(inRange, { 0 }), 0);
  }
  return Reframe(measured, (*this)[image].region);
}

Slot
UserRecipe::AddAroundGaps(const Call & call, Slots operands, const PixelSource & pixelSource)
{
  const Filter & filter = call.GetFilter();
  const Gaps     gaps = filter.GapsOf(call);
  const Slot     input = operands.front();
  const bool     hidesValues = m_Provenance.shown && !filter.IsPointwise(call);
  const bool     heedsPadding = m_Provenance.padding && (gaps == Gaps::SkewMean || gaps == Gaps::SkewHistogram);
  Validity       measured;
  if (hidesValues || heedsPadding)
  {
    measured = WhereMeasured(input);
  }

  // A marker must keep its place below its image, so both take their values from the same pixels.
  const std::size_t greyCount = call.Takes(key::Marker) ? operands.size() : 1;
  Validity          numbers;
  for (std::size_t i = 0; i < greyCount && gaps != Gaps::StayNear; ++i)
  {
    if (const Slot image = operands[i]; IsFloatingPoint((*this)[image].format.type) && MayHoldNonFinite(pixelSource))
    {
      const bool ordersInfinities = gaps == Gaps::Vanish || gaps == Gaps::StopFronts;
      numbers = Both(*this, numbers, Combine(ordersInfinities ? Operation::Equal : Operation::IsFinite, image, image));
    }
  }
  const Validity valid = Both(*this, measured, gaps == Gaps::Vanish ? std::nullopt : numbers);

  if (valid && gaps == Gaps::SkewHistogram)
  {
    DemandSameGrid(call, key::Mask, operands);
    const Validity chosen = operands.size() > 1 ? Validity(OnesWhereNotZero(*this, operands.back())) : std::nullopt;
    const Slot     above = AddInOwnDimension(call, { input, Within(*this, *valid, chosen) });
    if (!numbers)
    {
      return above;
    }
    const Slot infinite = Within(*this, WhereEqual(*this, input, INFINITY), Both(*this, measured, chosen));
    return Combine(Operation::Add, above, Cast(infinite, (*this)[above].format.type));
  }

  for (std::size_t i = 0; i < greyCount && valid; ++i)
  {
    operands[i] = filter.TakesLabels(call)
                    ? SetWhereInvalid(*this, operands[i], *valid, 0)
                    : Append(Call("FillGaps").Set(key::Axes, AxesOf(call)), { operands[i], *valid });
  }
  Slot result = AddInOwnDimension(call, std::move(operands));
  if (numbers)
  {
    result = SetWhereInvalid(*this, result, Follow(*numbers, call, 1), filter.gives == Gives::Labels ? 0 : NAN);
  }
  return measured && heedsPadding ? SetWhereInvalid(*this, result, *measured, m_Provenance.padding->first) : result;
}
} // namespace cudafilters::catalog
