#include "wrapping/catalog/GreySteps.h"

#include <cmath>

namespace cudafilters::catalog
{

void
CheckRecursions(const Call & call, const Key<Lengths> & key, const Triple<double> & sigma, const AnyImage & image)
{
  constexpr double widest = 1e4; // In pixels. Beyond it, rounding leaves nothing of the coefficients.
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    if (sigma[axis] / image.spacing[axis] > widest)
    {
      call.Refuse(key, "beyond the recursive Gaussian's range of 10000 pixels");
    }
    if (sigma[axis] > 0 && image.region.Size()[axis] < 4)
    {
      call.Refuse(key,
                  "the recursive Gaussian needs 4 pixels along each axis, and the image has " +
                    std::to_string(image.region.Size()[axis]) + " along " + "xyz"[axis]);
    }
  }
}

void
ResolveRoundSigmas(Call & call, const Key<Lengths> & key, const AnyImage & image, const Recipe & recipe)
{
  Lengths sigmas = call[key];
  for (Length & sigma : sigmas)
  {
    const double number = sigma.unit == Unit::Pixels ? sigma.number * Finest(image.spacing, image.dimension)
                                                     : sigma.In(recipe.MillimetresPerUnit());
    CheckRecursions(call, key, { number, number, number }, image);
    sigma = { number };
  }
  call.Set(key, sigmas);
}

void
RealFilter::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  if (call.Takes(key::Scales))
  {
    ResolveRoundSigmas(call, key::Scales, image, recipe);
  }
  if (call.Takes(key::Sigma))
  {
    ResolveRoundSigmas(call, key::Sigma, image, recipe);
    const Lengths & sigmas = call[key::Sigma];
    if (std::any_of(sigmas.begin(), sigmas.end(), [&](const Length & each) { return each.number != sigmas[0].number; }))
    {
      call.Refuse(key::Sigma, "this filter takes one sigma for all axes");
    }
  }
}

Slot
RealFilter::AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
{
  // A derivative reads its input exactly. A diffusion begins by casting it.
  const PixelType input = recipe[operands.front()].format.type;
  const PixelType output = IsFloatingPoint(input) ? input : PixelType::Float32;
  const PixelType working = gives == Gives::OtherUnits ? CommonType(input, output) : output;
  return recipe.Cast(recipe.Append(call, { recipe.Cast(operands.front(), working) }), output);
}
} // namespace cudafilters::catalog
