#include "wrapping/catalog/UserRecipe.h"

#include <sstream>

namespace cudafilters::catalog
{
namespace
{
/** An axis along which all the images have one pixel, and the call has nothing to do. */
std::optional<int>
FindIdleAxis(const Call & call, const Images & images)
{
  if (images.front().dimension < 3 || call.GetFilter().IsPointwise(call) || call.Takes(key::Like))
  {
    return std::nullopt;
  }
  const Kernel * kernel = call.Takes(key::Kernel) ? call.Find(key::Kernel) : nullptr;
  const int *    along = call.Takes(key::Axis) ? call.Find(key::Axis) : nullptr;
  for (const int axis : { 2, 1, 0 })
  {
    const auto isThin = [axis](const AnyImage & image) { return image.region.Size()[axis] == 1; };
    if (std::all_of(images.begin(), images.end(), isThin) && (kernel == nullptr || kernel->size[axis] == 1) &&
        (along == nullptr || *along != axis))
    {
      return axis;
    }
  }
  return std::nullopt;
}

/** Rewrites the values for each axis, for an image whose idle axis is the last of `order`. */
void
DropIdleAxis(Call & call, const Int3 & order)
{

  for (const Key<Lengths> & key : { key::Radius, key::Sigma })
  {
    if (call.Has(key) && call[key].size() == 3)
    {
      call.Set(key, { call[key][order.x], call[key][order.y] });
    }
  }
  if (call.Has(key::Kernel))
  {
    call.Set(key::Kernel, { Permuted(call[key::Kernel].size, order), call[key::Kernel].values });
  }
  if (call.Has(key::Axis))
  {
    call.Set(key::Axis, Inverse(order)[call[key::Axis]]);
  }
  if (call.Has(key::Seed))
  {
    Seeds seeds = call[key::Seed];
    for (std::vector<std::int64_t> & seed : seeds)
    {
      seed = seed.size() == 3 ? std::vector{ seed[order.x], seed[order.y], seed[order.z] } : seed;
    }
    call.Set(key::Seed, seeds);
  }
}

/** The fewest pixels that have at least this size. */
Number
CountPixels(const Call &       call,
            const Parameter &  parameter,
            const MetricSize & size,
            const AnyImage &   image,
            double             millimetresPerUnit)
{
  const std::optional<int> idle = size.dimension == 2 ? FindIdleAxis(call, { image }) : std::nullopt;
  if (size.dimension != (idle ? 2 : image.dimension))
  {
    call.Refuse(parameter,
                size.dimension == 2 ? "that is an area, and the image is a volume"
                                    : "that is a volume, and the image has two axes");
  }
  double pixel = 1;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    pixel *= axis == idle ? 1 : image.spacing[axis] * millimetresPerUnit;
  }
  constexpr double headerRounding = 5e-7;
  return std::min(std::ceil(size.number / pixel * (1 - headerRounding)), 0x1p62);
}
} // namespace

UserRecipe::UserRecipe(const Images & inputs, const Provenance & provenance)
  : Recipe(inputs, provenance.millimetresPerUnit.value_or(1))
  , m_Provenance(provenance)
{}

Slot
UserRecipe::AddForUser(Call call, const Slots & operands, const PixelSource & pixelSource)
{
  const Filter &    filter = call.GetFilter();
  const Slot        input = operands.front();
  const std::size_t firstLine = Lines().size();
  SettleUnits(call, (*this)[input]);
  filter.ChooseDefaults(call, { *this, input, pixelSource });
  const Slot result = AddAroundGaps(call, operands, pixelSource);
  if (result == input)
  {
    return result;
  }

  const bool picksValues = filter.gives == Gives::Selection || filter.TakesLabels(call);
  if (const auto meaning = m_Meanings.find(input); filter.makesMask)
  {
    Declare(result, Meaning::Mask);
  }
  else if (meaning != m_Meanings.end() && picksValues && filter.KeepsUnits(call))
  {
    Declare(result, meaning->second);
  }
  else if (meaning != m_Meanings.end() && meaning->second == Meaning::Labels &&
           !IsFloatingPoint((*this)[result].format.type))
  {
    Declare(result, Meaning::Labels); // As its file would go on saying.
  }
  m_Origins.emplace(result, Origin{ std::move(call), input });
  NoteUserCall(filter, firstLine);
  return result;
}

void
UserRecipe::SettleUnits(Call & call, const AnyImage & image) const
{
  const auto isMetric = [](const Length & length) { return length.unit == Unit::Metric && length.number != 0; };
  for (const Parameter & parameter : call.GetFilter().parameters)
  {
    const Argument & argument = call.ArgumentOf(parameter);
    const auto *     lengths = std::any_cast<Lengths>(&argument.value);
    const auto *     size = std::any_cast<MetricSize>(&argument.value);
    if (!m_Provenance.millimetresPerUnit &&
        (size != nullptr || (lengths != nullptr && std::any_of(lengths->begin(), lengths->end(), isMetric))))
    {
      call.Refuse(parameter, "millimetres need the pixels' spacing, and this image has none; count in px");
    }
    if (size != nullptr)
    {
      call.SetArgument(parameter,
                       { CountPixels(call, parameter, *size, image, MillimetresPerUnit()), argument.spelling });
    }
  }

  if (call.Has(key::Fwhm))
  {
    Lengths sigma = call[key::Fwhm];
    std::for_each(sigma.begin(), sigma.end(), [](Length & each) { each.number /= std::sqrt(8 * std::log(2.0)); });
    call.SetArgument(key::Sigma, { sigma, "from --fwhm " + call.ArgumentOf(key::Fwhm).spelling });
    call.GetFilter().Check(call);
  }
}

Slot
UserRecipe::AddInOwnDimension(Call call, Slots operands)
{
  Images images;
  std::transform(
    operands.begin(), operands.end(), std::back_inserter(images), [&](Slot slot) { return (*this)[slot]; });
  const std::optional<int> idle = FindIdleAxis(call, images);
  if (!idle)
  {
    return AddInWorkingType(std::move(call), std::move(operands));
  }

  const Int3  order{ *idle == 0 ? 1 : 0, *idle == 2 ? 1 : 2, *idle };
  const Grid  volume = images.front().GetGrid();
  const Index depth = Along<std::int64_t>(*idle) * volume.region.begin;
  Grid picture{ {}, Permuted(volume.spacing, order), *idle == 2 ? InDimension(volume.placement, 2) : Placement() };
  picture.spacing.z = 1;
  for (Slot & operand : operands)
  {
    operand = Rearrange(operand, order, Index{} - Permuted(depth, order), { 2, picture });
  }
  DropIdleAxis(call, order);
  const Slot result = AddInWorkingType(std::move(call), std::move(operands));
  return Rearrange(result, Inverse(order), depth, { 3, volume });
}

Slot
UserRecipe::AddInWorkingType(Call call, Slots operands)
{
  Prepare(call, operands);
  const Slot result = call.GetFilter().AppendForUser(*this, call, operands);
  return call.Has(key::Type) ? Saturate(result, call[key::Type]) : result;
}

Parts
InputImage::GetParts() const
{
  return [this](const PartVisitor & visit) {
    if (m_Pixels.show)
    {
      m_Pixels.show(m_Slot, visit);
    }
  };
}

bool
InputImage::DescendsFromGrey() const
{
  const auto origin = m_Recipe.m_Origins.find(m_Slot);
  if (origin == m_Recipe.m_Origins.end())
  {
    return false;
  }
  const auto & [call, slot] = origin->second;
  const Filter &   filter = call.GetFilter();
  const InputImage input(m_Recipe, slot, m_Pixels);
  return filter.gives != Gives::Labels && !call.Takes(key::Binary) && !filter.IsPointwise(call) &&
         !IsFloatingPoint(input.Image().format.type) && !input.SaysLabels() && !input.LooksLikeLabels();
}

bool
InputImage::LooksLikeLabels() const
{
  return !IsFloatingPoint(Image().format.type) && !DescendsFromGrey() && catalog::LooksLikeLabels(GetParts());
}

bool
InputImage::IsMask() const
{
  const Format format = Image().format;
  if (IsFloatingPoint(format.type))
  {
    return false;
  }
  if (SaysLabels() && m_Recipe.m_Meanings.at(m_Slot) == Meaning::Mask)
  {
    return true;
  }
  if (!m_Pixels.show)
  {
    return m_Pixels.guessesMask;
  }

  // A picture in black and white has its shades of grey to blur into.
  const std::optional<Number> value = DescendsFromGrey() ? std::nullopt : FindMaskValue(GetParts());
  return value && (*value < 255 || (format.channels == 1 && m_Recipe.m_Provenance.mayBecomeReal));
}

Number
InputImage::Lowest() const
{
  return FindLowest(GetParts());
}

void
InputImage::PreferReals(Call & call) const
{
  if (const PixelType type = Image().format.type; !call.Has(key::Type) && !IsFloatingPoint(type))
  {
    call.Set(key::Type, CommonType(type, PixelType::Float32));
  }
}

void
DemandRightAngles(const AnyImage & image, std::string_view command)
{
  constexpr double roundedCosine = 2e-3;
  for (int axis = 0; axis < 3; ++axis)
  {
    const int    next = (axis + 1) % 3;
    const double cosine = std::abs(Dot(image.placement.axes[axis], image.placement.axes[next]));
    if (cosine > roundedCosine && image.region.Size()[axis] > 1 && image.region.Size()[next] > 1)
    {
      std::ostringstream text;
      text.precision(3);
      text << command << " measures along axes at right angles, and this grid is sheared by "
           << std::asin(std::min(cosine, 1.0)) / std::acos(-1.0) * 180
           << " degrees, as under a tilted gantry; first resample it with --straighten";
      throw std::invalid_argument(text.str());
    }
  }
}
} // namespace cudafilters::catalog
