#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::entry
{
namespace
{
/** For key::Mask, the host sets key::Part to the box around its nonzero pixels. */
struct CropToRegion : Composite
{
  static constexpr auto Around = key::Mask.Help("Keep the box around the pixels where this is not zero").Optional();
  static constexpr auto Pad =
    Key<Lengths>("pad", "R", "Keep so much more on each side, as far as the image goes; as in 5 or 10mm").Default("0");

  CropToRegion()
    : Composite({ "Crop",
                  "crop",
                  "Cut out a region, which keeps its place in space",
                  Gives::Selection,
                  { Around, key::Part, Pad } })
  {}

  void
  Check(const Call & call) const override
  {
    if (!call.Has(key::Part) && !call.Has(Around))
    {
      throw std::invalid_argument("crop takes either --region or --mask");
    }
    const auto isWhole = [](const Length & each) {
      return each.unit != Unit::Metric && each.number == std::round(each.number);
    };
    if (const Lengths * part = call.Find(key::Part);
        part != nullptr &&
        ((part->size() != 4 && part->size() != 6) || !std::all_of(part->begin(), part->end(), isWhole)))
    {
      call.Refuse(key::Part, "expected the first pixel's index and the size, in 4 or 6 whole numbers");
    }
    for (const Length & each : call[Pad])
    {
      if (!std::isfinite(each.number) || each.number < 0)
      {
        call.Refuse(Pad, "expected zero or more pixels, or a length such as 10mm");
      }
    }
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const AnyImage       image = recipe[operands.front()];
    const Region         counted = recipe[operands.back()].region;
    const Lengths &      part = call[key::Part];
    const std::size_t    axes = part.size() / 2;
    const Triple<double> size = Convert<double>(counted.Size());
    const Triple<double> pad = ToSpacingUnits(call, Pad, image, recipe, Unit::Pixels);

    Region frame = image.region;
    for (int axis = 0; axis < static_cast<int>(axes); ++axis)
    {
      const double first = part[axis].number;
      const double end = first + part[axes + axis].number;
      if (first < 0 || end <= first || end > size[axis])
      {
        call.Refuse(key::Part,
                    std::string("along ") + "xyz"[axis] + " that is no part of the image's " +
                      std::to_string(counted.Size()[axis]) + " pixels");
      }
      constexpr double headerRounding = 1e-6;
      const double     more = std::min(std::ceil(pad[axis] / image.spacing[axis] * (1 - headerRounding)), size[axis]);
      frame.begin[axis] = counted.begin[axis] + static_cast<std::int64_t>(first - more);
      frame.end[axis] = counted.begin[axis] + static_cast<std::int64_t>(end + more);
    }
    if (frame = frame.CroppedTo(image.region); frame.IsEmpty())
    {
      call.Refuse(Around, "none of its pixels lies in what is left of the image");
    }
    return recipe.Reframe(operands.front(), frame);
  }
};
} // namespace

Entries
CropEntries()
{
  return { new CropToRegion };
}
} // namespace cudafilters::catalog::entry
