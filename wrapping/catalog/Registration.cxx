#include "wrapping/catalog/Registration.h"

#include "wrapping/catalog/Survey.h"
#include "wrapping/catalog/entries/DemonsKeys.h"
#include "wrapping/catalog/entries/ResampleGrids.h"

namespace cudafilters::catalog
{
namespace
{
struct RegisterOptions : Composite
{
  RegisterOptions()
    : Composite({ "Register",
                  "register",
                  "Deform an image to match another, with a pyramid of demons",
                  Gives::SameUnits,
                  { key::Method, key::Levels, key::LevelSteps, key::FieldBlur } })
  {}

  void
  Check(const Call & call) const override
  {
    Filter::Check(call);
    const Lengths & counts = call[key::LevelSteps];
    const auto      isWrong = [](const Length & count) {
      return count.unit != Unit::None || count.number < 0 || count.number >= 0x1p31 ||
             count.number != std::round(count.number);
    };
    if (call[key::Levels] < 1)
    {
      call.Refuse(key::Levels, "expected a whole number from 1 to 10");
    }
    if (std::any_of(counts.begin(), counts.end(), isWrong) ||
        (counts.size() != 1 && static_cast<int>(counts.size()) != call[key::Levels]))
    {
      call.Refuse(key::LevelSteps,
                  "expected a whole number, or one for each of the " + std::to_string(call[key::Levels]) + " levels");
    }
  }
};

void
CheckImages(const AnyImage & fixed, const AnyImage & moving, const Call & call)
{
  const Extent size = fixed.region.Size();
  if (fixed.dimension != moving.dimension || fixed.format.channels * moving.format.channels != 1 ||
      std::min({ size.x, size.y, fixed.dimension == 3 ? size.z : 2 }) < 2)
  {
    throw std::invalid_argument(
      std::string(call.GetFilter().command) +
      " takes two images of one channel and the same number of axes, each longer than a pixel");
  }
  if (!IsFinite(fixed) || !IsFinite(moving))
  {
    throw std::invalid_argument(
      "an image holds NaN or infinity, which would spread over the whole field; mask those first");
  }
  if (entry::OverlapOf(Call("Resample").Set(key::Like, { fixed.dimension, fixed.GetGrid() }), moving) ==
      entry::Overlap::None)
  {
    throw std::invalid_argument("the images do not overlap in space; align them first, with resample --transform");
  }
}

/** It covers the same space, with pixels up to `factor` times as long as the finest. A short axis keeps eight. */
Grid
CoarserGrid(const AnyImage & image, int factor)
{
  Grid grid = image.GetGrid();
  for (int axis = 0; axis < image.dimension && factor > 1; ++axis)
  {
    const auto   length = static_cast<double>(image.region.Size()[axis]);
    const double wanted = std::ceil(length * image.spacing[axis] / (factor * Finest(image.spacing, image.dimension)));
    const double pixels = std::min(std::max(wanted, 8.0), length);
    grid.spacing[axis] *= length / pixels;
    const double shift =
      (static_cast<double>(grid.region.begin[axis]) - 0.5) * image.spacing[axis] + grid.spacing[axis] / 2;
    grid.placement.origin = grid.placement.origin + shift * grid.placement.axes[axis];
    grid.region.begin[axis] = 0;
    grid.region.end[axis] = static_cast<std::int64_t>(pixels);
  }
  return grid;
}

/** In this type, after a blur in the spacing's unit. The edge repeats, since a jump there would pull at the field. */
AnyImage
OnGrid(const AnyImage & image, const Grid & grid, double sigma, PixelType type, const RunOptions & options)
{
  Recipe recipe({ image });
  Slot   slot = recipe.Cast(0, type);
  if (sigma > 0)
  {
    constexpr double widest = 16;
    const Spacing    sigmas = Min(Spacing{ sigma, sigma, sigma }, widest * image.spacing);
    Lengths          lengths = LengthsOf(sigmas);
    lengths.resize(image.dimension);
    slot = recipe.Add(Call("DiscreteGaussian").Set(key::Sigma, lengths), { slot });
  }
  if (!(grid == image.GetGrid()))
  {
    slot = recipe.Add(Call("Resample").Set(key::Like, { image.dimension, grid }).Set(key::Extrapolate, true), { slot });
  }
  recipe.SetResult(slot);
  return slot == 0 ? image
                   : Run(recipe, { image }, { options.mode, [&](double) { return options.progress(0); } }).image;
}
} // namespace

const FilterCommand &
RegisterCommand()
{
  static const auto & command = *new FilterCommand{ "register",
                                                    { new RegisterOptions },
                                                    { key::Method, key::Levels, key::LevelSteps, key::FieldBlur } };
  return command;
}

Registration
Register(const AnyImage &   fixed,
         const AnyImage &   moving,
         const Call &       call,
         double             millimetresPerUnit,
         const RunOptions & options)
{
  CheckImages(fixed, moving, call);
  const Spacing length = ToSpacingUnits(call, key::FieldBlur, fixed, Recipe({}, millimetresPerUnit), Unit::None);
  const Spacing sigma{ length.x / fixed.spacing.x, length.y / fixed.spacing.y, length.z / fixed.spacing.z };
  if (std::max({ sigma.x, sigma.y, sigma.z }) > 20)
  {
    call.Refuse(key::FieldBlur, "that is more than 20 pixels");
  }
  const std::map<std::string, std::string_view> filters{ { "diffeomorphic", "DiffeomorphicDemons" },
                                                         { "fast-symmetric", "FastSymmetricForcesDemons" },
                                                         { "symmetric", "SymmetricForcesDemons" },
                                                         { "classic", "Demons" } };
  Call                                          demons(filters.at(call[key::Method].word));
  demons.Set(entry::FieldSigma, LengthsOf(sigma)).Set(Key<int>("maximum-kernel-width"), 128);

  Registration result;
  const int    levels = call[key::Levels];
  for (int level = 0; level < levels; ++level)
  {
    const int    factor = 1 << (levels - 1 - level);
    const Grid   grid = CoarserGrid(fixed, factor);
    const double blur = factor > 1 ? factor * Finest(fixed.spacing, fixed.dimension) / 2 : 0;
    const Images input{ OnGrid(fixed, grid, blur, PixelType::Float32, options) };
    demons.Set(entry::Moving, { OnGrid(moving, grid, blur, PixelType::Float32, options) });
    if (level > 0)
    {
      demons.Set(entry::InitialField,
                 { OnGrid(std::exchange(result.field, {}), grid, 0, PixelType::Float64, options) });
    }
    const Lengths & counts = call[key::LevelSteps];
    Recipe          recipe(input);
    recipe.SetResult(recipe.Append(
      demons.Set(entry::DemonsIterationCount, static_cast<int>(counts[level % counts.size()].number)), { 0 }));

    Outcome outcome = Run(recipe, input, { options.mode, [&](double share) {
                                            return options.progress(share / std::pow(factor, fixed.dimension));
                                          } });
    result.field = outcome.image;
    result.report = outcome.report;
    int iteration = 0;
    for (const Number metric : outcome.measures["Metric"])
    {
      result.steps.push_back({ level + 1, ++iteration, static_cast<double>(metric) });
    }
  }
  return result;
}
} // namespace cudafilters::catalog
