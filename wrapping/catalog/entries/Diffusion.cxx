#include "wrapping/catalog/entries/Diffusion.h"

#include <sstream>

namespace cudafilters::catalog::entry
{
namespace
{
void
WarnIfUnstable(const Call & call, double stable, Recipe & recipe)
{
  if (call[key::TimeStep] > stable && call[key::Iterations] > 0)
  {
    std::ostringstream warning;
    warning << "unstable time step " << call[key::TimeStep] << ": for this image it must be smaller than " << stable;
    recipe.Warn(warning.str());
  }
}
} // namespace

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
    constexpr double slicersStep = 0.0625;
    const double     step = stable * std::min(Finest(image.spacing, image.dimension), 1.0);
    call.Set(key::TimeStep,
             call[key::KeepsType] ? std::min(call[key::UseImageSpacing] ? step : stable, slicersStep) : step);
  }
  WarnIfUnstable(call, stable, recipe);
}

Slot
AnisotropicDiffusion::AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const PixelType type = recipe[operands.front()].format.type;
  return call[key::KeepsType]
           ? recipe.Saturate(recipe.Append(call, { recipe.Cast(operands.front(), PixelType::Float32) }), type)
           : RealFilter::AppendTo(recipe, call, operands);
}

/** The flow is no faster than heat's, and the limit is that of an explicit step of the heat equation. */
Slot
CurvatureFlow::AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const
{
  constexpr double itksStep = 0.05;
  const AnyImage   image = recipe[operands.front()];
  double           stiffness = 0;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    stiffness += 2 / (image.spacing[axis] * image.spacing[axis]);
  }
  Call stepped = call;
  if (call.Find(key::TimeStep) == nullptr)
  {
    stepped.Set(key::TimeStep, std::min(itksStep, 1 / stiffness));
  }
  WarnIfUnstable(stepped, 1 / stiffness, recipe);
  return AppendTo(recipe, stepped, operands);
}
} // namespace cudafilters::catalog::entry
