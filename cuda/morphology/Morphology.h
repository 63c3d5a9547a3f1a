#ifndef cudafilters_Morphology_h
#define cudafilters_Morphology_h

#include "cuda/core/Element.h"
#include "cuda/pixel/Copy.h"

namespace cudafilters::internal
{
enum class Morphology : std::uint8_t
{
  Dilate,
  Erode
};

constexpr Morphology
Opposite(Morphology operation)
{
  return operation == Morphology::Dilate ? Morphology::Erode : Morphology::Dilate;
}

/** What a window gives that holds only minus infinity (in an erosion, plus infinity). ITK's algorithms disagree on
 * that. */
enum class Infinity : std::uint8_t
{
  Kept,
  MadeFinite
};

/** The value that never changes a result: the lowest for a dilation, the highest for an erosion. */
PixelValue
NeutralValue(Morphology operation, PixelType type, Infinity infinity = Infinity::MadeFinite);

struct FlatWindow
{
  Element  element;
  Infinity infinity = Infinity::Kept;
};

/** The extreme of input(x + k) over the element's offsets k, with `boundary` beyond the border. A NaN counts as
 * the finite NeutralValue.
 * The result's domain is the input's, padded by at least `growth`, which must not exceed the radius. */
Plan
GrayscaleMorphology(const Plan &       input,
                    Morphology         operation,
                    const FlatWindow & window,
                    PixelValue         boundary,
                    const Extent &     growth = {});

/** `first` and then its opposite: an opening if that is an erosion, otherwise a closing. */
Plan
OpenOrClose(const Plan & input, Morphology first, const FlatWindow & window, bool safeBorder);

/** `a - b` by the rules of C++, cast to `type`. */
Plan
Subtract(const Plan & a, const Plan & b, PixelType type);

struct Height
{
  Int3       offset;
  PixelValue value;
};

/** The extreme of input(x + k) plus or minus the height at k, in the pixel type's own arithmetic. */
Plan
FunctionMorphology(const Plan &                input,
                   Morphology                  operation,
                   const Extent &              radius,
                   const std::vector<Height> & heights,
                   const Border &              border);

struct BinaryValues
{
  PixelValue foreground;
  PixelValue background;
  bool       boundaryIsForeground;
};

/** Foreground where any (dilation) or every (erosion) input(x - k) is. Elsewhere the pixel of
 * `labels`, or the background if that pixel is foreground. The result has the domain of `labels`. */
Plan
BinaryMorphology(const Plan &         input,
                 const Plan &         labels,
                 Morphology           operation,
                 const Element &      element,
                 const BinaryValues & values);
} // namespace cudafilters::internal

#endif
