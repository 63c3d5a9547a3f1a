#include "wrapping/catalog/Recipe.h"

#include "wrapping/catalog/Elements.h"
#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog
{
namespace
{
bool
Holds(PixelType wide, PixelType narrow)
{
  const auto digits = [](PixelType type) {
    return VisitPixelType(type, [](auto zero) { return std::numeric_limits<decltype(zero)>::digits; });
  };
  return digits(wide) >= digits(narrow) && IsSigned(wide) >= IsSigned(narrow) &&
         IsFloatingPoint(wide) >= IsFloatingPoint(narrow);
}

/** Real numbers stay as they are until the end. */
PixelType
WorkingType(PixelType input, PixelType output)
{
  return IsFloatingPoint(input) && !IsFloatingPoint(output) ? input : CommonType(input, output);
}
} // namespace

PixelType
CommonType(PixelType first, PixelType second)
{
  for (const PixelType type : AllPixelTypes)
  {
    if (Holds(type, first) && Holds(type, second))
    {
      return type;
    }
  }
  return IsFloatingPoint(first) || IsFloatingPoint(second) ? PixelType::Float64 : first;
}

Recipe::Recipe(const Images & inputs, double millimetresPerUnit)
  : m_MillimetresPerUnit(millimetresPerUnit)
{
  std::transform(inputs.begin(), inputs.end(), std::back_inserter(m_Images), std::mem_fn(&AnyImage::WithoutPixels));
}

void
Recipe::Prepare(Call & call, Slots & operands)
{
  const Filter &    filter = call.GetFilter();
  const PixelType * type = call.Find(key::Type);
  if (type != nullptr && (filter.gives == Gives::SameUnits || filter.gives == Gives::OtherUnits))
  {
    operands.front() = Cast(operands.front(), WorkingType(m_Images[operands.front()].format.type, *type));
  }
  filter.Resolve(call, AnyImage(m_Images.at(operands.front())), *this);
}

Slot
Recipe::Add(Call call, Slots operands)
{
  Prepare(call, operands);
  const Slot result = call.GetFilter().AppendTo(*this, call, operands);
  return call.Has(key::Type) ? Cast(result, call[key::Type]) : result;
}

Slot
Recipe::Append(Call call, Slots operands)
{
  const Images inputs = Gather(m_Images, operands);
  const auto   liesElsewhere = [&](const AnyImage & other) {
    return other.dimension > 0 && inputs[0].dimension > 0 &&
           !(other.spacing == inputs[0].spacing && other.placement == inputs[0].placement);
  };
  if (std::any_of(inputs.begin(), inputs.end(), liesElsewhere))
  {
    throw std::invalid_argument("of this step's images, one has been resampled to another grid");
  }
  m_Images.push_back(call.GetFilter().DescribeOutput(call, inputs));
  m_Lines.push_back({ std::move(call), std::move(operands) });
  return m_Images.size() - 1;
}

Slot
Recipe::Cast(Slot image, PixelType type)
{
  return m_Images.at(image).format.type == type ? image : Append(Call("Cast").Set(key::Type, type), { image });
}

Slot
Recipe::Saturate(Slot image, PixelType type)
{
  return Holds(type, m_Images.at(image).format.type) ? Cast(image, type)
                                                     : Append(Call("Saturate").Set(key::Type, type), { image });
}

Slot
Recipe::ClampToType(Slot image, const Call & call)
{
  const PixelType own = m_Images.at(image).format.type;
  return call.Or(key::Type, own) == own ? image
                                        : Append(Call("ClampToType").Set(key::Type, call[key::Type]), { image });
}

void
Recipe::PlaceInput(Slot input, Slot like)
{
  const Format format = m_Images.at(input).format;
  m_Images[input] = m_Images.at(like);
  m_Images[input].format = format;
}

const Filter *
Recipe::SoleFilter() const
{
  const bool isOneCall =
    m_UserCalls.size() == 1 && m_UserCalls.front().begin == 0 && InputCount() + m_UserCalls.front().end == m_Result + 1;
  return isOneCall ? m_UserCalls.front().filter : m_Lines.size() == 1 ? &m_Lines.front().call.GetFilter() : nullptr;
}

Slot
Recipe::Constant(PixelType type, Number number)
{
  return Append(Call("Constant").Set(key::Type, type).Set(key::Constant, number), {});
}

Slot
Recipe::Combine(Operation operation, Slot a, Slot b)
{
  return Append(Call("Combine").Set(key::Operation, operation), { a, b });
}

Slot
Recipe::Rearrange(Slot image, const Int3 & order, const Index & shift, const Reference & like)
{
  return Append(Call("Rearrange").Set(key::Axes, order).Set(key::Shift, shift).Set(key::Like, like), { image });
}

Slot
Recipe::Reframe(Slot image, const Region & frame)
{
  return m_Images.at(image).region == frame ? image : Append(Call("Reframe").Set(key::Frame, frame), { image });
}

void
Recipe::DemandSameGrid(const Call & call, const Parameter & second, const Slots & operands) const
{
  const AnyImage & input = m_Images.at(operands.front());
  const AnyImage & other = m_Images.at(operands.back());
  if (!(input.region == other.region) || (other.format.channels > 1 && other.format.channels != input.format.channels))
  {
    call.Refuse(second, "it covers other pixels or channels than the image");
  }
}

Recipe
Recipe::WithReliableAlgorithms() const
{
  Recipe other = *this;
  for (auto & [call, operands] : other.m_Lines)
  {
    call = operands.empty() ? call : WithReliableAlgorithm(call, m_Images[operands.front()]);
  }
  return other;
}

Recipe
Recipe::For(const Images & inputs) const
{
  Recipe other(inputs, m_MillimetresPerUnit);
  for (const Line & line : m_Lines)
  {
    Call call = line.call;
    if (call.Takes(key::Frame) && m_Images[other.m_Images.size()].IsPartOf(m_Images[line.operands.front()]))
    {
      call.Set(key::Frame, call[key::Frame].CroppedTo(other[line.operands.front()].region));
    }
    other.Append(std::move(call), line.operands);
  }
  other.SetResult(m_Result);
  other.m_UserCalls = m_UserCalls;
  return other;
}

Recipe
Recipe::ForPart(const Region & input, const Region & output) const
{
  // A frame repeats the edge of the image within it, so at least that edge is needed.
  std::vector<Region> wanted(m_Images.size(), output);
  for (Slot slot = m_Result; slot > 0; --slot)
  {
    const Region & before = m_Images[slot - 1].region;
    const Extent   one{ 1, 1, 1 };
    wanted[slot - 1] = { Max(before.begin, Min(wanted[slot].begin, before.end - one)),
                         Min(before.end, Max(wanted[slot].end, before.begin + one)) };
  }

  AnyImage part = m_Images.front();
  part.region = input;
  Recipe other({ part }, m_MillimetresPerUnit);
  for (Slot slot = 1; slot <= m_Result; ++slot)
  {
    Call       call = m_Lines[slot - 1].call;
    const bool resamples = call.Takes(key::Spacing);
    if (resamples)
    {
      // ITK interpolates the places of a row between its ends, so rows stay whole.
      Reference rows = call[key::Like];
      for (const int axis : { 1, 2 })
      {
        rows.grid.region.begin[axis] = wanted[slot].begin[axis];
        rows.grid.region.end[axis] = wanted[slot].end[axis];
      }
      call.Set(key::Like, rows);
    }
    const Slot made = other.Append(call.Offer(key::Frame, wanted[slot]), { other.Result() });
    other.SetResult(resamples ? other.Reframe(made, wanted[slot]) : made);
  }
  return other;
}
} // namespace cudafilters::catalog
