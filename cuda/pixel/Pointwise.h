#ifndef cudafilters_Pointwise_h
#define cudafilters_Pointwise_h

#include "cuda/pixel/Operations.h"
#include "cuda/plan/Plan.h"

/** Steps whose every pixel comes from the same pixel of their inputs. They keep chains on the device. */
namespace cudafilters::internal
{
/** Both ends belong to it. */
struct Interval
{
  PixelValue lower;
  PixelValue upper;

  bool
  IsEmpty(PixelType type) const
  {
    return VisitPixelType(type, [this](auto zero) { return lower.As<decltype(zero)>() > upper.As<decltype(zero)>(); });
  }
};

/** A scalar. */
Plan
Constant(PixelType type, PixelValue value);

/** Both operands have one type. Either may be a scalar, or have one channel where the other has several. */
Plan
Combine(Operation operation, const Plan & a, const Plan & b);

/** The natural logarithm of real numbers. The step also runs on the host. */
Plan
Logarithm(const Plan & input);

/** The interval is of the input's type, and the two values are of `type`. */
Plan
Threshold(const Plan & input, const Interval & interval, PixelType type, PixelValue inside, PixelValue outside);

/** The interval is of `type`. */
Plan
Clamp(const Plan & input, PixelType type, const Interval & interval);

/** See SaturatePixel. */
Plan
Saturate(const Plan & input, PixelType type);

/** The input's pixels, but `outside` wherever the mask equals `masking`. */
Plan
Mask(const Plan & input, const Plan & mask, PixelValue masking, PixelValue outside);
} // namespace cudafilters::internal

#endif
