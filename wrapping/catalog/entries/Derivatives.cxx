#include "plans/itkCudaDerivativePlans.h"

#include "wrapping/catalog/GreySteps.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::key
{
constexpr auto Dark = Key<bool>("dark", "", "The vessels are darker than what surrounds them").Default("false");
constexpr auto SensitivitySamples = "0 0.015..1 0.015..1 0.15..10 0.15..10 6..400 6..400";

constexpr auto Alpha = Key<double>("alpha", "A", "Lower values accept more of what is flat")
                         .Default("0.5")
                         .Samples(SensitivitySamples)
                         .Within(Range::NotNegative);
constexpr auto Beta = Key<double>("beta", "B", "Higher values accept more of what is round")
                        .Default("0.5")
                        .Samples(SensitivitySamples)
                        .Within(Range::NotNegative);
constexpr auto Gamma = Key<double>("gamma", "G", "Contrast well below this counts as noise")
                         .Default("5")
                         .Samples(SensitivitySamples)
                         .Within(Range::NotNegative);
constexpr auto Amount = Key<double>("amount", "A", "The share of the detail that is added")
                          .Default("0.5")
                          .Samples("-1..3")
                          .Within(Range::Finite);
constexpr auto Threshold = Key<double>("threshold", "VALUE", "Detail below this stays as it is")
                             .Default("0")
                             .Samples("0 0..20")
                             .Within(Range::NotNegative);
} // namespace cudafilters::catalog::key

namespace cudafilters::catalog::entry
{
namespace
{
struct GradientMagnitude : RealFilter
{
  GradientMagnitude()
    : RealFilter({ "GradientMagnitude",
                   "gradient-magnitude",
                   "The strength of edges",
                   Gives::OtherUnits,
                   { key::UseImageSpacing } },
                 Span::AllAxes)
  {
    accelerator.options = "UseImageSpacing";
    accelerator.output = PixelType::Float32;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::GradientMagnitude(in.Image(), in.dimension, call[key::UseImageSpacing], in.output);
  }
};

struct GaussianDerivative : RealFilter
{
  explicit GaussianDerivative(Description description)
    : RealFilter(std::move(description))
  {
    gaps = Gaps::Spread;
    accelerator.options = "Sigma NormalizeAcrossScale";
    accelerator.output = PixelType::Float32;
  }
};

struct GradientMagnitudeRecursiveGaussian : GaussianDerivative
{
  static constexpr auto Sigma =
    key::Sigma.Within(Range::Positive).Help("Blur first, by so much in the spacing's unit, or as in 2px or 1.5mm");

  GradientMagnitudeRecursiveGaussian()
    : GaussianDerivative({ "GradientMagnitudeRecursiveGaussian",
                           "gradient-magnitude",
                           "",
                           Gives::OtherUnits,
                           { Sigma.Default(""), key::NormalizeAcrossScale },
                           Sigma.name })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::GradientMagnitudeRecursiveGaussian(
      in.Image(), { in.dimension, call[Sigma].front().number, call[key::NormalizeAcrossScale] }, in.output);
  }
};

struct LaplacianRecursiveGaussian : GaussianDerivative
{
  static constexpr auto Sigma = key::Sigma.Within(Range::Positive).Help("In the spacing's unit, or as in 2px or 1.5mm");

  LaplacianRecursiveGaussian()
    : GaussianDerivative({ "LaplacianRecursiveGaussian",
                           "laplacian",
                           "The Laplacian of a Gaussian",
                           Gives::OtherUnits,
                           { Sigma, key::NormalizeAcrossScale } })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::LaplacianRecursiveGaussian(
      in.Image(), { in.dimension, call[Sigma].front().number, call[key::NormalizeAcrossScale] }, in.output);
  }
};

struct UnsharpMask : Filter
{
  static constexpr auto Clamps = Key<bool>("clamp").NotSampled();

  UnsharpMask()
    : Filter({ "UnsharpMask",
               "unsharp",
               "Sharpen, by adding what a blur removes",
               Gives::SameUnits,
               { key::Sigma.Within(Range::Positive), key::Amount, key::Threshold, Clamps } })
  {
    gaps = Gaps::Spread;
    accelerator.options = "Sigmas:sigma Amount Threshold Clamp";
    accelerator.pixels = Accelerator::Reals;
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    Filter::Resolve(call, image, recipe);
    CheckRecursions(call, key::Sigma, NumbersOf(call[key::Sigma], image.dimension), image);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    // It works in the precision that SimpleITK takes.
    const PixelType precision = in.Type() == PixelType::Float64 ? in.Type() : PixelType::Float32;
    const auto      rounded = [&](double number) {
      return static_cast<double>(ToNumber(ToPixel(number, precision), precision));
    };
    const UnsharpRule rule{ rounded(call[key::Amount]),
                            rounded(call[key::Threshold]),
                            call.Or(Clamps, !IsFloatingPoint(in.output)) };
    return plans::UnsharpMask(
      in.Image(), in.dimension, NumbersOf(call[key::Sigma], in.dimension), rule, precision, in.output);
  }
};

struct Vesselness : RealFilter
{
  Vesselness()
    : RealFilter({ "Vesselness",
                   "vesselness",
                   "How much each pixel looks like part of a tube, from 0 to 1",
                   Gives::OtherUnits,
                   { key::Scales, key::Dark, key::Alpha, key::Beta, key::Gamma } },
                 Span::AllAxes)
  {
    gaps = Gaps::Spread;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    std::vector<double> sigmas;
    std::transform(
      call[key::Scales].begin(), call[key::Scales].end(), std::back_inserter(sigmas), std::mem_fn(&Length::number));
    return plans::Vesselness(in.Image(),
                             in.dimension,
                             sigmas,
                             { call[key::Alpha], call[key::Beta], call[key::Gamma], 1, !call[key::Dark], false });
  }
};

/** It has no command, but programs call it. */
struct ObjectnessMeasure : RealFilter
{
  static constexpr auto ObjectDimension = Key<int>("object-dimension").Default("1");
  static constexpr auto Scaled = Key<bool>("scale-objectness-measure").Default("true");

  ObjectnessMeasure()
    : RealFilter({ "ObjectnessMeasure",
                   "",
                   "",
                   Gives::OtherUnits,
                   { key::Dark, key::Alpha, key::Beta, key::Gamma, ObjectDimension, Scaled } },
                 Span::AllAxes)
  {
    accelerator.options = "Alpha Beta Gamma ScaleObjectnessMeasure ObjectDimension BrightObject";
    accelerator.pixels = Accelerator::Reals;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const ObjectnessRule rule{ call[key::Alpha],      call[key::Beta],  call[key::Gamma],
                               call[ObjectDimension], !call[key::Dark], call[Scaled] };
    return plans::ObjectnessMeasure(in.Image(), in.dimension, rule, in.output);
  }
};

} // namespace

Entries
DerivativeEntries()
{
  return {
    new UnsharpMask, new GradientMagnitude, new GradientMagnitudeRecursiveGaussian, new LaplacianRecursiveGaussian,
    new Vesselness,  new ObjectnessMeasure
  };
}
} // namespace cudafilters::catalog::entry
