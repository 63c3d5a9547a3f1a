#include "wrapping/catalog/entries/BiasKeys.h"

#include "cuda/resample/Resample.h"
#include "detail/itkCudaImageViews.h"
#include "itkShrinkImageFilter.h"
#include "plans/itkCudaWorkUnits.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"
#include "wrapping/catalog/entries/Watcher.h"

namespace cudafilters::catalog::key
{
constexpr auto BiasMask =
  Mask.Help("On the input's grid; only the pixels where it is not zero count. By default those above Otsu's threshold")
    .Optional();
constexpr auto Shrink = Key<Number>("shrink", "N", "Fit the field to every Nth pixel along each axis")
                          .Default("4")
                          .Within(Range::PositiveCount);
constexpr auto LevelIterations =
  Key<Lengths>("iterations", "N,N,...", "The most for each level; each level halves the spline's mesh")
    .Default("50,50,50,50");
constexpr auto Convergence = Key<double>("convergence", "C", "A level ends once the field changes less")
                               .Default("0.001")
                               .Within(Range::NotNegative);

constexpr auto        Exponentiates = Key<bool>("exponentiates").Default("true");
constexpr Key<Extent> ShrinkFactors("shrink-factors");
} // namespace cudafilters::catalog::key

namespace cudafilters::catalog::entry
{
namespace
{
/** ITK's ShrinkImageFilter. */
struct Shrink : FilterWithoutClass
{
  Shrink()
    : FilterWithoutClass({ "PickEveryNth", "", "", Gives::Selection, { key::ShrinkFactors } }, Span::WholeImage)
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
  {
    const AnyImage & image = inputs.front();
    const Grid       grid = LayoutOf(call, image.GetGrid(), image.dimension).first;
    return { image.format, image.dimension, grid.region, grid.spacing, nullptr, grid.placement };
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const auto [grid, offset] = LayoutOf(call, in.Image()->GetGrid(), in.dimension);
    const auto [x, y, z] = Convert<double>(call[key::ShrinkFactors]);
    const AffineStep toInput{ { { x, 0, 0 }, { 0, y, 0 }, { 0, 0, z } }, {}, {}, Convert<double>(offset) };
    return internal::Resample(
      in.Image(), { in.dimension, grid, {}, { toInput }, { Interpolation::Nearest }, in.output, { PixelValue() } });
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    const Extent factors = call[key::ShrinkFactors];
    View         picked = inputs.front().GetView();
    picked.data = picked.AddressOf(output.region.begin * factors +
                                   LayoutOf(call, inputs.front().GetGrid(), output.dimension).second);
    picked.region = output.region;
    picked.stride = picked.stride * factors;
    CopyOnHost(picked, output.GetView());
  }

private:
  /** The output's grid, and what to add to its indices times the factors. ITK's rounding breaks a tie here. */
  template <unsigned int VDimension>
  static std::pair<Grid, Index>
  LayoutIn(const Extent & factors, const Grid & grid)
  {
    using Image = itk::Image<std::uint8_t, VDimension>;
    const auto input = Image::New();
    const auto shrink = itk::ShrinkImageFilter<Image, Image>::New();
    Place(*input, grid);
    shrink->SetInput(input);
    shrink->SetShrinkFactors(ToFixedArray<itk::FixedArray<unsigned int, VDimension>>(Convert<double>(factors)));
    shrink->UpdateOutputInformation();

    const Image & output = *shrink->GetOutput();
    const auto    first = output.GetLargestPossibleRegion().GetIndex();
    const auto    source =
      input->TransformPhysicalPointToIndex(output.template TransformIndexToPhysicalPoint<double>(first));
    return { GridOf(output), Max(ToTriple<std::int64_t>(source) - ToTriple<std::int64_t>(first) * factors, {}) };
  }

  static std::pair<Grid, Index>
  LayoutOf(const Call & call, const Grid & grid, int dimension)
  {
    return (dimension == 2 ? LayoutIn<2> : LayoutIn<3>)(call[key::ShrinkFactors], grid);
  }
};

/** N4's last lattice, for an image, a mask of bytes and a confidence image. The later ones may be missing. */
struct Lattice : Filter
{
  Lattice()
    : Filter({ "BiasLattice",
               "",
               "",
               Gives::OtherUnits,
               { key::BiasMask,
                 Confidence,
                 key::LevelIterations,
                 key::Convergence,
                 key::ControlPoints,
                 key::SplineOrder,
                 key::BiasBins,
                 key::WienerNoise,
                 key::FullWidth,
                 key::WorkUnits,
                 key::Watch } },
             Span::WholeImage)
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
  {
    const int  dimension = inputs.front().dimension;
    const Grid grid = LatticeGridOf(inputs.front().GetGrid(), BiasRuleOf(call, dimension));
    return { { PixelType::Float32 }, dimension, grid.region, grid.spacing, nullptr, grid.placement };
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const auto observer = [report = in.report, watch = call.Or(key::Watch, {})](const BiasProgress & progress,
                                                                                bool                 hasEnded) {
      Measures measures{ { "CurrentLevel", { static_cast<Number>(progress.level) } },
                         { "ElapsedIterations", { static_cast<Number>(progress.elapsedIterations) } },
                         { "CurrentConvergenceMeasurement", { progress.convergence } } };
      if (hasEnded)
      {
        measures["Lattice"].assign(progress.lattice.values.begin(), progress.lattice.values.end());
        report(measures);
      }
      else if (watch)
      {
        watch(measures);
      }
    };
    const auto imageAt = [&](std::size_t place) { return place < in.images.size() ? in.images[place] : nullptr; };
    return plans::FitBias(in.Image(), imageAt(1), imageAt(2), BiasRuleOf(call, in.dimension), observer);
  }
};

/** The field of a lattice, on the grid in key::Like. */
struct FieldOfLattice : FilterWithoutClass
{
  FieldOfLattice()
    : FilterWithoutClass(
        { "FieldOfLattice", "", "", Gives::OtherUnits, { key::Like, key::SplineOrder, key::Exponentiates } },
        Span::WholeImage)
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & /*inputs*/) const override
  {
    const auto & [dimension, grid] = call[key::Like];
    return { { PixelType::Float32 }, dimension, grid.region, grid.spacing, nullptr, grid.placement };
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::BiasField(
      in.Image(), call[key::Like].grid, in.dimension, call[key::SplineOrder], call[key::Exponentiates]);
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    const AnyImage & lattice = inputs.front();
    auto *           field = output.Data<float>();
    EvaluateOnHost(
      { lattice.GetGrid(), { lattice.Data<float>(), lattice.Data<float>() + Volume(lattice.region.Size()) } },
      output.GetGrid(),
      output.dimension,
      call[key::SplineOrder],
      field);
    if (call[key::Exponentiates])
    {
      std::transform(field, field + Volume(output.region.Size()), field, [](float value) { return std::exp(value); });
    }
  }
};

/** The usual way to run N4: it fits the field to a shrunken image, and evaluates it at full size. */
struct BiasField : Composite
{
  explicit BiasField(Description description)
    : Composite(std::move(description), Span::WholeImage)
  {
    parameters.insert(parameters.begin(),
                      { key::BiasMask,
                        Confidence,
                        key::Shrink,
                        key::LevelIterations,
                        key::Convergence,
                        key::ControlPoints,
                        key::SplineOrder,
                        key::BiasBins,
                        key::WienerNoise,
                        key::FullWidth });
    gaps = Gaps::Spread;
  }

  void
  Check(const Call & call) const override
  {
    Filter::Check(call);
    constexpr std::size_t mostLevels = 8;
    const Lengths &       counts = call[key::LevelIterations];
    const auto            isWrong = [](const Length & count) {
      return count.unit != Unit::None || count.number < 1 || count.number >= 0x1p31 ||
             count.number != std::round(count.number);
    };
    if (counts.empty() || counts.size() > mostLevels || std::any_of(counts.begin(), counts.end(), isWrong))
    {
      call.Refuse(key::LevelIterations,
                  "expected a whole number from 1 on for each of up to 8 levels, such as 50,50,30");
    }
    const auto isFew = [&](const Length & points) {
      return points.number <= call[key::SplineOrder] || points.number > 100 || std::isnan(points.number);
    };
    if (call[key::SplineOrder] < 1 || call[key::BiasBins] < 2 ||
        std::any_of(call[key::ControlPoints].begin(), call[key::ControlPoints].end(), isFew))
    {
      throw std::invalid_argument("N4 needs a spline of order 1 or more with 1 to 97 spans, and 2 or more bins");
    }
  }

  void
  Resolve(Call & /*call*/, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    const Extent size = image.region.Size();
    if (image.format.channels > 1 || std::min({ size.x, size.y, image.dimension == 3 ? size.z : 2 }) < 2)
    {
      throw std::invalid_argument(std::string(command) + " takes one channel, with two or more pixels along each axis");
    }
  }

  void
  ChooseDefaults(Call & call, const InputImage & input) const override
  {
    input.PreferReals(call);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot image = recipe.Cast(operands.front(), PixelType::Float32);
    const bool hasConfidence = call.Has(Confidence);
    const bool hasMask = operands.size() > (hasConfidence ? 2 : 1);
    for (std::size_t place = 1; place < operands.size(); ++place)
    {
      recipe.DemandSameGrid(call, hasMask && place == 1 ? key::Mask : Confidence, { image, operands[place] });
    }

    // ITK would take a value that has no logarithm for its own logarithm.
    const Slot positive = recipe.Combine(Operation::Less, recipe.Constant(PixelType::Float32, 0), image);
    const Slot chosen = hasMask         ? OnesWhereNotZero(recipe, operands[1])
                        : hasConfidence ? positive
                                        : recipe.Add(Call("OtsuThreshold").Set(Key<int>("bins"), 200), { image });
    Slots      fitted{ image, recipe.Combine(Operation::And, chosen, positive) };
    if (hasConfidence)
    {
      fitted.push_back(recipe.Cast(operands.back(), PixelType::Float32));
    }

    const AnyImage whole = recipe[image];
    const Extent   factors = FactorsFor(whole.region.Size(), static_cast<std::int64_t>(call[key::Shrink]));
    for (Slot & slot : fitted)
    {
      slot =
        Volume(factors) > 1 ? recipe.Append(Call("PickEveryNth").Set(key::ShrinkFactors, factors), { slot }) : slot;
    }
    const auto withOwnOptions = [&](Call step) {
      for (const Parameter & parameter : step.GetFilter().parameters)
      {
        if (call.Has(parameter) && !parameter.NamesFile() && !parameter.Takes<PixelType>())
        {
          step.SetArgument(parameter, call.ArgumentOf(parameter));
        }
      }
      return step;
    };
    const Slot lattice = recipe.Append(withOwnOptions(Call("BiasLattice")), fitted);
    return recipe.Append(withOwnOptions(Call("FieldOfLattice")).Set(key::Like, { whole.dimension, whole.GetGrid() }),
                         { lattice });
  }

private:
  /** A short axis keeps four pixels. */
  static Extent
  FactorsFor(const Extent & size, std::int64_t shrink)
  {
    return Max(Min(Extent{ shrink, shrink, shrink }, { size.x / 4, size.y / 4, size.z / 4 }), { 1, 1, 1 });
  }
};

struct N4BiasFieldCorrection : BiasField
{
  N4BiasFieldCorrection()
    : BiasField({ "N4BiasFieldCorrection",
                  "n4",
                  "Remove the slow changes of brightness from an MR image",
                  Gives::SameUnits,
                  {} })
  {}

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot      field = BiasField::AppendTo(recipe, call, operands);
    const PixelType real = CommonType(recipe[operands.front()].format.type, PixelType::Float32);
    return recipe.Combine(Operation::Divide, recipe.Cast(operands.front(), real), recipe.Cast(field, real));
  }
};
} // namespace

BiasRule
BiasRuleOf(const Call & call, int dimension)
{
  std::vector<unsigned int> iterations;
  for (const Length & count : call[key::LevelIterations])
  {
    iterations.push_back(static_cast<unsigned int>(count.number));
  }
  const auto levels = static_cast<std::int64_t>(iterations.size());
  return { dimension,
           Max(Convert<std::int64_t>(NumbersOf(call[key::ControlPoints], dimension)), { 0, 0, 3 - dimension }),
           { levels, levels, levels },
           iterations,
           call[key::SplineOrder],
           static_cast<unsigned int>(call[key::BiasBins]),
           static_cast<float>(call[key::WienerNoise]),
           static_cast<float>(call[key::FullWidth]),
           static_cast<float>(call[key::Convergence]),
           call.Or(key::WorkUnits, DefaultWorkUnits()) };
}

Entries
BiasEntries()
{
  return { new N4BiasFieldCorrection,
           new BiasField({ "BiasField", "bias-field", "The field that n4 divides by", Gives::OtherUnits, {} }),
           new Lattice,
           new FieldOfLattice,
           new Shrink };
}
} // namespace cudafilters::catalog::entry
