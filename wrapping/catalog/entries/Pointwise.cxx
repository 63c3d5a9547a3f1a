#include "plans/itkCudaPointwisePlans.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::entry
{
namespace
{
struct Pointwise : Filter
{
  explicit Pointwise(Description description)
    : Filter(std::move(description))
  {
    paysForTransfers = false;
  }
};

struct BinaryThreshold : Pointwise
{
  static constexpr auto Inside = Key<int>("inside").Default("1").Samples("1 255");

  BinaryThreshold()
    : Pointwise({ "BinaryThreshold",
                  "threshold",
                  "1 where a pixel lies in a range, and 0 elsewhere",
                  Gives::Labels,
                  { key::Lower, key::Upper, Inside } })
  {
    makesMask = true;
    accelerator.options = "LowerThreshold UpperThreshold InsideValue OutsideValue";
    outputType = PixelType::UInt8;
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    const auto [lower, upper] = PixelsInRange(call, image.format.type);
    const bool isEmpty = lower > upper; // ITK has no way to say so.
    call.Set(key::Lower, isEmpty ? 0 : lower).Set(key::Upper, isEmpty ? 0 : upper).Set(Inside, isEmpty ? 0 : 1);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::BinaryThreshold(in.Image(), RangeOf(call, in), ToPixel(call[Inside], in.output), {}, in.output);
  }
};

struct Clamp : Pointwise
{
  Clamp()
    : Pointwise({ "Clamp",
                  "clamp",
                  "Limit the pixels to a range, and to that of --type",
                  Gives::SameUnits,
                  { key::Lower, key::Upper } })
  {
    accelerator.options = "OutputPixelType LowerBound UpperBound";
    accelerator.takesVectors = true;
  }

  /** A bound outside the type's range has no effect. Any other bound must be a valid pixel value. */
  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    const PixelType type = image.format.type;
    const auto [lowest, highest] = PixelsInRange(Call(*this), type);
    const auto [lower, upper] = PixelsInRange(call, type);
    CheckPixel(call, key::Lower, lower == lowest ? lower : call[key::Lower], type);
    CheckPixel(call, key::Upper, upper == highest ? upper : call[key::Upper], type);
    call.Set(key::Lower, lower).Set(key::Upper, upper);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return recipe.ClampToType(recipe.Append(call, operands), call);
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return recipe.Append(call, operands);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Clamp(in.Image(), in.output, RangeOf(call, in));
  }
};

struct RescaleIntensity : Filter
{
  static constexpr auto Lower =
    key::Lower.Help("What the lowest pixel becomes").Default("0").AsPixel().Samples("0 0..20");
  static constexpr auto Upper =
    key::Upper.Help("What the highest becomes; by default 1, or the largest value of an integer --type")
      .AsPixel()
      .Samples("20..127");

  RescaleIntensity()
    : Filter({ "RescaleIntensity",
               "rescale",
               "Stretch the range of the pixels to another",
               Gives::OtherUnits,
               { Lower, Upper } },
             Span::WholeImage)
  {
    gaps = Gaps::Spread;
    accelerator.options = "OutputMinimum:lower OutputMaximum:upper";
    accelerator.getters = "InputMinimum InputMaximum Scale Shift";
    accelerator.takesVectors = true;
  }

  void
  ChooseDefaults(Call & call, const InputImage & input) const override
  {
    input.PreferReals(call);
    const PixelType type = call.Or(key::Type, input.Image().format.type);
    if (!call.Has(Upper))
    {
      const std::uint64_t upper = IsFloatingPoint(type) ? 1 : LargestLabel(type);
      Check(call.SetArgument(Upper, Upper.Parse(std::to_string(upper))));
    }
    CheckPixel(call, Lower, call[Lower], type);
    CheckPixel(call, Upper, call[Upper], type);
  }

  /** ITK cuts the fraction off a `double`. Rounding to `float` first could reach the next integer. */
  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType type = recipe[operands.front()].format.type;
    const bool      makesIntegers = IsFloatingPoint(type) && !IsFloatingPoint(call.Or(key::Type, type));
    return recipe.Append(call, { recipe.Cast(operands.front(), makesIntegers ? PixelType::Float64 : type) });
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::RescaleIntensity(
      in.Image(), RangeOf(call, in), in.output, [report = in.report, type = in.Type()](const Rescaling & map) {
        report({ { "InputMinimum", { ToNumber(map.lowest, type) } },
                 { "InputMaximum", { ToNumber(map.highest, type) } },
                 { "Scale", { map.scale } },
                 { "Shift", { map.shift } } });
      });
  }
};

struct Mask : Pointwise
{
  Mask()
    : Pointwise({ "Mask", "mask", "Keep the pixels inside a mask", Gives::Selection, { key::Mask, key::Outside } })
  {
    accelerator.options = "OutsideValue MaskingValue";
    accelerator.images = "image maskImage";
    accelerator.second = Accelerator::Mask;
    accelerator.takesVectors = true;
  }

  /** ITK's class is built for masks of bytes alone. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot     mask = operands.at(1);
    const AnyImage image = recipe[mask];
    if (!(recipe[operands.front()].region.CroppedTo(image.region) == recipe[operands.front()].region))
    {
      call.Refuse(key::Mask, "it does not cover the image");
    }
    return recipe.Append(call, { operands.front(), WhereNotZero(recipe, mask) });
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Mask(in.Image(), in.images.back(), {}, in.Pixel(call[key::Outside]), in.output);
  }
};
} // namespace

Entries
PointwiseEntries()
{
  return { new BinaryThreshold, new Clamp, new RescaleIntensity, new Mask };
}
} // namespace cudafilters::catalog::entry
