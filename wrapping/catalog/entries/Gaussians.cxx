#include "detail/itkCudaHostPixels.h"
#include "itkMacro.h"
#include "plans/itkCudaLinearPlans.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"

#include <numeric>

namespace cudafilters::catalog::key
{
constexpr auto MaximumKernelWidth =
  Key<int>("maximum-kernel-width", "PIXELS", "Cut the kernel off this far from its middle; ITK's default is 32")
    .Samples("- 32 5 70");
constexpr auto Order =
  Key<int>("order", "N", "Of the derivative along that axis").Default("0").UpTo(2).Needs(Axis).Samples("0..2");
constexpr Key<Triple<double>> Variance("variance"); ///< Instead of Sigma.
constexpr auto                MaximumError = Key<double>("maximum-error").Default("0.01").Samples("0.01 0.1 0.0001");
constexpr auto FilterDimensionality = Key<int>("filter-dimensionality").Default("3").Samples("3 3 3 2 1 0");
} // namespace cudafilters::catalog::key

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

/** The passes of ITK's smoothing one by one, along the axes that have a sigma.  They give real numbers. */
Slot
AppendRecursivePasses(Recipe & recipe, const Call & call, Slot input)
{
  const AnyImage   image = recipe[input];
  std::vector<int> axes(image.dimension);
  std::iota(axes.begin(), axes.end(), 0);
  axes.erase(std::remove_if(axes.begin(), axes.end(), [&](int axis) { return IsZero(call[key::Sigma][axis]); }),
             axes.end());
  Call pass("RecursiveGaussian");
  pass.Set(key::Sigma, call[key::Sigma]).Set(key::NormalizeAcrossScale, call[key::NormalizeAcrossScale]);
  Slot slot = recipe.Cast(input, CommonType(image.format.type, PixelType::Float32)); // The first pass reads exactly.
  for (const int axis : InSmoothingOrder(axes))
  {
    slot = recipe.Append(pass.Set(key::Axis, axis), { slot });
    slot = image.format.type == PixelType::Float64 ? slot : recipe.Cast(slot, PixelType::Float32);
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

/** ITK's weights for a Gaussian. Unset if they overflow, or if ITK would cut them off at the radius `widest`. */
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

/** Samples out to four sigmas. A weight beyond the line's length is added to a nearer one that reads the same pixel. */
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

struct DiscreteGaussian : Filter
{
  static constexpr int ItksWidest = 32;

  DiscreteGaussian()
    : Filter({ "DiscreteGaussian",
               "gaussian",
               "Blur with a discrete Gaussian",
               Gives::SameUnits,
               { key::Sigma,
                 key::Fwhm,
                 key::Boundary,
                 key::Variance,
                 key::MaximumError,
                 key::MaximumKernelWidth,
                 key::FilterDimensionality,
                 key::UseImageSpacing } })
  {
    blurs = true;
    accelerator.options = "Variance MaximumKernelWidth MaximumError UseImageSpacing";
    accelerator.itkOptions = "FilterDimensionality";
  }

  void
  Check(const Call & call) const override
  {
    Filter::Check(call);
    if (const int * widest = call.Find(key::MaximumKernelWidth); widest != nullptr && *widest < 1)
    {
      call.Refuse(key::MaximumKernelWidth, "expected 1 or more");
    }
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    // Converting pixels to the spacing's unit and back would round.
    const Lengths & given = call[key::Sigma];
    AnyImage        grid = image;
    if (std::all_of(given.begin(), given.end(), [](const Length & length) { return length.unit == Unit::Pixels; }))
    {
      grid.spacing = { 1, 1, 1 };
      call.Set(key::UseImageSpacing, false);
    }
    Filter::Resolve(call, grid, recipe);

    const bool isCutAsItks = call.Has(key::MaximumKernelWidth);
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

  /** Where ITK would cut its kernel off, the weights are samples of the Gaussian. */
  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {

    const AnyImage                      image = recipe[operands.front()];
    std::vector<std::optional<Weights>> itks;
    for (int axis = 0; axis < image.dimension && !call.Has(key::MaximumKernelWidth); ++axis)
    {
      itks.push_back(WholeItkWeights(call, SigmaInPixels(call, image, axis), ItksWidest));
    }
    if (std::find(itks.begin(), itks.end(), std::nullopt) == itks.end())
    {
      return recipe.Append(call, operands);
    }

    const bool isPeriodic = call.Has(key::Boundary) && call[key::Boundary].kind == Border::Kind::Periodic;
    Slot       slot = recipe.Cast(operands.front(), CommonType(image.format.type, PixelType::Float32));
    for (int axis = image.dimension - 1; axis >= 0; --axis)
    {
      const double sigma = SigmaInPixels(call, image, axis);
      const auto & whole = itks[axis];
      Kernel       kernel{ { 1, 1, 1 },
                           whole ? whole->values : SampleGaussian(sigma, image.region.Size()[axis], isPeriodic) };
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

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Triple<double>       sigma = NumbersOf(call[key::Sigma], in.dimension);
    const double               error = call[key::MaximumError];
    const DiscreteGaussianRule rule{ call.Or(key::Variance, sigma * sigma),
                                     { error, error, error },
                                     static_cast<unsigned int>(call.Or(key::MaximumKernelWidth, ItksWidest)),
                                     std::min(call[key::FilterDimensionality], in.dimension),
                                     call[key::UseImageSpacing] };
    return plans::DiscreteGaussian(in.Image(), rule, BorderOf(call, in), BorderOf(call, in), in.output);
  }
};

struct SmoothingRecursiveGaussian : Filter
{
  /** Keeps the real result of an integer image, as ITK's class does if its output is real. */
  static constexpr auto StaysReal = Key<bool>("stays-real").Default("false").NotSampled();

  SmoothingRecursiveGaussian()
    : Filter({ "SmoothingRecursiveGaussian",
               "recursive-gaussian",
               "Blur or differentiate, as fast at any sigma",
               Gives::SameUnits,
               { key::Sigma, key::Fwhm, key::NormalizeAcrossScale, StaysReal } })
  {
    blurs = true;
    gaps = Gaps::Spread;
    accelerator.options = "Sigma NormalizeAcrossScale";
    accelerator.takesVectors = true;
    accelerator.output = PixelType::Float32;
  }

  void
  Check(const Call & call) const override
  {
    Filter::Check(call);
    if (std::all_of(call[key::Sigma].begin(), call[key::Sigma].end(), IsZero))
    {
      call.Refuse(key::Sigma, "expected a positive length along some axis");
    }
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    Filter::Resolve(call, image, recipe);
    for (int axis = 0; axis < image.dimension; ++axis)
    {
      CheckRecursion(call, image, axis);
    }
  }

  /** ITK refuses a sigma of zero along an axis, so such a call becomes single passes along the other axes. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const AnyImage image = recipe[operands.front()];
    if (call[StaysReal] && !IsFloatingPoint(image.format.type))
    {
      return AppendRecursivePasses(recipe, call, operands.front());
    }
    return BlursAlongAllAxes(call, image.dimension)
             ? recipe.Append(call, operands)
             : recipe.Cast(AppendRecursivePasses(recipe, call, operands.front()), image.format.type);
  }

  /** The recursion overshoots at edges, where integers would wrap. */
  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType type = recipe[operands.front()].format.type;
    return IsFloatingPoint(type) ? AppendTo(recipe, call, operands)
                                 : recipe.Saturate(AppendRecursivePasses(recipe, call, operands.front()), type);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::SmoothingRecursiveGaussian(
      in.Image(), in.dimension, NumbersOf(call[key::Sigma], in.dimension), call[key::NormalizeAcrossScale]);
  }

  std::string_view
  FindDifferenceFromItk(const Call & /*call*/, const AnyImage & image) const override
  {
    return FindOvershoot(image.GetView(), image.format.type);
  }
};

struct RecursiveGaussian : Filter
{
  RecursiveGaussian()
    : Filter({ "RecursiveGaussian",
               "recursive-gaussian",
               "",
               Gives::SameUnits,
               { key::Sigma, key::Fwhm, key::Axis, key::Order, key::NormalizeAcrossScale },
               key::Axis.name })
  {
    blurs = true;
    gaps = Gaps::Spread;
    accelerator.options = "Sigma NormalizeAcrossScale Order Direction:axis";
    accelerator.takesVectors = true;
    accelerator.output = PixelType::Float32;
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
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
  ChooseDefaults(Call & call, const InputImage & input) const override
  {
    call[key::Order] > 0 ? input.PreferReals(call) : Filter::ChooseDefaults(call, input);
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return AppendSaturating(recipe, call, operands.front(), PixelType::Float64);
  }

  bool
  KeepsUnits(const Call & call) const override
  {
    return call[key::Order] == 0;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const int                   axis = call.Or(key::Axis, 0);
    const RecursiveGaussianPass pass{
      axis, NumbersOf(call[key::Sigma], in.dimension)[axis], call[key::Order], call[key::NormalizeAcrossScale]
    };
    return plans::RecursiveGaussian(in.Image(), pass, in.output);
  }
};
} // namespace

Entries
GaussianEntries()
{
  return { new DiscreteGaussian, new SmoothingRecursiveGaussian, new RecursiveGaussian };
}
} // namespace cudafilters::catalog::entry
