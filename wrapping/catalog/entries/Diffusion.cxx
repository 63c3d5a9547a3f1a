#include "wrapping/catalog/entries/Diffusion.h"

#include <sstream>

namespace cudafilters::catalog::entry
{
void
Bilateral::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  constexpr double sigmasInRadius = 2.5;
  Filter::Resolve(call, image, recipe);
  const Extent radius = BilateralRadius(NumbersOf(call[key::Sigma], image.dimension), sigmasInRadius, image.spacing);
  if (Volume(Convert<double>(WindowSize(radius))) > MostBilateralTaps)
  {
    call.Refuse(key::Sigma, "the window would have more than 2^22 pixels");
  }
}

void
AnisotropicDiffusion::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  const double stable = StableTimeStep(image.spacing, image.dimension, call[key::UseImageSpacing]);
  if (call.Find(key::TimeStep) == nullptr)
  {
    call.Set(key::TimeStep, stable * std::min(Finest(image.spacing, image.dimension), 1.0));
  }
  if (call[key::TimeStep] > stable && call[Iterations] > 0)
  {
    std::ostringstream warning;
    warning << "unstable time step " << call[key::TimeStep] << ": for this image it must be smaller than " << stable;
    recipe.Warn(warning.str());
  }
}

Slot
AnisotropicDiffusion::AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const PixelType type = recipe[operands.front()].format.type;
  return call[key::KeepsType]
           ? recipe.Cast(recipe.Append(call, { recipe.Cast(operands.front(), PixelType::Float32) }), type)
           : RealFilter::AppendTo(recipe, call, operands);
}
} // namespace cudafilters::catalog::entry
