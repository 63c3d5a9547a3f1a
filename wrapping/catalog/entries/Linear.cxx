#include "detail/itkCudaHostPixels.h"
#include "plans/itkCudaLinearPlans.h"
#include "wrapping/catalog/Elements.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"

#include <numeric>

namespace cudafilters::catalog::key
{
constexpr auto Normalize = Key<bool>("normalize", "", "Divide the kernel by its sum").Default("false");
} // namespace cudafilters::catalog::key

namespace cudafilters::catalog::entry
{
namespace
{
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

struct BoxStatistic : Filter
{
  BoxStatistic(std::string_view name, std::string_view command, std::string_view help, Gives gives)
    : Filter({ name, command, help, gives, { key::Radius } })
  {
    blurs = gives == Gives::SameUnits;
    accelerator.options = "Radius";
    accelerator.takesVectors = true;
  }
};

struct Mean : BoxStatistic
{
  Mean()
    : BoxStatistic("Mean", "mean", "The mean of a box", Gives::SameUnits)
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Mean(in.Image(), RadiusOf(call, in.dimension), in.output);
  }
};

struct BoxMean : BoxStatistic
{
  BoxMean()
    : BoxStatistic("BoxMean", "box-mean", "The mean of a box that shrinks at the edge", Gives::SameUnits)
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::BoxMean(in.Image(), RadiusOf(call, in.dimension), in.output);
  }

  std::string_view
  FindDifferenceFromItk(const Call & /*call*/, const AnyImage & image) const override
  {
    return FindRoundingSums(image.GetView());
  }
};

struct Noise : BoxStatistic
{
  Noise()
    : BoxStatistic("Noise", "noise", "The standard deviation of a box", Gives::OtherUnits)
  {
    gaps = Gaps::Spread; // They do not, but no NaN must pass for that of a flat window.
  }

  void
  ChooseDefaults(Call & call, const InputImage & input) const override
  {
    input.PreferReals(call);
  }

  /** Rounding can make a flat window's variance negative, and ITK's result NaN. */
  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType type = recipe[operands.front()].format.type;
    const Slot      noise =
      recipe.Append(call, { recipe.Cast(operands.front(), IsFloatingPoint(type) ? type : PixelType::Float64) });
    return recipe.Append(Call("Mask"), { noise, recipe.Combine(Operation::Equal, noise, noise) });
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Noise(in.Image(), RadiusOf(call, in.dimension), in.output);
  }
};

/** A kernel that averages is a blur. Any other may give results that the input's type lacks. */
struct WithWeights : Filter
{
  explicit WithWeights(Description description)
    : Filter(std::move(description))
  {
    blurs = true;
  }

  void
  ChooseDefaults(Call & call, const InputImage & input) const override
  {
    Averages(call) ? Filter::ChooseDefaults(call, input) : input.PreferReals(call);
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    // Weights whose sum is a little above 1 can overflow only integers of 32 bits or more.
    const bool staysInType = Averages(call) && SizeOf(recipe[operands.front()].format.type) < 4;
    return staysInType ? recipe.Append(call, operands)
                       : AppendSaturating(recipe, call, operands.front(), PixelType::Float64);
  }
};

struct Convolution : WithWeights
{
  Convolution()
    : WithWeights({ "Convolution",
                    "convolve",
                    "Convolve with a kernel",
                    Gives::OtherUnits,
                    { key::Kernel.Help("An image of weights").Required(), key::Boundary, key::Normalize, key::Valid } })
  {
    accelerator.options = "Normalize BoundaryCondition OutputRegionMode";
    accelerator.images = "image kernelImage";
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    Filter::Resolve(call, image, recipe);
    const std::vector<double> & weights = call[key::Kernel].values;
    if (call[key::Normalize] && std::accumulate(weights.begin(), weights.end(), 0.0) == 0)
    {
      call.Refuse(key::Kernel, "its pixels add up to zero, so --normalize cannot divide by their sum");
    }
  }

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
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

  bool
  KeepsUnits(const Call & call) const override
  {
    return call[key::Normalize];
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const auto & [size, values] = call[key::Kernel];
    return plans::Convolution(
      in.Image(), size, values, { call[key::Normalize], call[key::Valid], BorderOf(call, in) }, in.output);
  }

  std::string_view
  FindDifferenceFromItk(const Call & call, const AnyImage & /*image*/) const override
  {
    return call[key::Normalize] ? FindRoundingSums(call[key::Kernel].GetView()) : "";
  }
};

struct NeighborhoodOperator : WithWeights
{
  NeighborhoodOperator()
    : WithWeights({ "NeighborhoodOperator",
                    "correlate",
                    "The same without flipping the kernel",
                    Gives::OtherUnits,
                    { key::Kernel.Help("An image of weights, odd in size").Required(), key::Boundary } })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Kernel & kernel = call[key::Kernel];
    return plans::Correlate(in.Image(), { kernel.Radius(), kernel.values }, BorderOf(call, in), in.output);
  }
};
} // namespace

Entries
LinearEntries()
{
  return { new Mean, new BoxMean, new Noise, new Convolution, new NeighborhoodOperator };
}
} // namespace cudafilters::catalog::entry
