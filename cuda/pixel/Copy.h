#ifndef cudafilters_Copy_h
#define cudafilters_Copy_h

#include "cuda/plan/Plan.h"

/** Steps that move pixels without combining them. */
namespace cudafilters::internal
{
Plan
Copy(const Plan & input);

/** ITK's cast: truncating and wrapping. Adds no step if the type is already right. */
Plan
Cast(const Plan & input, PixelType type);

/** The same pixels, with the image's border moved in to `domain`. */
Plan
Crop(const Plan & input, const Region & domain);

/** The same pixels on another grid, whose axis i is the input's axis `order[i]`, backwards if `signs[i]` is -1. */
Plan
PermuteAxes(const Plan & input, const Int3 & order, const Grid & grid, const Index & signs = { 1, 1, 1 });

/** What lies beyond the edge of an image. */
struct Border
{
  enum class Kind : std::uint8_t
  {
    Clamp,
    Constant,
    Periodic,
    Reflect, ///< c b a | a b c
    Mirror   ///< c b | a b c
  };

  Kind       kind = Kind::Clamp;
  PixelValue constant{};
};

/** The pixel of a line that stands for any position on it or beyond. Negative where a constant does. */
constexpr int
PlaceWithin(Border::Kind kind, int position, int length)
{
  if (0 <= position && position < length)
  {
    return position;
  }
  if (kind == Border::Kind::Constant)
  {
    return -1;
  }
  if (kind == Border::Kind::Clamp || length == 1)
  {
    return position < 0 ? 0 : length - 1;
  }
  const int period = kind == Border::Kind::Periodic ? length : 2 * length - (kind == Border::Kind::Mirror ? 2 : 0);
  const int place = (position % period + period) % period;
  return place < length ? place : period - place - (kind == Border::Kind::Mirror ? 0 : 1);
}

/** Enlarges the domain by `radius` on every side. */
Plan
Pad(const Plan & input, const Extent & radius, const Border & border);
} // namespace cudafilters::internal

#endif
