#include "plans/itkCudaResamplePlans.h"
#include "wrapping/catalog/GreySteps.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"
#include "wrapping/catalog/entries/ResampleGrids.h"

namespace cudafilters::catalog::entry
{
namespace
{
/** A resolved call has its output's grid in key::Like. */
struct Resample : Filter
{
  /** The part of the output that lies within the input, if the rest is to repeat its edge. */
  static constexpr Key<Region> Covered{ "covered" };

  /** Of the Gaussian interpolators. By default they have SimpleITK's. */
  static constexpr Key<Spacing> GaussianSigma{ "gaussian-sigma" };
  static constexpr Key<double>  GaussianAlpha{ "gaussian-alpha" };

  Resample()
    : Filter({ "Resample",
               "resample",
               "Move the image to another grid",
               Gives::SameUnits,
               { key::Like,
                 key::Spacing,
                 key::Straighten.Excludes(key::Like),
                 key::Labels.Help("The pixels are labels, so take the nearest"),
                 key::Interpolation,
                 key::Outside.Help("The value of the pixels beyond the input; by default its lowest").Default(""),
                 key::Extrapolate.NotSampled(),
                 key::Affine,
                 key::Transform.NotSampled(),
                 Covered,
                 key::SincRadius.NotSampled(),
                 GaussianSigma,
                 GaussianAlpha,
                 InputSpacing } },
             Span::WholeImage)
  {
    blurs = true;
    accelerator.options = "Size Transform Interpolator OutputOrigin OutputSpacing OutputDirection DefaultPixelValue "
                          "OutputPixelType UseNearestNeighborExtrapolator";
    accelerator.takesVectors = true;
  }

  void
  Check(const Call & call) const override
  {
    Filter::Check(call);
    if (call[key::Slices])
    {
      throw std::invalid_argument("resample does not take --slices; to keep them, give --spacing with 1px along z");
    }
    const bool hasLike = call.Has(key::Like);
    if (hasLike == (call.Has(key::Spacing) || call[key::Straighten]) && (hasLike || !IsMoved(call)))
    {
      throw std::invalid_argument("resample takes either --spacing or --like");
    }
    if (call.Has(key::Affine) && call.Has(key::Transform))
    {
      call.Refuse(key::Transform, "that does not go with --affine");
    }
    if (call[key::Extrapolate] && call.Has(key::Outside))
    {
      call.Refuse(key::Outside, "that does not go with --extrapolate");
    }
    if (call[key::Labels] && call.Has(key::Interpolation) && !PicksValues(call))
    {
      call.Refuse(key::Interpolation, "that would invent labels, and does not go with --labels");
    }
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    Filter::Resolve(call, image, recipe);
    ResolveOutputGrid(call, image, recipe);
    if (!call.Has(key::Interpolation))
    {
      call.Set(key::Interpolation, { "linear" });
    }
    for (int axis = 0; axis < 3 && call[key::Interpolation].word == "bspline"; ++axis)
    {
      if (const auto length = image.region.Size()[axis]; length == 2 || (length == 1 && image.region.begin[axis] != 0))
      {
        call.Refuse(key::Interpolation,
                    "ITK's B-spline needs 3 pixels along an axis, and the image has " + std::to_string(length) +
                      " along " + "xyz"[axis] + "; take linear");
      }
    }
    call.Set(InputSpacing, image.spacing);
  }

  /** As in ITK, values beyond the output's type saturate. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot      input = operands.front();
    const PixelType type = call.Or(key::Type, recipe[input].format.type);
    return recipe.ClampToType(recipe.Append(call, { InWorkingType(recipe, call, input) }),
                              Call(call).Set(key::Type, type));
  }

  void
  ChooseDefaults(Call & call, const InputImage & input) const override
  {
    const AnyImage & image = input.Image();
    const bool       isOpen = !call.Has(key::Interpolation);
    const bool       onlyRespaces = !call.Has(key::Like) && !IsMoved(call) && !call[key::Straighten];
    ResolveOutputGrid(call, image, input.GetRecipe());
    const Overlap overlap = OverlapOf(call, image);
    if (overlap == Overlap::None && !call[key::Extrapolate])
    {
      call.Refuse(call.Has(key::Transform)                        ? Parameter(key::Transform)
                  : call.ArgumentOf(key::Affine).spelling.empty() ? Parameter(key::Like)
                                                                  : Parameter(key::Affine),
                  "the output's grid would not overlap the input's, so it would get none of its pixels");
    }

    const bool holdsLabels = call[key::Labels] || input.SaysLabels();
    if (isOpen && !holdsLabels && input.LooksLikeLabels())
    {
      throw std::invalid_argument("the image looks like a mask or a label map, in which interpolating would invent "
                                  "labels; give --labels, or for grey values --interpolation linear");
    }
    if (isOpen && holdsLabels)
    {
      call.Set(key::Interpolation, { "nearest" });
    }
    if (!PicksValues(call))
    {
      Filter::ChooseDefaults(call, input);
    }
    if (call[key::Extrapolate])
    {
      return;
    }

    if (!call.Has(key::Outside) && onlyRespaces)
    {
      call.Set(Covered, CoveredPart(call, image));
    }
    else if (!call.Has(key::Outside) && overlap == Overlap::Some && !holdsLabels)
    {
      call.Set(key::Outside, input.Lowest());
    }
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot      input = CountedFromZero(recipe, operands.front());
    const PixelType type = recipe[input].format.type;
    const Slot      result = recipe.Saturate(recipe.Append(call, { InWorkingType(recipe, call, input) }), type);
    const Region *  covered = call.Find(Covered);
    return covered != nullptr ? recipe.Reframe(recipe.Reframe(result, *covered), call[key::Like].grid.region) : result;
  }

  Gaps
  GapsOf(const Call & call) const override
  {
    return Interpolates(call, "bspline") ? Gaps::Spread : Gaps::StayNear;
  }

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
  {
    const auto & [region, spacing, placement] = call[key::Like].grid;
    return { inputs.front().format, inputs.front().dimension, region, spacing, nullptr, placement };
  }

  bool
  TakesLabels(const Call & call) const override
  {
    return call[key::Labels] || PicksValues(call);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const itk::TransformBase::Pointer transform = TransformOf(call, in.dimension);
    Plans                             inputs{ in.Image() };
    for (const OtherInput & field : FieldsOf(transform, in.dimension))
    {
      in.upload(field.source, field.pixels);
      inputs.push_back(field.source);
    }
    const std::vector<PixelValue> outside(call[key::Extrapolate] ? 0 : 1, in.Pixel(call.Or(key::Outside, 0)));
    return plans::Resample(inputs,
                           { in.dimension, call[key::Like].grid, transform, InterpolatorOf(call), in.output, outside });
  }

private:
  /** The CPU has the wide interpolators for `double` alone, which is what they compute in. */
  static Slot
  InWorkingType(Recipe & recipe, const Call & call, Slot input)
  {
    return InterpolatorOf(call).kind > Interpolation::CubicSpline ? recipe.Cast(input, PixelType::Float64) : input;
  }

  static bool
  IsMoved(const Call & call)
  {
    return call.Has(key::Affine) || call.Has(key::Transform);
  }

  static bool
  PicksValues(const Call & call)
  {
    return Interpolates(call, "nearest") || Interpolates(call, "label") || Interpolates(call, "label-gaussian");
  }

  /** What a chain has cropped gets the indices that its own file would have, since they show in the last bits. */
  static Slot
  CountedFromZero(Recipe & recipe, Slot slot)
  {
    const AnyImage image = recipe[slot];
    const Index    first = image.region.begin;
    if (first == Index{} || first == recipe[0].region.begin)
    {
      return slot;
    }
    Grid grid = image.GetGrid();
    for (int axis = 0; axis < image.dimension; ++axis)
    {
      grid.placement.origin =
        grid.placement.origin + static_cast<double>(first[axis]) * image.spacing[axis] * grid.placement.axes[axis];
    }
    return recipe.Rearrange(slot, { 0, 1, 2 }, Index{} - first, { image.dimension, grid });
  }

  static bool
  Interpolates(const Call & call, std::string_view how)
  {
    return call.Has(key::Interpolation) && call[key::Interpolation].word == how;
  }
};
} // namespace

Interpolator
InterpolatorOf(const Call & call)
{
  const Spacing spacing = call.Or(InputSpacing, { 1, 1, 1 });
  const auto    sinc = [&](SincRule::Window window) {
    return Interpolator{ Interpolation::Sinc, { window, call[key::SincRadius] } };
  };
  const auto gaussian = [&](Interpolation kind, double sigmaInPixels, double alpha) {
    return Interpolator{
      kind, {}, { call.Or(Resample::GaussianSigma, sigmaInPixels * spacing), call.Or(Resample::GaussianAlpha, alpha) }
    };
  };
  const std::map<std::string, Interpolator> all{ { "nearest", { Interpolation::Nearest } },
                                                 { "linear", { Interpolation::Linear } },
                                                 { "bspline", { Interpolation::CubicSpline } },
                                                 { "lanczos", sinc(SincRule::Window::Lanczos) },
                                                 { "hamming", sinc(SincRule::Window::Hamming) },
                                                 { "cosine", sinc(SincRule::Window::Cosine) },
                                                 { "welch", sinc(SincRule::Window::Welch) },
                                                 { "blackman", sinc(SincRule::Window::Blackman) },
                                                 { "gaussian", gaussian(Interpolation::Gaussian, 0.8, 4) },
                                                 { "label", { Interpolation::LabelLinear } },
                                                 { "label-gaussian", gaussian(Interpolation::LabelGaussian, 1, 1) } };
  return all.at(call.Or(key::Interpolation, { "linear" }).word);
}

Entries
ResampleEntries()
{
  return { new Resample };
}
} // namespace cudafilters::catalog::entry
