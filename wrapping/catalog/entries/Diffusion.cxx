#include "plans/itkCudaDiffusionPlans.h"
#include "wrapping/catalog/GreySteps.h"
#include "wrapping/catalog/entries/Entries.h"

#include <sstream>

namespace cudafilters::catalog::key
{
constexpr auto RangeSigma =
  Key<double>("range-sigma", "VALUE", "Pixels whose values differ by much more than this do not mix")
    .Default("50")
    .Samples("0.5 50 1..300 2e4 1e9 1e19")
    .Within(Range::Positive);
constexpr auto Method =
  Key<Choice>("method", "gradient|curvature", "Perona and Malik's, or one that keeps finer detail")
    .Default("gradient")
    .NotSampled();
constexpr auto Iterations = Key<int>("iterations", "N", "More of them smooth more").Default("5").Samples("0..3");
constexpr auto Conductance =
  Key<double>("conductance", "C", "Edges weaker than this many times the mean gradient are smoothed")
    .Default("3")
    .Samples("0 0.02 1 3 0.1..9")
    .Within(Range::Positive);
constexpr auto TimeStep = Key<double>("time-step", "T", "Of one iteration; by default a stable one for the spacing")
                            .Samples("0.001..0.03")
                            .Within(Range::Positive);
} // namespace cudafilters::catalog::key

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

struct Bilateral : Filter
{
  static constexpr auto Samples =
    Key<int>("number-of-range-gaussian-samples").Default("100").Samples("100 100 1 7 5000");

  Bilateral()
    : Filter({ "Bilateral",
               "bilateral",
               "Blur among pixels of similar values",
               Gives::SameUnits,
               { key::Sigma.Within(Range::Positive).NotSampled(), key::RangeSigma, Samples } })
  {
    blurs = true;
    accelerator.options = "DomainSigma:sigma RangeSigma NumberOfRangeGaussianSamples";
    accelerator.takesVectors = true;
  }

  static BilateralRule
  RuleOf(const Call & call, int dimension)
  {
    constexpr double sigmasInRadius = 2.5;
    return { NumbersOf(call[key::Sigma], dimension),
             sigmasInRadius,
             std::nullopt,
             call[key::RangeSigma],
             static_cast<std::size_t>(call[Samples]) };
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    Filter::Resolve(call, image, recipe);
    const Extent radius = RuleOf(call, image.dimension).Radius(image.spacing);
    if (Volume(Convert<double>(WindowSize(radius))) > MostBilateralTaps)
    {
      call.Refuse(key::Sigma, "the window would have more than 2^22 pixels");
    }
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Bilateral(in.Image(), in.dimension, RuleOf(call, in.dimension), in.output);
  }
};

struct Iterating : RealFilter
{
  static constexpr auto Iterations = key::Iterations.UpTo(MostIterations);

  using RealFilter::RealFilter;

  static internal::Iterations
  IterationsOf(const Call & call, const PlanInputs & in)
  {
    in.report({ { "ElapsedIterations", { static_cast<Number>(call[Iterations]) } } });
    return {
      in.dimension, call[key::UseImageSpacing], call[key::TimeStep], static_cast<std::uint64_t>(call[Iterations])
    };
  }
};

struct AnisotropicDiffusion : Iterating
{
  static constexpr auto Interval = Key<int>("conductance-scaling-update-interval").Default("1").Samples("1 1 1 2");
  static constexpr auto FixedGradient = Key<double>("fixed-average-gradient-magnitude").Samples("- - - - 0.1..100");

  AnisotropicDiffusion(std::string_view name, std::string_view help, std::string_view method)
    : Iterating({ name,
                  "diffuse",
                  help,
                  Gives::SameUnits,
                  { key::Method,
                    Iterations,
                    key::Conductance,
                    key::TimeStep,
                    key::UseImageSpacing,
                    Interval,
                    FixedGradient,
                    key::KeepsType },
                  method.empty() ? "" : key::Method.name,
                  method },
                Span::WholeImage)
  {
    gaps = Gaps::SkewMean;
    accelerator.options =
      "TimeStep ConductanceParameter:conductance ConductanceScalingUpdateInterval NumberOfIterations:iterations";
    accelerator.itkOptions = "UseImageSpacing";
    accelerator.pixels = Accelerator::Reals;
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    const double stable = StableTimeStep(image.spacing, image.dimension, call[key::UseImageSpacing]);
    if (!call.Has(key::TimeStep))
    {
      constexpr double slicersStep = 0.0625;
      const double     step = stable * std::min(Finest(image.spacing, image.dimension), 1.0);
      call.Set(key::TimeStep,
               call[key::KeepsType] ? std::min(call[key::UseImageSpacing] ? step : stable, slicersStep) : step);
    }
    WarnIfUnstable(call, stable, recipe);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType type = recipe[operands.front()].format.type;
    return call[key::KeepsType]
             ? recipe.Saturate(recipe.Append(call, { recipe.Cast(operands.front(), PixelType::Float32) }), type)
             : RealFilter::AppendTo(recipe, call, operands);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const double *    fixed = call.Find(FixedGradient);
    const Conductance conductance{ call[key::Conductance],
                                   static_cast<unsigned int>(call[Interval]),
                                   fixed != nullptr ? std::optional(*fixed) : std::nullopt };
    return plans::AnisotropicDiffusion(in.Image(),
                                       chosenValue.empty() ? Flux::Gradient : Flux::Curvature,
                                       conductance,
                                       IterationsOf(call, in),
                                       in.output);
  }
};

struct CurvatureFlow : Iterating
{
  CurvatureFlow()
    : Iterating({ "CurvatureFlow",
                  "curvature-flow",
                  "Smooth along edges, by straightening their contours",
                  Gives::SameUnits,
                  { Iterations, key::TimeStep, key::UseImageSpacing } },
                Span::AllAxes)
  {
    gaps = Gaps::Spread;
    accelerator.options = "TimeStep NumberOfIterations:iterations";
    accelerator.itkOptions = "UseImageSpacing";
    accelerator.output = PixelType::Float64;
  }

  /** The flow is no faster than heat's, and the limit is that of an explicit step of the heat equation. */
  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    constexpr double itksStep = 0.05;
    const AnyImage   image = recipe[operands.front()];
    double           stiffness = 0;
    for (int axis = 0; axis < image.dimension; ++axis)
    {
      stiffness += 2 / (image.spacing[axis] * image.spacing[axis]);
    }
    Call stepped = call;
    if (!call.Has(key::TimeStep))
    {
      stepped.Set(key::TimeStep, std::min(itksStep, 1 / stiffness));
    }
    WarnIfUnstable(stepped, 1 / stiffness, recipe);
    return AppendTo(recipe, stepped, operands);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::CurvatureFlow(in.Image(), IterationsOf(call, in), in.output);
  }
};
} // namespace

Entries
DiffusionEntries()
{
  return { new Bilateral,
           new AnisotropicDiffusion("GradientAnisotropicDiffusion", "Smooth within regions, and keep their edges", ""),
           new AnisotropicDiffusion("CurvatureAnisotropicDiffusion", "", "curvature"),
           new CurvatureFlow };
}
} // namespace cudafilters::catalog::entry
