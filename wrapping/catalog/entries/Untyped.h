#ifndef cudafilters_entries_Untyped_h
#define cudafilters_entries_Untyped_h

#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog::key
{
constexpr Key<Number>              Constant("constant");
constexpr Key<internal::Operation> Operation("operation");
constexpr Key<Int3>                Axes("axes");
constexpr Key<Index>               Shift("shift");
constexpr Key<Region>              Frame("frame");
} // namespace cudafilters::catalog::key

/** Conversions, arithmetic and copies. The host runs the same function on each pixel as the device does. */
namespace cudafilters::catalog::entry
{
struct Conversion : UntypedFilter
{
  Conversion(std::string_view name, std::string_view command, std::string_view help)
    : UntypedFilter({ name, command, help, Gives::Selection, { key::Type.Required() } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
  {
    return inputs.front().WithType(call[key::Type]);
  }
};

struct Cast : Conversion
{
  using Conversion::Conversion;

  Cast()
    : Conversion("Cast", "cast", "Change the pixel type; fractions are cut off, and values beyond it saturate")
  {
    parameters.push_back(key::Wrap);
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return call[key::Wrap] ? recipe.Append(call, operands) : recipe.Saturate(operands.front(), call[key::Type]);
  }

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

/** ITK's clamp from one type to the whole range of another. */
struct ClampToType : Conversion
{
  ClampToType()
    : Conversion("ClampToType", "", "")
  {}

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

/** See SaturatePixel. */
struct Saturate : Conversion
{
  Saturate()
    : Conversion("Saturate", "", "")
  {}

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

/** Makes an image of no dimensions. */
struct Constant : UntypedFilter
{
  Constant()
    : UntypedFilter({ "Constant", "", "", Gives::OtherUnits, { key::Constant } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override;

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

struct Combine : UntypedFilter
{
  Combine()
    : UntypedFilter({ "Combine", "", "", Gives::OtherUnits, { key::Operation } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override;

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

/** See internal::FillGaps. */
struct FillGaps : UntypedFilter
{
  FillGaps()
    : UntypedFilter({ "FillGaps", "", "", Gives::Selection, { key::Axes } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override;

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

struct Rearrange : UntypedFilter
{
  Rearrange()
    : UntypedFilter({ "Rearrange", "", "", Gives::Selection, { key::Axes, key::Shift, key::Like } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override;

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

/** The same pixels in the same order in memory, with the dimension, spacing and placement of `like`. Axis i is the
 * input's axis `order[i]`, and `shift` is added to the indices. */
Slot
AppendRearrange(Recipe & recipe, Slot image, const Int3 & order, const Index & shift, const Reference & like);

struct Reframe : UntypedFilter
{
  Reframe()
    : UntypedFilter({ "Reframe", "", "", Gives::Selection, { key::Frame } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override;

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

/** Crops an image to a region, or repeats its edge up to it. */
Slot
AppendReframe(Recipe & recipe, Slot image, const Region & frame);

using Untyped = std::tuple<Cast, ClampToType, Saturate, Constant, Combine, FillGaps, Rearrange, Reframe>;
} // namespace cudafilters::catalog::entry

#endif
