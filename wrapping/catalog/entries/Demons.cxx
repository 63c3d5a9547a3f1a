#include "wrapping/catalog/entries/DemonsKeys.h"

#include "detail/itkCudaImageViews.h"
#include "plans/itkCudaWorkUnits.h"
#include "wrapping/catalog/entries/Entries.h"
#include "wrapping/catalog/entries/Watcher.h"

namespace cudafilters::catalog::key
{
constexpr auto SmoothsField = Key<bool>("smooth-displacement-field").Default("true");
constexpr auto SmoothsUpdate = Key<bool>("smooth-update-field").Default("false");
constexpr auto UpdateSigma = Key<Lengths>("update-field-standard-deviations").Default("1");
constexpr auto FieldError = Key<double>("maximum-error").Default("0.1");
constexpr auto FieldKernelWidth = Key<int>("maximum-kernel-width").Default("30");
constexpr auto LeastDifference = Key<double>("intensity-difference-threshold").Default("0.001");
constexpr auto UsesMovingGradient = Key<bool>("use-moving-image-gradient").Default("false");
constexpr auto GradientType = Key<int>("use-gradient-type").Default("0").UpTo(3);
constexpr auto LongestStep = Key<double>("maximum-update-step-length").Default("0.5");
constexpr auto IsFirstOrder = Key<bool>("use-first-order-exp").Default("false");

/** As in the classes that `itk` wraps. The CPU path has only SimpleITK's, whose field is of `double`. */
constexpr auto HasFloatField = Key<bool>("has-float-field").Default("false");
} // namespace cudafilters::catalog::key

namespace cudafilters::catalog::entry
{
namespace
{
PixelType
FieldTypeOf(const Call & call)
{
  return call[key::HasFloatField] ? PixelType::Float32 : PixelType::Float64;
}

/** Its measures have a value for each iteration. */
struct Demons : Filter
{
  Demons(std::string_view name, DemonsMethod own, std::vector<Parameter> more)
    : Filter({ name, "", "", Gives::OtherUnits, std::move(more) }, Span::WholeImage)
    , method(own)
  {
    parameters.insert(parameters.end(),
                      { Moving,
                        InitialField,
                        DemonsIterationCount,
                        MaximumRmsError,
                        key::SmoothsField,
                        FieldSigma,
                        key::SmoothsUpdate,
                        key::UpdateSigma,
                        key::FieldError,
                        key::FieldKernelWidth,
                        key::LeastDifference,
                        key::HasFloatField,
                        key::WorkUnits,
                        key::Watch });
  }

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
  {
    AnyImage field = (call.Has(InitialField) ? call[InitialField] : inputs.front()).WithType(FieldTypeOf(call));
    field.format.channels = field.dimension;
    return field;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const auto upload = [&](const AnyImage & image) {
      Plan source = CheckedSource(image.format, image.GetGrid());
      in.upload(source, image.GetView());
      return source;
    };
    const Plan       moving = upload(call[Moving]);
    const Plan       initial = call.Has(InitialField) ? upload(call[InitialField]) : nullptr;
    const DemonsRule rule = DemonsRuleOf(call, in.dimension);
    return plans::Demons(in.Image(), moving, initial, rule, [=, report = in.report](DemonsIterations & iterations) {
      Measures                 measures;
      DemonsIterations::Errors errors;
      for (int done = 0; done < call[DemonsIterationCount] && !(call[MaximumRmsError] > errors.rmsChange); ++done)
      {
        iterations.Advance(rule, errors);
        measures["Metric"].push_back(errors.metric);
        measures["RMSChange"].push_back(errors.rmsChange);
        if (call.Has(key::Watch) && !call[key::Watch](measures))
        {
          break;
        }
      }
      report(measures);
    });
  }

  DemonsMethod method;
};
} // namespace

DemonsRule
DemonsRuleOf(const Call & call, int dimension)
{
  const auto sigmaOf = [&](const Key<bool> & smooths, const Key<Lengths> & sigma) {
    return call[smooths] ? std::optional(NumbersOf(call[sigma], dimension)) : std::nullopt;
  };
  DemonsRule rule{ dynamic_cast<const Demons &>(call.GetFilter()).method,
                   dimension,
                   FieldTypeOf(call),
                   call.Or(key::WorkUnits, DefaultWorkUnits()),
                   static_cast<double>(call[DemonsIterationCount]),
                   sigmaOf(key::SmoothsField, FieldSigma),
                   sigmaOf(key::SmoothsUpdate, key::UpdateSigma),
                   call[key::FieldError],
                   static_cast<unsigned int>(call[key::FieldKernelWidth]),
                   call[key::LeastDifference] };
  if (call.Takes(key::GradientType))
  {
    rule.gradient = static_cast<ForceGradient>(call[key::GradientType]);
    rule.longestStep = call[key::LongestStep];
    rule.isFirstOrder = call.Takes(key::IsFirstOrder) && call[key::IsFirstOrder];
  }
  else if (call.Takes(key::UsesMovingGradient) && call[key::UsesMovingGradient])
  {
    rule.gradient = ForceGradient::MappedMoving;
  }
  return rule;
}

Entries
DemonsEntries()
{
  return {
    new Demons("Demons", DemonsMethod::Classic, { key::UsesMovingGradient }),
    new Demons("SymmetricForcesDemons", DemonsMethod::Symmetric, {}),
    new Demons("FastSymmetricForcesDemons", DemonsMethod::FastSymmetric, { key::GradientType, key::LongestStep }),
    new Demons(
      "DiffeomorphicDemons", DemonsMethod::Diffeomorphic, { key::GradientType, key::LongestStep, key::IsFirstOrder })
  };
}
} // namespace cudafilters::catalog::entry
