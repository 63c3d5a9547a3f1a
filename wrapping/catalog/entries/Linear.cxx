#include "wrapping/catalog/entries/Linear.h"

#include "wrapping/catalog/UserRecipe.h"

#include <numeric>

namespace cudafilters::catalog::entry
{
namespace
{
void
CheckRecursion(const Call & call, const AnyImage & image, int axis)
{
  constexpr double widest = 1e4; // In pixels. Beyond it, rounding leaves nothing of the coefficients.
  if (call[key::Sigma][axis].number / image.spacing[axis] > widest)
  {
    call.Refuse(key::Sigma, "beyond the recursive Gaussian's range of 10000 pixels");
  }
}

bool
IsZero(const Length & length)
{
  return length.number == 0;
}

/** ITK reads the input exactly, and keeps floats between its passes. */
Slot
AppendRecursivePasses(Recipe & recipe, const Call & call, Slot input)
{
  const AnyImage   image = recipe[input];
  std::vector<int> axes = image.dimension == 3 ? std::vector{ 2, 1, 0 } : std::vector{ 1, 0 };
  axes.erase(std::remove_if(axes.begin(), axes.end(), [&](int axis) { return IsZero(call[key::Sigma][axis]); }),
             axes.end());
  if (axes.size() == 3) // In ITK's order.
  {
    std::swap(axes[1], axes[2]);
  }

  const PixelType type = image.format.type;
  Slot            slot = recipe.Cast(input, CommonType(type, PixelType::Float32));
  for (const int axis : axes)
  {
    slot = recipe.Append(Call("RecursiveGaussian").Set(key::Sigma, call[key::Sigma]).Set(key::Axis, axis), { slot });
    slot = recipe.Cast(slot, type == PixelType::Float64 ? type : PixelType::Float32);
  }
  return slot;
}

bool
BlursAlongAllAxes(const Call & call, int dimension)
{
  return std::none_of(call[key::Sigma].begin(), call[key::Sigma].begin() + dimension, IsZero);
}

double
SigmaInPixels(const Call & call, const AnyImage & image, int axis)
{
  return call[key::Sigma][axis].number / (call[key::UseImageSpacing] ? image.spacing[axis] : 1);
}

/** None if they overflow, or would be cut off at this distance from the middle. */
std::optional<Weights>
WholeItkWeights(const Call & call, double sigma, int widest)
{
  try
  {
    Weights weights = GaussianWeights(0, sigma * sigma, call[key::MaximumError], widest + 1U);
    return weights.radius.x <= widest ? std::optional(std::move(weights)) : std::nullopt;
  }
  catch (const itk::ExceptionObject &)
  {
    return std::nullopt;
  }
}

/** Out to four sigmas. Weights further out than the line is long go to a nearer place that reads the same pixel. */
std::vector<double>
SampleGaussian(double sigma, std::int64_t length, bool isPeriodic)
{
  const auto          reach = static_cast<std::int64_t>(std::ceil(4 * sigma));
  const std::int64_t  radius = std::min(reach, length);
  std::vector<double> weights(2 * radius + 1);
  for (std::int64_t offset = -reach; offset <= reach; ++offset)
  {
    const double       distance = static_cast<double>(offset) / sigma;
    const std::int64_t place = isPeriodic ? offset % length : std::clamp(offset, -radius, radius);
    weights[radius + place] += std::exp(-distance * distance / 2);
  }
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::for_each(weights.begin(), weights.end(), [sum](double & weight) { weight /= sum; });
  return weights;
}

/** Whether every result lies between zero and the input's values. */
bool
Averages(const Call & call)
{
  constexpr double            rounding = 1e-6;
  const std::vector<double> & weights = call[key::Kernel].values;
  const bool                  normalizes = call.Takes(key::Normalize) && call[key::Normalize];
  return std::none_of(weights.begin(), weights.end(), [](double weight) { return weight < 0; }) &&
         (normalizes || std::accumulate(weights.begin(), weights.end(), 0.0) <= 1 + rounding);
}
} // namespace

void
Noise::ChooseDefaults(Call & call, const Subject & input) const
{
  input.PreferReals(call);
}

Slot
Noise::AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const PixelType type = recipe[operands.front()].format.type;
  const Slot      noise =
    recipe.Append(call, { recipe.Cast(operands.front(), IsFloatingPoint(type) ? type : PixelType::Float64) });
  return recipe.Append(Call("Mask"), { noise, recipe.Combine(Operation::Equal, noise, noise) });
}

void
DiscreteGaussian::Check(const Call & call) const
{
  Filter::Check(call);
  if (const int * widest = call.Find(key::MaximumKernelWidth); widest != nullptr && *widest < 1)
  {
    call.Refuse(key::MaximumKernelWidth, "expected 1 or more");
  }
}

void
DiscreteGaussian::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  // A detour through the spacing would round.
  const Lengths & given = call[key::Sigma];
  AnyImage        grid = image;
  if (std::all_of(given.begin(), given.end(), [](const Length & length) { return length.unit == Unit::Pixels; }))
  {
    grid.spacing = { 1, 1, 1 };
    call.Set(key::UseImageSpacing, false);
  }
  Filter::Resolve(call, grid, recipe);

  const bool isCutAsItks = call.Find(key::MaximumKernelWidth) != nullptr;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    if (SigmaInPixels(call, image, axis) > (isCutAsItks ? 26.6 : 1e4))
    {
      call.Refuse(key::Sigma,
                  isCutAsItks ? "ITK's weights overflow beyond 26 pixels; leave out --maximum-kernel-width"
                              : "beyond the Gaussian's range of 10000 pixels");
    }
  }
}

Slot
DiscreteGaussian::AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const
{
  constexpr int                       itksWidest = 32;
  const AnyImage                      image = recipe[operands.front()];
  std::vector<std::optional<Weights>> itks;
  for (int axis = 0; axis < image.dimension && call.Find(key::MaximumKernelWidth) == nullptr; ++axis)
  {
    itks.push_back(WholeItkWeights(call, SigmaInPixels(call, image, axis), itksWidest));
  }
  if (std::find(itks.begin(), itks.end(), std::nullopt) == itks.end())
  {
    return recipe.Append(call, operands);
  }

  const bool isPeriodic = call.Find(key::Boundary) != nullptr && call[key::Boundary].kind == Border::Kind::Periodic;
  Slot       slot = recipe.Cast(operands.front(), CommonType(image.format.type, PixelType::Float32));
  for (int axis = image.dimension - 1; axis >= 0; --axis)
  {
    const double sigma = SigmaInPixels(call, image, axis);
    const auto & whole = itks[axis];
    Kernel kernel{ { 1, 1, 1 }, whole ? whole->values : SampleGaussian(sigma, image.region.Size()[axis], isPeriodic) };
    kernel.size[axis] = static_cast<std::int64_t>(kernel.values.size());
    if (sigma > 0)
    {
      slot = recipe.Append(Call("NeighborhoodOperator")
                             .Set(key::Kernel, kernel)
                             .SetArgument(key::Boundary, call.ArgumentOf(key::Boundary)),
                           { slot });
    }
  }
  return recipe.Saturate(slot, image.format.type);
}

void
SmoothingRecursiveGaussian::Check(const Call & call) const
{
  Filter::Check(call);
  if (std::all_of(call[key::Sigma].begin(), call[key::Sigma].end(), IsZero))
  {
    call.Refuse(key::Sigma, "expected a positive length along some axis");
  }
}

void
SmoothingRecursiveGaussian::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  Filter::Resolve(call, image, recipe);
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    CheckRecursion(call, image, axis);
  }
}

Slot
SmoothingRecursiveGaussian::AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const AnyImage image = recipe[operands.front()];
  return BlursAlongAllAxes(call, image.dimension)
           ? recipe.Append(call, operands)
           : recipe.Cast(AppendRecursivePasses(recipe, call, operands.front()), image.format.type);
}

Slot
SmoothingRecursiveGaussian::AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const PixelType type = recipe[operands.front()].format.type;
  return IsFloatingPoint(type) ? AppendTo(recipe, call, operands)
                               : recipe.Saturate(AppendRecursivePasses(recipe, call, operands.front()), type);
}

void
RecursiveGaussian::ChooseDefaults(Call & call, const Subject & input) const
{
  call[key::Order] > 0 ? input.PreferReals(call) : Filter::ChooseDefaults(call, input);
}

void
RecursiveGaussian::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  Filter::Resolve(call, image, recipe);
  const int axis = call[key::Axis];
  if (axis >= image.dimension)
  {
    call.Refuse(key::Axis, "the image has only axes 0 and 1");
  }
  if (IsZero(call[key::Sigma][axis]))
  {
    call.Refuse(key::Sigma, "expected a positive length along the axis");
  }
  CheckRecursion(call, image, axis);
}

void
WithWeights::ChooseDefaults(Call & call, const Subject & input) const
{
  Averages(call) ? Filter::ChooseDefaults(call, input) : input.PreferReals(call);
}

Slot
WithWeights::AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const
{
  // A sum a little above 1 carries only wide integers past their last value.
  const bool staysInType = Averages(call) && SizeOf(recipe[operands.front()].format.type) < 4;
  return staysInType ? recipe.Append(call, operands)
                     : AppendSaturating(recipe, call, operands.front(), PixelType::Float64);
}

void
Convolution::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  Filter::Resolve(call, image, recipe);
  const std::vector<double> & weights = call[key::Kernel].values;
  if (call[key::Normalize] && std::accumulate(weights.begin(), weights.end(), 0.0) == 0)
  {
    call.Refuse(key::Kernel, "its pixels add up to zero, so --normalize cannot divide by their sum");
  }
}

AnyImage
Convolution::DescribeOutput(const Call & call, const Images & inputs) const
{
  AnyImage output = inputs.front().WithoutPixels();
  if (call[key::Valid])
  {
    output.region = ValidRegion(output.region, call[key::Kernel].size);
  }
  if (output.region.IsEmpty())
  {
    throw std::invalid_argument("--valid: the kernel is larger than the image, so no pixel is valid");
  }
  return output;
}
} // namespace cudafilters::catalog::entry
