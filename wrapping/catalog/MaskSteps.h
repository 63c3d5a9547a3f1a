#ifndef cudafilters_MaskSteps_h
#define cudafilters_MaskSteps_h

#include "wrapping/catalog/Filter.h"

/** What the entries for masks and labels share. */
namespace cudafilters::catalog
{
/** Bytes of 0 and 1. A NaN is no object. */
Slot
OnesWhereNotZero(Recipe & recipe, Slot image);

/** The same, but an image of bytes is returned as it is, since any nonzero byte counts. */
Slot
WhereNotZero(Recipe & recipe, Slot image);

/** Bytes of 0 and 1. */
Slot
WhereEqual(Recipe & recipe, Slot image, Number value);

/** The image, with `value` wherever the bytes of `place` are not zero. */
Slot
Overwrite(Recipe & recipe, Slot image, Slot place, Number value);

/** Runs a binary filter on bytes that are 1 for the call's foreground, and writes what it changed into the last
 * operand. So it serves the pixel types that ITK's class is not built for. */
Slot
AppendOnBytes(Recipe & recipe, Call call, const Slots & operands);

/** Casts labels that count from one to key::Type. Running it fails if that type cannot hold them. */
Slot
CastLabels(Recipe & recipe, const Call & call, Slot labels);

/** Refuses real numbers. */
void
DemandLabels(const Call & call, const AnyImage & image);

/** Adds key::FullyConnected to the description's parameters. */
struct Flooding : Filter
{
  explicit Flooding(Description description)
    : Filter(std::move(description), Span::WholeImage)
  {
    parameters.insert(parameters.end() - 1, key::FullyConnected);
    gaps = Gaps::StopFronts;
  }
};

struct OnAllLabels : FilterWithoutClass
{
  explicit OnAllLabels(Description description, Span reads = Span::Given)
    : FilterWithoutClass(std::move(description), reads)
  {
    takesLabels = true;
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    DemandLabels(call, image);
    Filter::Resolve(call, image, recipe);
  }
};

/** ITK's label maps take long to compile, so their filters are built for the usual types of a mask. */
constexpr bool
IsUsualForMasks(PixelType type)
{
  return !IsFloatingPoint(type) && type != PixelType::Int8 && SizeOf(type) < 8;
}
} // namespace cudafilters::catalog

#endif
