#ifndef cudafilters_entries_Untyped_h
#define cudafilters_entries_Untyped_h

#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog::key
{
constexpr Key<Number>              Constant("constant");
constexpr Key<internal::Operation> Operation("operation");
} // namespace cudafilters::catalog::key

/** Conversions and arithmetic. The host runs the same function on each pixel as the device does. */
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
    : Conversion("Cast", "cast", "Change the pixel type; fractions are cut off, and integers wrap")
  {}

  Plan
  MakePlan(const Call & call, const Plans & inputs) const override;

  void
  Compute(const Call & call, const Images & inputs, const AnyImage & output) const override;
};

/** ITK's clamp from one type to the whole range of another. */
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

using Untyped = std::tuple<Cast, Saturate, Constant, Combine>;
} // namespace cudafilters::catalog::entry

#endif
