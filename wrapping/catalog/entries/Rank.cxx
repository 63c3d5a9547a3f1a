#include "detail/itkCudaHostPixels.h"
#include "plans/itkCudaRankPlans.h"
#include "wrapping/catalog/Elements.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::key
{
constexpr auto Rank =
  Key<double>("rank", "SHARE", "0 is the minimum, 1 the maximum").Default("0.5").UpTo(1).Samples("0 0.5 0.7 1 0..1");
} // namespace cudafilters::catalog::key

namespace cudafilters::catalog::entry
{
namespace
{
struct Median : Filter
{
  Median()
    : Filter({ "Median", "median", "The median of a box", Gives::Selection, { key::Radius } })
  {
    accelerator.options = "Radius";
    accelerator.takesVectors = true;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Median(in.Image(), RadiusOf(call, in.dimension));
  }

  std::string_view
  FindDifferenceFromItk(const Call & /*call*/, const AnyImage & image) const override
  {
    return FindUnorderedValues(image.GetView());
  }
};

struct BinaryMedian : Filter
{
  BinaryMedian()
    : Filter({ "BinaryMedian",
               "median",
               "",
               Gives::Selection,
               { key::Radius, key::Binary, key::Background },
               key::Binary.name })
  {
    accelerator.options = "Radius ForegroundValue:binary BackgroundValue:background";
    accelerator.pixels = Accelerator::Integers;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::BinaryMedian(
      in.Image(), RadiusOf(call, in.dimension), in.Pixel(call[key::Binary]), in.Pixel(call[key::Background]));
  }
};

struct Rank : Filter
{
  Rank()
    : Filter({ "Rank",
               "rank",
               "Any quantile of a window",
               Gives::Selection,
               { key::Radius, key::Shape.Default("box"), key::Element, key::Rank } })
  {
    accelerator.options = "Rank Radius KernelType:shape";
    accelerator.takesVectors = true;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Rank(in.Image(), FlatElementOf(call, in.dimension), static_cast<float>(call[key::Rank]));
  }

  std::string_view
  FindDifferenceFromItk(const Call & /*call*/, const AnyImage & image) const override
  {
    return FindRankDifference(image.GetView(), image.dimension);
  }
};
} // namespace

Entries
RankEntries()
{
  return { new Median, new BinaryMedian, new Rank };
}
} // namespace cudafilters::catalog::entry
